/* The database of facts: a directory with one LMDB file, described in docs/database.md. One writer
 * and any number of readers may use it at once. A process opens a database only once at a time, and
 * one thread at a time uses a Store. Damage, a full disk and the like are errors with
 * STATUS_FAILURE that name the database and the cause; after one, only close the store. */
#ifndef SPROUTS_STORE_STORE_H
#define SPROUTS_STORE_STORE_H

#include "base/bytes.h"
#include "base/error.h"
#include "game/answer.h"
#include "game/position/fact.h"
#include "game/position/key.h"
#include "game/position/rules.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* never creates or changes a database; each call sees the latest commit */
    STORE_WRITE, /* creates a missing one; waits a few seconds for another writer, then names it */
} StoreMode;

/* Returns NULL on failure. */
Store *store_open(const char *path, StoreMode mode, Error *error);

/* Waits for a running snapshot, and drops what is not committed. Accepts NULL. */
void store_close(Store *store);

/* Whether `path` holds a database, sound or not. */
bool store_exists(const char *path);

/* A sentence to show the user if this writer's database is on a network file system, or NULL. */
const char *store_warning(const Store *store);

/* ---- Reading. Only what is committed is seen. ---- */

/* A key that is not stored gives the empty fact. */
bool store_get(Store *store, Rules rules, Key key, Fact *fact, Error *error);
bool store_get_many(Store *store, Rules rules, const Key *keys, size_t count, Fact *facts,
                    Error *error);

/* What the stored facts say about a position. */
bool store_answer(Store *store, Rules rules, const Position *position, Answer *answer,
                  Error *error);

/* Gets a key that is valid during the call, which must not use the store. To stop, it fills `error`
 * and returns false. */
typedef bool FactVisitor(void *context, Key key, Fact fact, Error *error);

/* Visits every fact of one commit once. */
bool store_each(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error);

/* Visits all facts if there are at most `limit`, and else `limit` of them, the costliest first, in
 * a time that does not grow with the database. A key may then come again with less known of it. */
bool store_preload(Store *store, Rules rules, uint64_t limit, FactVisitor *visit, void *context,
                   Error *error);

typedef enum {
    PRELOAD_NEW,
    PRELOAD_ALL, /* in the order of the keys; or else the next two */
    PRELOAD_COSTLY,
    PRELOAD_CHEAP,
    PRELOAD_JOURNAL, /* the newest first */
    PRELOAD_DONE,
} PreloadStage;

/* The same in turns, between which the store is free, and followed by the journal's facts. */
typedef struct {
    Rules rules;
    uint64_t limit;    /* counts down */
    uint64_t in_order; /* with more stored facts than this, the costliest come first in any case */
    FactVisitor *visit;
    void *context;
    /* The rest is zeroed at first. */
    PreloadStage stage;
    bool whole; /* whether the limit has room for all the stored facts */
    uint64_t journal_start, journal_end;
    size_t next_size;
    uint8_t next[KEY_SIZE_MAX];
} Preload;

/* Goes on with a preload that is not done, for about `effort` facts of one stage. */
bool store_preload_some(Store *store, Preload *preload, uint64_t effort, Error *error);

/* The frontier last committed, which the caller frees; NULL and 0 if there is none. */
bool store_frontier(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error);

/* ---- Writing ---- */

/* Queues a copy for the next commit, in any order, repeats included. */
void store_put(Store *store, Rules rules, Key key, Fact fact);

/* Queues a fact for the journal alone, which holds the latest ten million or so for a preload, and
 * takes them at a small part of the cost. The notes of one commit are all of one rule set. */
void store_put_journal(Store *store, Rules rules, Key key, Fact fact);

/* Notes a fact, and keeps it for store_release(), which queues such facts until at most `count` are
 * left, in about twice `bytes`. The more are left, the less each costs to commit. A release
 * also queues some of the facts that an earlier writer put off and never stored; with a `count` of
 * 0 it takes them all, and may commit on the way. A writer puts off facts of one rule set only. */
void store_put_later(Store *store, Rules rules, Key key, Fact fact);
bool store_release(Store *store, Rules rules, size_t count, size_t bytes, Error *error);

/* Any of the three that queue a fact. */
typedef void FactTaker(Store *store, Rules rules, Key key, Fact fact);

/* The memory that the queue takes: commit early to bound it. A commit takes up to
 * STORE_COMMIT_MEMORY more, and about the size of the queue again. */
size_t store_queued_bytes(const Store *store);
enum { STORE_COMMIT_MEMORY = 16 << 20 };

/* The values are stored. A job that is last committed as running and has no writer was killed. */
typedef enum { JOB_NONE, JOB_RUNNING, JOB_STOPPED, JOB_FINISHED, JOB_KILLED } JobState;

/* The latest solve, for `status`. */
typedef struct {
    JobState state;
    Rules rules;
    char targets[200]; /* as people would write them, cut short if need be */
    char step[100];    /* what it is working on, such as "29 spots"; may be empty */
    uint32_t workers;
    uint64_t expansions; /* of this run */
    double seconds;      /* of this run */
    /* Filled in by the store: */
    char host[72];
    uint32_t pid;
} StoreJob;

/* Merges the queue into the database and makes it durable, with the job and the frontier of the
 * job's rule set. A NULL `job` keeps both as they were, and NULL `frontier.bytes` the frontier.
 * A contradiction is an error that shows both facts. */
bool store_commit(Store *store, const StoreJob *job, Bytes frontier, Error *error);

/* ---- The database as a whole ---- */

typedef struct {
    unsigned format, key_form;
    uint64_t facts[RULES_COUNT];
    uint64_t all_facts;
    uint64_t imported; /* how many facts came from .spr files, on trust */
    bool own_results;  /* whether any fact was proved by this program */
    uint64_t bytes;
    int64_t committed; /* when, in seconds since 1970 */
    StoreJob job;
} StoreSummary;

bool store_summary(Store *store, StoreSummary *summary, Error *error);

/* Reads every page and record. The error counts the damaged records and describes the first. */
bool store_check(Store *store, Error *error);

/* Checks the database and copies its latest commit to `path`, which must not hold a database. The
 * copy appears whole or not at all; until then it is `path` + ".partial". */
bool store_snapshot(Store *store, const char *path, Error *error);

/* The same for a writer, on a thread, one at a time, while the store stays in use. A begin needs an
 * end, which waits unless the snapshot is ready. A failed snapshot leaves the store usable. */
void store_snapshot_begin(Store *store, const char *path);
bool store_snapshot_ready(const Store *store);
bool store_snapshot_end(Store *store, Error *error);

#endif
