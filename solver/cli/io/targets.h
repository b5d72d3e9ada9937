/* What a command is asked about: numbers of spots, ranges of them and positions, from its
 * arguments and then from each --file. */
#ifndef SPROUTS_CLI_IO_TARGETS_H
#define SPROUTS_CLI_IO_TARGETS_H

#include "game/position/position.h"
#include "options/options.h"

enum { TARGETS_MAX = 10000000 };

typedef struct {
    char *input; /* as it was given; for a range, each number */
    Position position;
    unsigned spots; /* 0 unless it was given as a number of spots */
} Target;

/* Owns its targets until targets_free(). A zeroed one is empty. */
typedef struct {
    Target *items;
    size_t count, capacity;
} Targets;

/* Reads all of a command's targets, in order and with repeats; there must be at least one. Refuses
 * --nimber in misere play. On failure the error names the file, line and column, and there is
 * nothing to free. */
bool targets_read(Targets *targets, const Options *options, Error *error);

/* The same for a command that takes exactly one. */
bool targets_read_one(Targets *targets, const Options *options, Error *error);

/* Adds the targets that one text stands for. An error has its column in `column`. */
bool targets_add(Targets *targets, const char *text, Error *error);

void targets_free(Targets *targets);

#endif
