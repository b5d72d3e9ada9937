/* sprouts repair: salvages a damaged database. */
#include "base/text/jsonl.h"
#include "cli/command.h"
#include "cli/io/exchange_output.h"

static Status run(const Options *options, Error *error) {
    RepairReport report;
    if (!exchange_output_needs_out(options, "repair", "DIR", error) ||
        !exchange_repair(options->db, options->out, &report, error))
        return error->status;
    if (options->json) {
        Jsonl json = jsonl_begin(stdout);
        jsonl_string(&json, "out", options->out);
        jsonl_count(&json, "saved", report.saved);
        jsonl_count(&json, "claims", report.claims);
        jsonl_count_or_null(&json, "lost", report.lost);
        jsonl_end(&json);
        return STATUS_OK;
    }
    (void)printf("Saved ");
    exchange_output_print_count(report.saved, "record");
    if (report.claims) {
        (void)printf(" (");
        exchange_output_print_count(report.claims, "unproved claim");
        (void)printf(" among them)");
    }
    (void)printf(" to %s; ", options->out);
    if (report.lost < 0) {
        (void)printf("nothing tells how many were lost.\n");
    } else {
        exchange_output_print_count((uint64_t)report.lost, "record");
        (void)printf(" known to be lost.\n");
    }
    return STATUS_OK;
}

const Command COMMAND_REPAIR = {
    .name = "repair",
    .summary = "copy all that is sound in a damaged database",
    .details = "Searches the whole file for records whose checksums hold, and makes a new database "
               "of them. The damaged one is only read. A later solve proves again what was lost.",
    .options = "out",
    .examples = {{"sprouts repair --out repaired.db", "salvage ./sprouts.db"}},
    .run = run,
};
