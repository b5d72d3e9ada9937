/* sprouts export: writes the database's nimbers as a .spr file. */
#include "base/text/jsonl.h"
#include "base/text/outfile.h"
#include "cli/command.h"
#include "cli/io/exchange_output.h"

static void report(const Options *options, uint64_t lines) {
    if (options->json) {
        Jsonl json = jsonl_begin(stdout);
        jsonl_string(&json, "out", options->out);
        jsonl_count(&json, "lands", lines);
        jsonl_end(&json);
        return;
    }
    (void)printf("Wrote ");
    exchange_output_print_count(lines, "land");
    (void)printf(" to %s.\n", options->out);
}

static bool write_file(const Options *options, Store *store, Error *error) {
    Outfile file;
    if (!outfile_open(&file, options->out, error))
        return false;
    bool direct = !*file.draft; /* it may be standard output, where a report would spoil it */
    uint64_t lines;
    if (!exchange_export(store, (Peer)options->peer, file.stream, &lines, error)) {
        outfile_discard(&file);
        return false;
    }
    if (!outfile_commit(&file, error))
        return false;
    if (!direct)
        report(options, lines);
    return true;
}

static Status run(const Options *options, Error *error) {
    if (!exchange_output_needs_out(options, "export", "FILE", error) ||
        !exchange_check_rules(options->rules, error))
        return error->status;
    Store *store = store_open(options->db, STORE_READ, error);
    if (store)
        store_trust_claims(store, options->trust_imports);
    bool done = store && write_file(options, store, error);
    store_close(store);
    return done ? STATUS_OK : error->status;
}

const Command COMMAND_EXPORT = {
    .name = "export",
    .summary = "write the nimbers as a .spr file for GLOP or SPOTS",
    .details =
        "Writes each land of normal play whose nimber is proved. The format has no place for "
        "a fact such as \"not 0\", so use snapshot to copy all that a database knows. A name "
        "that ends in .zst is compressed.",
    .options = "out trust-imports peer",
    .examples = {{"sprouts export --out results.spr", "write a file"},
                 {"sprouts export --out results.spr.zst --peer spots", "compressed, for SPOTS"}},
    .run = run,
};
