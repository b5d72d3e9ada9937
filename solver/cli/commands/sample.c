/* sprouts sample: prints positions from random play. */
#include "train/sample.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/text/jsonl.h"
#include "cli/command.h"
#include "cli/io/targets.h"
#include "game/position/notation.h"

static Status run(const Options *options, Error *error) {
    Targets targets;
    if (!targets_read(&targets, options, error))
        return error->status;
    uint64_t seed = options->seed;
    for (uint64_t i = 0; i < options->count && !ferror(stdout); i++) {
        const Target *from = &targets.items[hash_next(&seed) % targets.count];
        Position position =
            sample_position(&from->position, (unsigned)options->moves, options->rules, &seed);
        char *text = notation_write(&position);
        if (options->json) {
            Jsonl json = jsonl_begin(stdout);
            jsonl_string(&json, "input", from->input);
            jsonl_string(&json, "position", text);
            jsonl_end(&json);
        } else {
            (void)puts(text);
        }
        free(text);
        position_free(&position);
    }
    targets_free(&targets);
    return STATUS_OK;
}

const Command COMMAND_SAMPLE = {
    .name = "sample",
    .arguments = "TARGET...",
    .summary = "print positions from random play",
    .details = "Picks one of the targets at random, plays random moves from it, each distinct move "
               "as likely as the next, and prints the position. The same seed gives the same "
               "positions. They are targets for training and for benchmarks.",
    .options = "file count moves seed",
    .examples = {{"sprouts sample 12-18 --moves 3 --count 50", "50 mid-game positions"},
                 {"sprouts sample 20 | sprouts solve --file -", "solve ten of them"}},
    .run = run,
};
