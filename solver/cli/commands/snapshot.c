/* sprouts snapshot: copies a database, live or not. */
#include "base/text/jsonl.h"
#include "base/text/units.h"
#include "cli/command.h"
#include "cli/io/exchange_output.h"
#include "cli/io/snapshot_rotation.h"
#include "store/store.h"

static bool take(const Options *options, Error *error) {
    Store *store = store_open(options->db, STORE_READ, error);
    bool done = store && store_snapshot(store, options->out, error);
    store_close(store);
    return done;
}

/* The original may have grown since, so the figures come from the copy. */
static bool report(const Options *options, Error *error) {
    Store *store = store_open(options->out, STORE_READ, error);
    StoreSummary summary;
    bool done = store && store_summary(store, &summary, error) &&
                store_count_put_off(store, &summary, error);
    store_close(store);
    if (!done)
        return false;
    if (options->json) {
        Jsonl json = jsonl_begin(stdout);
        jsonl_string(&json, "out", options->out);
        jsonl_count(&json, "facts", summary.all_facts);
        jsonl_count(&json, "bytes", summary.bytes);
        jsonl_end(&json);
        return true;
    }
    char size[UNITS_TEXT_SIZE];
    (void)printf("Copied ");
    exchange_output_print_count(summary.all_facts, "fact");
    (void)printf(" (%s) to %s.\n", units_size_text(summary.bytes, size), options->out);
    return true;
}

static bool add_to_snapshots(const Options *options, Error *error) {
    /* A missing database would else be restored from the folder. */
    Store *store = store_open(options->db, STORE_READ, error);
    store_close(store);
    if (!store)
        return false;
    SnapshotRotation rotation;
    bool done = rotation_open(&rotation, options, (StorePoll){0}, error) &&
                rotation_save(&rotation, false, error);
    rotation_close(&rotation);
    return done;
}

static Status run(const Options *options, Error *error) {
    if (options->snapshots && !options->out)
        return add_to_snapshots(options, error) ? STATUS_OK : error->status;
    bool done = exchange_output_needs_out(options, "snapshot", "DIR", error) &&
                take(options, error) && report(options, error);
    return done ? STATUS_OK : error->status;
}

const Command COMMAND_SNAPSHOT = {
    .name = "snapshot",
    .summary = "copy the database, even beside a running solve",
    .details = "Checks every record, and copies the latest commit to a new database, which appears "
               "whole or not at all. Copying a live database with cp or rsync loses records. With "
               "--snapshots in place of --out, it adds the database of a solve that was killed to "
               "the snapshots of its job.",
    .options = "out snapshots snapshot-keep",
    .examples = {{"sprouts snapshot --out ~/monday.db", "keep a copy"},
                 {"sprouts snapshot --db ~/monday.db --out /tmp/work.db", "restore it"}},
    .run = run,
};
