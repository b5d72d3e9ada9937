/* sprouts merge: adds other databases to this one. */
#include "cli/command.h"
#include "cli/io/exchange_output.h"

static Status run(const Options *options, Error *error) {
    const TextList *sources = &options->arguments;
    if (!sources->count) {
        error_set(error, STATUS_USAGE, "merge needs the directory of a database to add to --db");
        return error->status;
    }
    ExchangeReport report;
    if (!exchange_merge(options->db, sources->items, sources->count, &report, error))
        return error->status;
    exchange_output_report(options, &report, "record");
    return STATUS_OK;
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .arguments = "DIR...",
    .summary = "add other databases to this one",
    .details =
        "Adds the facts of every rule set in the named databases, which it only reads, to "
        "--db. Claims stay claims, and contradicted ones are dropped. If two facts contradict "
        "each other, nothing is changed. A database that has facts is first copied to "
        "DIR.before-merge-N.",
    .options = "",
    .examples = {{"sprouts merge job1.db job2.db --db all.db", "unite the work of two jobs"}},
    .run = run,
};
