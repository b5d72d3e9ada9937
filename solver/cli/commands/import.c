/* sprouts import: adds the claims of .spr files, and the facts of certificates. */
#include "certify/import.h"
#include "base/clock.h"
#include "base/text/units.h"
#include "cli/command.h"
#include "cli/io/exchange_output.h"

enum { PROGRESS_SECONDS = 10 };

typedef struct {
    bool quiet;
    double shown;
} Watch;

static void show_bad_line(void *context, const Error *error) {
    (void)context;
    (void)fprintf(stderr, "sprouts: %s\n", error->message);
}

static void show_progress(void *context, uint64_t lines) {
    Watch *watch = context;
    if (watch->quiet || clock_now() < watch->shown + PROGRESS_SECONDS)
        return;
    watch->shown = clock_now();
    char text[UNITS_TEXT_SIZE];
    (void)fprintf(stderr, "%s lines read\n", units_count_text(lines, text));
}

static Status run(const Options *options, Error *error) {
    const TextList *files = &options->arguments;
    if (!files->count) {
        error_set(error, STATUS_USAGE,
                  "import needs a .spr file or a certificate, or - for standard input");
        return error->status;
    }
    Watch watch = {options->quiet, clock_now()};
    ImportSetup setup = {options->rules, certify_import, show_bad_line, show_progress, &watch};
    ExchangeReport report;
    if (!exchange_import(options->db, files->items, files->count, &setup, &report, error))
        return error->status;
    exchange_output_report(options, &report, "line");
    return STATUS_OK;
}

const Command COMMAND_IMPORT = {
    .name = "import",
    .arguments = "FILE...",
    .summary = "add .spr files as claims, or certificates as facts",
    .details = "Reads files of any size, in any spelling of the lands. If a line is bad, or "
               "contradicts another line or the database, nothing is changed. A database that has "
               "facts is first copied to DIR.before-import-N.\n"
               "The lines of a .spr file, from GLOP or SPOTS, are kept as claims: they guide solve "
               "and certify, which prove them, and decide nothing. Those of a certificate are "
               "derived again and stored as facts, under its own rule set.",
    .options = "",
    .examples = {{"sprouts import glop.spr spots.spr", "add both files, or neither"},
                 {"sprouts import 47.cert.zst", "take over a proof, compressed or not"}},
    .run = run,
};
