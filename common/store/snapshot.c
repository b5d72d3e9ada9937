/* Copies of a database, made at once or beside a writer's work. */
#include <assert.h>
#include <signal.h>
#include <stdio.h>

#include "store/internal.h"

bool store_snapshot(Store *store, const char *path, Error *error) {
    return db_dir_create(path, environment_copy, store->environment, error) ||
           error_prefix(error, "snapshot %s of %s: ", path, store->path.text);
}

static void *take_snapshot(void *context) {
    Store *store = context;
    store->snapshot.done = store_snapshot(store, store->snapshot.path.text, &store->snapshot.error);
    atomic_store(&store->snapshot.ready, true);
    return NULL;
}

void store_snapshot_begin(Store *store, const char *path) {
    assert(store->owner >= 0 && !store->snapshot.threaded);
    (void)snprintf(store->snapshot.path.text, sizeof store->snapshot.path.text, "%s", path);
    atomic_store(&store->snapshot.ready, false);
    environment_make_room(store->environment);

    /* The signals that stop a job are for the caller's thread, and must not cut a write short. */
    sigset_t stops;
    sigset_t before;
    (void)sigemptyset(&stops);
    (void)sigaddset(&stops, SIGINT);
    (void)sigaddset(&stops, SIGTERM);
    (void)sigaddset(&stops, SIGUSR1);
    (void)pthread_sigmask(SIG_BLOCK, &stops, &before);
    store->snapshot.threaded =
        pthread_create(&store->snapshot.thread, NULL, take_snapshot, store) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!store->snapshot.threaded)
        take_snapshot(store);
}

bool store_snapshot_ready(const Store *store) {
    return atomic_load(&store->snapshot.ready);
}

bool store_snapshot_end(Store *store, Error *error) {
    if (store->snapshot.threaded)
        (void)pthread_join(store->snapshot.thread, NULL);
    store->snapshot.threaded = false;
    if (!store->snapshot.done)
        *error = store->snapshot.error;
    return store->snapshot.done;
}
