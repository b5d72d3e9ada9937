#include "store/exchange/bulk_load.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/exchange/sorter.h"

enum { RUN_BYTES = 48 << 20, QUEUE_BYTES = 8 << 20, ORIGIN_TEXT_SIZE = 256 };

/* In the sorter, each payload is followed by its Origin. */
struct BulkLoad {
    const char *path;
    Store *store; /* NULL while there is no database */
    Sorter *sorter;
    Provenance provenance;
    uint64_t distinct, added;
    Buffer scratch;
    /* The entries with one key, merged so far, and the last of them that added something: */
    Section section;
    Buffer key, payload;
    Origin origin;
    EntryVisitor *deliver;
};

/* The database's own disk is the one known to have room for its facts. */
static Path scratch_folder(const char *path) {
    const char *chosen = getenv("TMPDIR");
    Path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%s", chosen && *chosen ? chosen : path);
    while (access(folder.text, F_OK) != 0 && errno == ENOENT && strcmp(folder.text, ".") != 0) {
        const char *parent = dirname(folder.text);
        memmove(folder.text, parent, strlen(parent) + 1);
    }
    return folder;
}

BulkLoad *bulk_load_create(const char *path, Error *error) {
    BulkLoad *load = alloc_zeroed(1, sizeof *load);
    load->path = path;
    bool exists = store_exists(path);
    if (exists)
        load->store = store_open(path, STORE_WRITE, error);
    if (!exists || load->store)
        load->sorter = sorter_create(scratch_folder(path).text, RUN_BYTES, error);
    if (load->sorter)
        return load;
    bulk_load_destroy(load);
    return NULL;
}

void bulk_load_destroy(BulkLoad *load) {
    if (!load)
        return;
    store_close(load->store);
    sorter_destroy(load->sorter);
    free(load->scratch.bytes);
    free(load->key.bytes);
    free(load->payload.bytes);
    free(load);
}

bool bulk_load_add(BulkLoad *load, const Entry *entry, Origin origin, Error *error) {
    buffer_set(&load->scratch, entry->payload.bytes, entry->payload.size);
    buffer_add(&load->scratch, &origin, sizeof origin);
    Entry tagged = {entry->section, entry->key, buffer_bytes(&load->scratch)};
    return sorter_add(load->sorter, &tagged, error);
}

static const char *origin_text(Origin origin, char text[ORIGIN_TEXT_SIZE]) {
    if (!origin.line)
        return origin.name;
    (void)snprintf(text, ORIGIN_TEXT_SIZE, "%.200s:%" PRIu64, origin.name, origin.line);
    return text;
}

static bool refuse(const Entry *entry, Origin origin, Bytes other, Origin other_origin,
                   Error *error) {
    char texts[2][ORIGIN_TEXT_SIZE];
    entry_contradiction(entry, origin_text(origin, texts[0]), other,
                        origin_text(other_origin, texts[1]), error);
    Error cause = *error;
    return error_set(error, STATUS_USAGE, "%s; nothing was changed", cause.message);
}

static Entry merged_entry(const BulkLoad *load) {
    return (Entry){load->section, {load->key.bytes, load->key.size}, buffer_bytes(&load->payload)};
}

static bool deliver_merged(BulkLoad *load, Error *error) {
    Entry merged = merged_entry(load);
    load->key.size = 0;
    return !merged.key.size || load->deliver(load, &merged, error);
}

static bool merge_equals(void *context, const Entry *tagged, Error *error) {
    BulkLoad *load = context;
    Entry entry = *tagged;
    Origin origin;
    entry.payload.size -= sizeof origin;
    memcpy(&origin, entry.payload.bytes + entry.payload.size, sizeof origin);
    Entry merged = merged_entry(load);
    if (merged.key.size && entry_compare(&merged, &entry) == 0) {
        FactMerge result = entry_merge(&load->payload, &entry);
        if (result == FACT_GREW)
            load->origin = origin;
        return result != FACT_CONTRADICTS ||
               refuse(&entry, origin, buffer_bytes(&load->payload), load->origin, error);
    }
    if (!deliver_merged(load, error))
        return false;
    load->section = entry.section;
    buffer_set(&load->key, entry.key.bytes, entry.key.size);
    buffer_set(&load->payload, entry.payload.bytes, entry.payload.size);
    load->origin = origin;
    return true;
}

/* Visits one entry for each key. */
static bool each_merged(BulkLoad *load, EntryVisitor *deliver, Error *error) {
    load->deliver = deliver;
    return sorter_each(load->sorter, merge_equals, load, error) && deliver_merged(load, error);
}

static bool compare_with_store(void *context, const Entry *entry, Error *error) {
    BulkLoad *load = context;
    bool found = false;
    if (load->store &&
        !store_find(load->store, entry->section, entry->key, &load->scratch, &found, error))
        return false;
    FactMerge result = found ? entry_merge(&load->scratch, entry) : FACT_GREW;
    load->distinct++;
    load->added += result == FACT_GREW;
    return result != FACT_CONTRADICTS || refuse(entry, load->origin, buffer_bytes(&load->scratch),
                                                (Origin){"the database", 0}, error);
}

static bool write_to_store(void *context, const Entry *entry, Error *error) {
    BulkLoad *load = context;
    batch_add(&load->store->queue, entry);
    return store_queued_bytes(load->store) < QUEUE_BYTES ||
           store_commit_foreign(load->store, &load->provenance, error);
}

static bool keep_way_back(BulkLoad *load, const char *occasion, ExchangeReport *report,
                          Error *error) {
    StoreSummary summary;
    if (!store_summary(load->store, &summary, error))
        return false;
    if (!summary.own_results)
        return true;
    Path folder;
    if (!realpath(load->path, folder.text))
        return db_dir_failure(error, "find the database", errno);
    unsigned number = 0;
    do {
        (void)snprintf(report->snapshot, sizeof report->snapshot, "%.4000s.before-%s-%u",
                       folder.text, occasion, ++number);
    } while (access(report->snapshot, F_OK) == 0);
    return store_snapshot(load->store, report->snapshot, error);
}

bool bulk_load_finish(BulkLoad *load, Provenance provenance, const char *occasion,
                      ExchangeReport *report, Error *error) {
    load->provenance = provenance;
    if (!each_merged(load, compare_with_store, error))
        return false;
    report->distinct = load->distinct;
    report->added = load->added;
    if (!load->store)
        load->store = store_open(load->path, STORE_WRITE, error);
    if (!load->store)
        return false;
    (void)snprintf(report->warning, sizeof report->warning, "%s", load->store->warning);
    return !load->added || (keep_way_back(load, occasion, report, error) &&
                            each_merged(load, write_to_store, error) &&
                            store_commit_foreign(load->store, &load->provenance, error));
}
