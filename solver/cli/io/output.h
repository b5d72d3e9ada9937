/* Results as the commands print them: a sentence for people, or a line of JSON. */
#ifndef SPROUTS_CLI_IO_OUTPUT_H
#define SPROUTS_CLI_IO_OUTPUT_H

#include "base/text/jsonl.h"
#include "cli/io/targets.h"
#include "game/answer.h"

typedef struct {
    Answer answer;
    uint64_t expansions; /* this run's, on all ranks */
    double seconds;
    const uint64_t *expansions_by_worker; /* `workers` of them; none in a single process */
    size_t workers;
} TargetResult;

/* Prints a target's line on standard output, as --json and --rules ask. Does not flush. */
void output_result(const Options *options, const Target *target, const TargetResult *result);

/* The parts of that line, for commands that add to it and for progress. */

/* "47 spots", or the position as it was given. */
void output_name(FILE *stream, const Target *target);
/* "47 spots: the first player wins (nimber 1)", with no line end. */
void output_sentence(FILE *stream, const Target *target, Rules rules, Answer answer);
/* A field that holds the canonical text of a position. */
void output_position(Jsonl *json, const char *name, const Position *position);
/* The fields `input`, `position` and `rules`. */
void output_target(Jsonl *json, const Target *target, Rules rules);
/* The fields `outcome` and `nimber`. */
void output_answer(Jsonl *json, Answer answer);

#endif
