/* Opening and closing a store, its transactions, and looking at it as a whole. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/internal.h"
#include "store/lmdb/fault_guard.h"
#include "store/lmdb/lease.h"

/* A reader on shared storage looks for a newer file after a second, and after ten times as long as
 * the last one took to open. */
#define REOPEN_SECONDS 1.0
enum { REOPEN_FACTOR = 10 };

bool store_blame(const char *path, Error *error) {
    return error_prefix(error, "database %s: ", path);
}

bool store_exists(const char *path) {
    return db_dir_exists(path);
}

/* Opens the latest that this host can read of a database on shared storage, in place of what the
 * reader has. A writer's copy on this host may vanish at any time, and is then published. */
static bool open_shared(Store *store, bool lasting, Error *error) {
    const char *folder = store->path.text;
    Environment *old = store->environment;
    Path path;
    bool local = working_copy_find(folder, &path);
    lasting = lasting && !local && lease_holder(folder).pid;
    double start = clock_now();
    store->reopen_at = start + REOPEN_SECONDS;
    if (old && !lasting && environment_is_in(old, local ? path.text : folder))
        return true;
    Environment *environment = local ? environment_open(path.text, ACCESS_READ, error) : NULL;
    if (!environment && !(environment = working_copy_read_published(folder, lasting, error)))
        return false;
    environment_close(old, store->access);
    store->environment = environment;
    store->lasting = lasting;
    store->reopen_at += REOPEN_FACTOR * (clock_now() - start);
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++)
        wal_index_free(&store->indexes[rules]);
    return true;
}

static bool open_to_read(void *context, Error *error) {
    Store *store = context;
    const char *path = store->path.text;
    if (!store_exists(path)) {
        if (*path && errno == ENOTDIR)
            return error_set(
                error, STATUS_FAILURE,
                "not a directory; a database is the directory that holds " DB_DIR_DATA);
        if (*path && errno != ENOENT)
            return db_dir_failure(error, "read it", errno);
        return error_set(error, STATUS_FAILURE,
                         "not found; `sprouts solve` creates one, and --db names another");
    }
    store->shared = db_dir_is_shared(path);
    if (store->shared)
        return open_shared(store, false, error);
    store->environment = environment_open(path, ACCESS_READ, error);
    return store->environment;
}

static bool open_to_write(void *context, Error *error) {
    Store *store = context;
    const char *path = store->path.text;
    /* Another writer may have created it first. */
    if (!db_dir_create(path, environment_create, NULL, error) && error->status != STATUS_USAGE)
        return false;
    store->shared = db_dir_is_shared(path);
    if (store->shared && !(store->copy = working_copy_open(path, store->poll, error)))
        return false;
    store->environment = environment_open_to_write(
        store->copy ? working_copy_path(store->copy) : path, store->poll, error);
    store->puts_off = store->environment && environment_writers(store->environment) == 1;
    return store->environment;
}

static Store *open_store(const char *path, StoreMode mode, StorePoll poll, Error *error) {
    Store *store = alloc_zeroed(1, sizeof *store);
    store->poll = poll;
    (void)snprintf(store->path.text, sizeof store->path.text, "%s", path);
    store->access = mode == STORE_WRITE ? ACCESS_WRITE : ACCESS_READ;
    store->journal.ring = (Ring){.slots = JOURNAL_SLOTS};
    store->wal.ring = (Ring){.is_wal = true, .slots = WAL_SLOTS};
    store->holds_signals = true;
    fault_guard_hold();
    if (alloc_guard(mode == STORE_WRITE ? open_to_write : open_to_read, store, error))
        return store;
    store_blame(path, error);
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    return open_store(path, mode, (StorePoll){0}, error);
}

Store *store_open_to_write(const char *path, StorePoll poll, Error *error) {
    return open_store(path, STORE_WRITE, poll, error);
}

void store_confine_signals(Store *store) {
    if (store->holds_signals)
        fault_guard_release();
    store->holds_signals = false;
}

void store_close(Store *store) {
    if (!store)
        return;
    environment_close(store->environment, store->access);
    working_copy_close(store->copy);
    store_confine_signals(store);
    batch_free(&store->queue);
    wal_free(&store->wal);
    free(store->journal.items.bytes);
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        wal_index_free(&store->indexes[rules]);
        answerer_destroy(store->answerers[rules]);
        free(store->histories[rules].bytes);
    }
    free(store);
}

static bool follows_published(const Store *store) {
    return store->shared && !store->copy;
}

bool store_read(Store *store, TxnWork *work, void *context, Error *error) {
    if (!follows_published(store))
        return environment_read(store->environment, work, context, error);
    if (clock_now() >= store->reopen_at && !open_shared(store, false, error))
        return false;
    if (environment_read(store->environment, work, context, error))
        return true;
    return !environment_is_in(store->environment, store->path.text) &&
           open_shared(store, false, error) &&
           environment_read(store->environment, work, context, error);
}

static bool prepare_long_read(Store *store, Error *error) {
    return !follows_published(store) || (store->lasting && clock_now() < store->reopen_at) ||
           open_shared(store, true, error);
}

bool store_sweep(Store *store, TxnWork *work, void *context, Error *error) {
    return prepare_long_read(store, error) &&
           environment_sweep(store->environment, work, context, error);
}

bool store_write(Store *store, TxnWork *work, void *context, Error *error) {
    return (environment_write(store->environment, work, context, error) &&
            (!store->copy || working_copy_committed(store->copy, error))) ||
           store_blame(store->path.text, error);
}

bool store_publish(Store *store, Error *error) {
    return !store->copy || working_copy_publish(store->copy, error) ||
           store_blame(store->path.text, error);
}

static bool summarize(Txn *txn, void *summary, Error *error) {
    (void)error;
    *(StoreSummary *)summary = manifest_summary(&txn->manifest);
    return true;
}

static unsigned writer_pid(const Store *store) {
    if (store->access == ACCESS_WRITE)
        return (unsigned)getpid();
    return store->shared ? lease_holder(store->path.text).pid : db_dir_writer(store->path.text);
}

bool store_summary(Store *store, StoreSummary *summary, Error *error) {
    /* Asked on both sides, so that a job that starts or ends just now does not look killed. */
    unsigned writer = writer_pid(store);
    if (!store_read(store, summarize, summary, error))
        return store_blame(store->path.text, error);
    summary->bytes = environment_bytes(store->environment);
    StoreJob *job = &summary->job;
    if (job->state == JOB_RUNNING && job->pid != writer && job->pid != writer_pid(store))
        job->state = JOB_KILLED;
    return true;
}

bool store_check(Store *store, Error *error) {
    return (prepare_long_read(store, error) && environment_check(store->environment, error)) ||
           store_blame(store->path.text, error);
}

bool store_snapshot(Store *store, const char *path, Error *error) {
    return (prepare_long_read(store, error) &&
            db_dir_create(path, environment_copy, store->environment, error)) ||
           error_prefix(error, "snapshot %s of %s: ", path, store->path.text);
}
