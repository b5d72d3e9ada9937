/* What the files that implement the store share, and its users do not need. */
#ifndef SPROUTS_STORE_INTERNAL_H
#define SPROUTS_STORE_INTERNAL_H

#include <pthread.h>
#include <stdatomic.h>

#include "store/lmdb/db_dir.h"
#include "store/lmdb/environment.h"
#include "store/wal.h"

struct Store {
    Path path;
    Environment *environment;
    int owner; /* the writer's lock, or -1 */
    char warning[512];
    Batch queue;
    Wal owed;
    struct {
        Ring ring;
        Buffer items; /* for the next commit */
    } journal;
    struct {
        Path path;
        pthread_t thread;
        bool threaded, done;
        atomic_bool ready;
        Error error;
    } snapshot;
};

/* Where the queued facts come from. */
typedef struct {
    bool own;          /* some were proved by this program */
    uint64_t imported; /* at most so many of the new ones are on trust; commits count it down */
} Provenance;

/* store_commit() for facts from elsewhere. */
bool store_commit_foreign(Store *store, Provenance *provenance, Error *error);

/* Copies a key's payload to `payload`, if `*found`. */
bool store_find(Store *store, Section section, Key key, Buffer *payload, bool *found, Error *error);

/* Visits the facts of every rule set, all of one commit, and then those that were put off. */
bool store_each_entry(Store *store, EntryVisitor *visit, void *context, Error *error);

/* Names the database in `error`, and returns false. */
bool store_blame(const char *path, Error *error);

#endif
