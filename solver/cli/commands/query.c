/* sprouts query: answers from the database alone. */
#include "base/clock.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "store/store.h"

static Status answer_all(Store *store, const Targets *targets, const Options *options,
                         Error *error) {
    Status status = STATUS_OK;
    for (size_t i = 0; i < targets->count && !ferror(stdout); i++) {
        const Target *target = &targets->items[i];
        double start = clock_now();
        TargetResult result = {0};
        if (!store_answer(store, options->rules, &target->position, &result.answer, error))
            return error->status;
        result.seconds = clock_now() - start;
        output_result(options, target, &result);
        if (result.answer.outcome == OUTCOME_UNKNOWN ||
            (options->nimber && result.answer.nimber < 0))
            status = STATUS_NEGATIVE;
    }
    return status;
}

static Status run(const Options *options, Error *error) {
    Targets targets;
    if (!targets_read(&targets, options, error))
        return error->status;
    Store *store = store_open(options->db, STORE_READ, error);
    Status status = store ? answer_all(store, &targets, options, error) : error->status;
    store_close(store);
    targets_free(&targets);
    return status;
}

const Command COMMAND_QUERY = {
    .name = "query",
    .arguments = "TARGET...",
    .summary = "answer from the database, without searching",
    .details = "Answers from the database alone: it never searches and never writes, so it can run "
               "beside a solve. A sum is answered from the nimbers of its lands, except in misere "
               "play. The status is 1 if any answer is unknown, and 3 if there is no database.",
    .options = "file nimber",
    .examples = {{"sprouts query 1-20", "what is known of 1 to 20 spots"},
                 {"sprouts query '0*4.A|0*4.A+0*3' --nimber", "a position's nimber"},
                 {"sprouts query --file positions.txt --json", "many positions, as JSON Lines"}},
    .run = run,
};
