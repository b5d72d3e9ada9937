/* Opening and closing a store, and looking at it as a whole. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/internal.h"
#include "store/journal.h"

bool store_blame(const char *path, Error *error) {
    return error_prefix(error, "database %s: ", path);
}

static bool prepare_to_read(const char *path, Error *error) {
    if (store_exists(path))
        return true;
    if (*path && errno == ENOTDIR)
        return error_set(error, STATUS_FAILURE,
                         "not a directory; a database is the directory that holds " DB_DIR_DATA);
    if (*path && errno != ENOENT)
        return db_dir_failure(error, "read it", errno);
    return error_set(error, STATUS_FAILURE,
                     "not found; `sprouts solve` creates one, and --db names another");
}

static bool prepare_to_write(Store *store, const char *path, Error *error) {
    /* Another writer may have created it first. */
    if (!db_dir_create(path, environment_create, NULL, error) && error->status != STATUS_USAGE)
        return false;
    store->owner = db_dir_own(path, error);
    const char *system = db_dir_network_name(path);
    if (system)
        (void)snprintf(
            store->warning, sizeof store->warning,
            "database %.300s is on %s, where locks and shared maps are unreliable; keep it "
            "on the node's own disk, with snapshots on shared storage",
            path, system);
    return store->owner >= 0;
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    Store *store = alloc_zeroed(1, sizeof *store);
    (void)snprintf(store->path.text, sizeof store->path.text, "%s", path);
    store->owner = -1;
    store->journal.ring = (Ring){.slots = JOURNAL_SLOTS};
    store->owed.ring = (Ring){.owed = true, .slots = OWED_SLOTS};
    if (mode == STORE_READ ? prepare_to_read(path, error) : prepare_to_write(store, path, error))
        store->environment = environment_open(path, mode, error);
    if (store->environment)
        return store;
    store_blame(path, error);
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    if (store->snapshot.threaded)
        (void)pthread_join(store->snapshot.thread, NULL);
    if (store->environment)
        environment_close(store->environment);
    if (store->owner >= 0)
        (void)close(store->owner);
    batch_free(&store->queue);
    write_buffer_free(&store->owed.backlog);
    free(store->owed.items.bytes);
    free(store->journal.items.bytes);
    free(store);
}

const char *store_warning(const Store *store) {
    return *store->warning ? store->warning : NULL;
}

static bool summarize(Txn *txn, void *summary, Error *error) {
    (void)error;
    *(StoreSummary *)summary = manifest_summary(&txn->manifest);
    return true;
}

bool store_summary(Store *store, StoreSummary *summary, Error *error) {
    /* Asked on both sides, so that a job that starts or ends just now does not look killed. */
    unsigned writer = db_dir_writer(store->path.text);
    if (!environment_read(store->environment, summarize, summary, error))
        return store_blame(store->path.text, error);
    summary->bytes = environment_bytes(store->environment);
    StoreJob *job = &summary->job;
    if (job->state == JOB_RUNNING && job->pid != writer &&
        job->pid != db_dir_writer(store->path.text))
        job->state = JOB_KILLED;
    return true;
}

bool store_check(Store *store, Error *error) {
    return environment_check(store->environment, error) || store_blame(store->path.text, error);
}
