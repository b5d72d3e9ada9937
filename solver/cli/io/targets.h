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

/* A batch of targets in memory; any others wait in a temporary file. Owns both until
 * targets_free(). A zeroed one is empty. */
typedef struct {
    Target *items;
    size_t count, capacity;
    size_t before;         /* the targets of earlier batches */
    size_t total;          /* of all batches */
    size_t from_arguments; /* how many of them did not come from a file */
    size_t bytes;          /* about the memory of this batch */
    size_t batch_bytes;    /* at which a batch is full; 0 for never */
    double deadline;       /* for reading them, by clock_now(); 0 for none */
    bool takes_trees;      /* of misere play (sum_notation.h); only targets_open() does */
    FILE *waiting;
} Targets;

/* Reads and checks all of a command's targets, in order and with repeats; there must be at least
 * one. Leaves the first batch in `items`: a batch takes a 64th of --memory. A target may hold a
 * heap. Refuses --nimber in misere play. On failure the error names the file, line and column, and
 * there is nothing to free. */
bool targets_open(Targets *targets, const Options *options, Error *error);

/* Replaces the batch by the next one, which is empty after the last. */
bool targets_advance(Targets *targets, Error *error);

/* As targets_open(), for a command that takes exactly one. */
bool targets_open_one(Targets *targets, const Options *options, Error *error);

/* As targets_open(), for a command that needs all its targets at once and knows nothing of heaps.
 * Refuses a heap, and targets that would take over a quarter of --memory. */
bool targets_read(Targets *targets, const Options *options, Error *error);

/* The same for a command that takes exactly one. */
bool targets_read_one(Targets *targets, const Options *options, Error *error);

/* Adds the targets that one text stands for. An error has its column in `column`. */
bool targets_add(Targets *targets, const char *text, Error *error);

void targets_free(Targets *targets);

#endif
