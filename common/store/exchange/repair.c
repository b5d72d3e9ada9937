/* Salvaging a damaged database. Facts only accumulate, so a sound record is true wherever it lies
 * in the file: on a page that a later commit replaced, in the cost index or in the log. */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/exchange/exchange.h"
#include "store/format/block.h"
#include "store/internal.h"
#include "store/lmdb/salvage.h"

/* Of a rule set's write-ahead log. */
typedef struct {
    uint64_t counts[2]; /* the highest found, by RingCount */
    bool found[WAL_SLOTS];
} Log;

typedef struct {
    const char *path;
    int file;
    Manifest manifest; /* the latest found; zeroed if none */
    Log logs[RULES_COUNT];
    bool takes_put_off; /* the facts that the manifest does not count, and no others */
    BulkLoad *load;
    RepairReport *report;
} Repair;

/* The log that a record of TABLE_RESUME with a key of that size belongs to, or NULL. */
static Log *log_of(Repair *repair, Key key, size_t size) {
    unsigned rules = key.bytes[0] ^ RING_WAL_BIT;
    return key.size == size && rules < RULES_COUNT ? &repair->logs[rules] : NULL;
}

static bool survey_record(void *context, Table table, Entry entry, Error *error) {
    Repair *repair = context;
    Log *log = log_of(repair, entry.key, RING_COUNT_KEY);
    uint64_t count;
    Manifest manifest;
    if (table == TABLE_MANIFEST) {
        if (!manifest_read(entry.payload, &manifest, error))
            return store_blame(repair->path, error);
        if (manifest.commits > repair->manifest.commits)
            repair->manifest = manifest;
    } else if (log && entry.key.bytes[1] <= COUNT_SETTLED && entry.payload.size == sizeof count) {
        memcpy(&count, entry.payload.bytes, sizeof count);
        if (count > log->counts[entry.key.bytes[1]])
            log->counts[entry.key.bytes[1]] = count;
    }
    return true;
}

/* Facts of format 1 cannot be told from imports but by the latest manifest, and only a database
 * that opens shows that the one found is the latest. */
static bool survey(Repair *repair, Error *error) {
    if (!salvage_each(repair->file, TABLE_RESUME, survey_record, repair, error))
        return false;
    Error damage;
    Store *store = store_open(repair->path, STORE_READ, &damage);
    if (!store && repair->manifest.format < STORE_FORMAT)
        repair->manifest.mixed_imports = 1;
    store_close(store);
    return true;
}

static bool take_entry(Repair *repair, const Entry *entry, Error *error) {
    Fact fact = entry_fact(entry);
    Origin origin = {repair->path, 0};
    return fact_is_empty(fact) ||
           bulk_load_add(repair->load, entry->section, entry->key, fact, origin, error);
}

static bool take_block(Repair *repair, Rules rules, Bytes block, Error *error) {
    for (Entry entry; block_next(&block, &repair->manifest, rules, &entry);) {
        if (!take_entry(repair, &entry, error))
            return false;
    }
    return true;
}

static bool is_unsettled(const Log *log, uint32_t slot) {
    uint64_t settled = log->counts[COUNT_SETTLED];
    return settled + (slot - settled) % WAL_SLOTS < log->counts[COUNT_WRITTEN];
}

static bool take_record(void *context, Table table, Entry entry, Error *error) {
    Repair *repair = context;
    if (table == TABLE_COST_INDEX)
        return take_block(repair, entry.key.bytes[0] % RULES_COUNT, entry.payload, error);
    if (table < TABLE_COST_INDEX) {
        entry.section = table == TABLE_CLAIMS && !entry_is_marked_proved(&entry)
                            ? SECTION_CLAIMS
                            : manifest_classify(&repair->manifest, table % RULES_COUNT, &entry);
        return take_entry(repair, &entry, error);
    }
    Log *log = table == TABLE_RESUME ? log_of(repair, entry.key, RING_BLOCK_KEY) : NULL;
    if (!log)
        return true;
    uint32_t slot;
    memcpy(&slot, entry.key.bytes + 1, sizeof slot);
    slot = be32toh(slot) % WAL_SLOTS;
    log->found[slot] = true;
    return is_unsettled(log, slot) != repair->takes_put_off ||
           take_block(repair, (Rules)(log - repair->logs), entry.payload, error);
}

/* Adds the records of the tables from `first` on to the database `out`, and counts all that has. */
static bool save(Repair *repair, const char *out, Table first, Error *error) {
    ExchangeReport written;
    StoreSummary summary = {0};
    repair->load = bulk_load_create(out, FALSE_CLAIM_DROPPED, error);
    bool done = repair->load && salvage_each(repair->file, first, take_record, repair, error) &&
                bulk_load_finish(repair->load, NULL, &written, error) &&
                store_summary(bulk_load_store(repair->load), &summary, error);
    bulk_load_destroy(repair->load);
    repair->report->saved = summary.all_facts + summary.imported;
    repair->report->claims = summary.imported;
    return done;
}

static bool save_all(Repair *repair, const char *out, Error *error) {
    RepairReport *report = repair->report;
    if (!survey(repair, error) || !save(repair, out, TABLE_CLAIMS, error))
        return false;
    StoreSummary before = manifest_summary(&repair->manifest);
    uint64_t expected = before.all_facts + before.imported;
    report->lost =
        before.format && expected >= report->saved ? (int64_t)(expected - report->saved) : -1;
    for (const Log *log = repair->logs; log < repair->logs + RULES_COUNT; log++) {
        for (uint32_t slot = 0; slot < WAL_SLOTS; slot++) {
            repair->takes_put_off |= is_unsettled(log, slot);
            if (is_unsettled(log, slot) && !log->found[slot])
                report->lost = -1;
        }
    }
    if (repair->takes_put_off && !save(repair, out, TABLE_RESUME, error))
        return false;
    if (before.format || report->saved)
        return true;
    error_set(error, STATUS_FAILURE, "nothing sound is left in it; restore a snapshot");
    return store_blame(repair->path, error);
}

/* Writes a database inside the draft, and then moves its data file up. */
static bool fill_draft(void *context, const char *draft, Error *error) {
    Path inner = db_dir_file(draft, "salvage");
    db_dir_remove(inner.text);
    bool done = save_all(context, inner.text, error);
    if (done && rename(db_dir_file(inner.text, DB_DIR_DATA).text,
                       db_dir_file(draft, DB_DIR_DATA).text) != 0)
        done = db_dir_failure(error, "create it", errno);
    db_dir_remove(inner.text);
    return done;
}

bool exchange_repair(const char *path, const char *out, RepairReport *report, Error *error) {
    int file = open(db_dir_file(path, DB_DIR_DATA).text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        db_dir_failure(error, "read " DB_DIR_DATA, errno);
        return store_blame(path, error);
    }
    Repair *repair = alloc_zeroed(1, sizeof *repair);
    repair->path = path;
    repair->file = file;
    repair->report = report;
    bool done = db_dir_create(out, fill_draft, repair, error) ||
                error_prefix(error, "repair into %s: ", out);
    free(repair);
    (void)close(file);
    return done;
}
