/* Salvaging a damaged database. Facts only accumulate, so a sound record is true wherever it lies
 * in the file, even on a page that a later commit replaced. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "store/exchange/bulk_load.h"
#include "store/lmdb/lmdb_fsck.h"

typedef struct {
    const char *path;
    int file;
    BulkLoad *load;
    Manifest manifest; /* the latest found; without commits if none */
    uint64_t records;
    RepairReport *report;
} Repair;

static bool take_record(void *context, const Entry *entry, Error *error) {
    Repair *repair = context;
    if (entry->section == SECTION_MANIFEST) {
        Manifest manifest;
        if (!manifest_read(entry->payload, &manifest, error))
            return store_blame(repair->path, error);
        if (manifest.commits > repair->manifest.commits)
            repair->manifest = manifest;
    }
    if (!section_has_facts(entry->section)) /* made anew, or only a hint */
        return true;
    repair->records++;
    return bulk_load_add(repair->load, entry, (Origin){repair->path, 0}, error);
}

static bool write_salvage(Repair *repair, Error *error) {
    const Manifest *manifest = &repair->manifest;
    if (!manifest->commits && !repair->records) {
        error_set(error, STATUS_FAILURE, "nothing sound is left in it; restore a snapshot");
        return store_blame(repair->path, error);
    }
    /* With no manifest, nothing tells proved facts from imported ones. */
    Provenance provenance = {true, UINT64_MAX};
    if (manifest->commits)
        provenance = (Provenance){manifest->own_results, manifest->imported};
    ExchangeReport written = {0};
    bool done = bulk_load_finish(repair->load, provenance, "repair", &written, error);
    uint64_t expected = 0;
    for (Section section = SECTION_FACTS; section < SECTION_COSTLY; section++)
        expected += manifest->counts[section];
    repair->report->saved = written.distinct;
    repair->report->lost = manifest->commits && expected >= written.distinct
                               ? (int64_t)(expected - written.distinct)
                               : -1;
    return done;
}

/* Writes a database inside the draft, and then moves its data file up. */
static bool fill_draft(void *context, const char *draft, Error *error) {
    Repair *repair = context;
    Path inner = db_dir_file(draft, "salvage");
    db_dir_remove(inner.text);
    repair->load = bulk_load_create(inner.text, error);
    bool done = repair->load && lmdb_fsck_salvage(repair->file, take_record, repair, error) &&
                write_salvage(repair, error);
    bulk_load_destroy(repair->load);
    if (done && rename(db_dir_file(inner.text, DB_DIR_DATA).text,
                       db_dir_file(draft, DB_DIR_DATA).text) != 0)
        done = db_dir_failure(error, "create it", errno);
    db_dir_remove(inner.text);
    return done;
}

bool exchange_repair(const char *path, const char *out, RepairReport *report, Error *error) {
    Repair repair = {.path = path,
                     .file = open(db_dir_file(path, DB_DIR_DATA).text, O_RDONLY | O_CLOEXEC),
                     .report = report};
    if (repair.file < 0) {
        db_dir_failure(error, "read " DB_DIR_DATA, errno);
        return store_blame(path, error);
    }
    bool done = db_dir_create(out, fill_draft, &repair, error) ||
                error_prefix(error, "repair into %s: ", out);
    (void)close(repair.file);
    return done;
}
