#include "store/intake.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/sorter.h"

enum { RUN_BYTES = 48 << 20, QUEUE_BYTES = 8 << 20, ORIGIN_TEXT_SIZE = 256 };

/* In the sorter, each payload is followed by its Origin. */
struct Intake {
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

Intake *intake_create(const char *path, Error *error) {
    Intake *intake = alloc_zeroed(1, sizeof *intake);
    intake->path = path;
    bool exists = store_exists(path);
    if (exists)
        intake->store = store_open(path, STORE_WRITE, error);
    if (!exists || intake->store)
        intake->sorter = sorter_create(scratch_folder(path).text, RUN_BYTES, error);
    if (intake->sorter)
        return intake;
    intake_destroy(intake);
    return NULL;
}

void intake_destroy(Intake *intake) {
    if (!intake)
        return;
    store_close(intake->store);
    sorter_destroy(intake->sorter);
    free(intake->scratch.bytes);
    free(intake->key.bytes);
    free(intake->payload.bytes);
    free(intake);
}

bool intake_add(Intake *intake, const Entry *entry, Origin origin, Error *error) {
    buffer_set(&intake->scratch, entry->payload.bytes, entry->payload.size);
    buffer_add(&intake->scratch, &origin, sizeof origin);
    Entry tagged = {entry->section, entry->key, buffer_bytes(&intake->scratch)};
    return sorter_add(intake->sorter, &tagged, error);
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

static Entry merged_entry(const Intake *intake) {
    return (Entry){
        intake->section, {intake->key.bytes, intake->key.size}, buffer_bytes(&intake->payload)};
}

static bool deliver_merged(Intake *intake, Error *error) {
    Entry merged = merged_entry(intake);
    intake->key.size = 0;
    return !merged.key.size || intake->deliver(intake, &merged, error);
}

static bool merge_equals(void *context, const Entry *tagged, Error *error) {
    Intake *intake = context;
    Entry entry = *tagged;
    Origin origin;
    entry.payload.size -= sizeof origin;
    memcpy(&origin, entry.payload.bytes + entry.payload.size, sizeof origin);
    Entry merged = merged_entry(intake);
    if (merged.key.size && entry_compare(&merged, &entry) == 0) {
        FactMerge result = entry_merge(&intake->payload, &entry);
        if (result == FACT_GREW)
            intake->origin = origin;
        return result != FACT_CONTRADICTS ||
               refuse(&entry, origin, buffer_bytes(&intake->payload), intake->origin, error);
    }
    if (!deliver_merged(intake, error))
        return false;
    intake->section = entry.section;
    buffer_set(&intake->key, entry.key.bytes, entry.key.size);
    buffer_set(&intake->payload, entry.payload.bytes, entry.payload.size);
    intake->origin = origin;
    return true;
}

/* Visits one entry for each key. */
static bool each_merged(Intake *intake, EntryVisitor *deliver, Error *error) {
    intake->deliver = deliver;
    return sorter_each(intake->sorter, merge_equals, intake, error) &&
           deliver_merged(intake, error);
}

static bool compare_with_store(void *context, const Entry *entry, Error *error) {
    Intake *intake = context;
    bool found = false;
    if (intake->store &&
        !store_find(intake->store, entry->section, entry->key, &intake->scratch, &found, error))
        return false;
    FactMerge result = found ? entry_merge(&intake->scratch, entry) : FACT_GREW;
    intake->distinct++;
    intake->added += result == FACT_GREW;
    return result != FACT_CONTRADICTS ||
           refuse(entry, intake->origin, buffer_bytes(&intake->scratch),
                  (Origin){"the database", 0}, error);
}

static bool write_to_store(void *context, const Entry *entry, Error *error) {
    Intake *intake = context;
    batch_add(&intake->store->queue, entry);
    return store_queued_bytes(intake->store) < QUEUE_BYTES ||
           store_commit_foreign(intake->store, &intake->provenance, error);
}

static bool keep_way_back(Intake *intake, const char *occasion, ExchangeReport *report,
                          Error *error) {
    StoreSummary summary;
    if (!store_summary(intake->store, &summary, error))
        return false;
    if (!summary.own_results)
        return true;
    Path folder;
    if (!realpath(intake->path, folder.text))
        return folder_failure(error, "find the database", errno);
    unsigned number = 0;
    do {
        (void)snprintf(report->snapshot, sizeof report->snapshot, "%.4000s.before-%s-%u",
                       folder.text, occasion, ++number);
    } while (access(report->snapshot, F_OK) == 0);
    return store_snapshot(intake->store, report->snapshot, error);
}

bool intake_finish(Intake *intake, Provenance provenance, const char *occasion,
                   ExchangeReport *report, Error *error) {
    intake->provenance = provenance;
    if (!each_merged(intake, compare_with_store, error))
        return false;
    report->distinct = intake->distinct;
    report->added = intake->added;
    if (!intake->store)
        intake->store = store_open(intake->path, STORE_WRITE, error);
    if (!intake->store)
        return false;
    (void)snprintf(report->warning, sizeof report->warning, "%s", intake->store->warning);
    return !intake->added || (keep_way_back(intake, occasion, report, error) &&
                              each_merged(intake, write_to_store, error) &&
                              store_commit_foreign(intake->store, &intake->provenance, error));
}
