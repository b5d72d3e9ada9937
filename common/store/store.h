/* The database of facts: a directory with one LMDB file, described in docs/database.md. One process
 * writes to it at a time, and any number read. A process may open it any number of times, and one
 * thread at a time uses a Store. Damage, a full disk and the like are errors with STATUS_FAILURE
 * that name the database and the cause; after one, only close the store. The error's `damaged` is
 * set only if the bytes could be read and are wrong. */
#ifndef SPROUTS_STORE_STORE_H
#define SPROUTS_STORE_STORE_H

#include "game/answer.h"
#include "store/types.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* never creates or changes a database; each call sees the latest commit */
    STORE_WRITE, /* creates a missing one; waits a few seconds for another writer, then names it */
} StoreMode;

/* Returns NULL on failure. On shared storage a writer copies the database (working_copy.h), so
 * opening, closing and a job's last commit take as long as a snapshot. */
Store *store_open(const char *path, StoreMode mode, Error *error);

/* The same with STORE_WRITE, for a caller that may have to stop waiting. */
Store *store_open_to_write(const char *path, StorePoll poll, Error *error);

/* Drops what is not committed. Accepts NULL. */
void store_close(Store *store);

/* Whether `path` holds a database, sound or not. */
bool store_exists(const char *path);

/* An open store handles SIGSEGV and SIGBUS, which a damaged file can raise. From now on this one
 * does so only during its calls, as a library must, for four more system calls in each. */
void store_confine_signals(Store *store);

/* ---- Reading. All that is committed is seen, the facts that were put off included. ---- */

/* A key that is not stored gives the empty fact. */
bool store_get(Store *store, Rules rules, Key key, Fact *fact, Error *error);
bool store_get_many(Store *store, Rules rules, const Key *keys, size_t count, Fact *facts,
                    Error *error);

/* What the stored facts say about a position. */
bool store_answer(Store *store, Rules rules, const Position *position, Answer *answer,
                  Error *error);

/* Visits every fact of one commit once, in the order of the keys. */
bool store_each(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error);

/* The same in pages: the first `limit` proved facts after a key, which is empty for the start. */
bool store_each_after(Store *store, Rules rules, Key after, size_t limit, FactVisitor *visit,
                      void *context, Error *error);

/* Visits all facts if there are at most `limit`, and else `limit` of them, the costliest first, in
 * a time that does not grow with the database. A key may come again with more or less known. */
bool store_preload(Store *store, Rules rules, uint64_t limit, FactVisitor *visit, void *context,
                   Error *error);

typedef enum {
    PRELOAD_NEW,
    PRELOAD_ALL, /* in the order of the keys; or else the next two */
    PRELOAD_COSTLY,
    PRELOAD_CHEAP,
    PRELOAD_PUT_OFF, /* the oldest first */
    PRELOAD_JOURNAL, /* the newest first */
    PRELOAD_DONE,
} PreloadStage;

/* The same in turns, between which the store is free, and followed by the journal's facts. */
typedef struct {
    Rules rules;
    bool claims;       /* it gives the claims, and no fact */
    uint64_t limit;    /* counts down */
    uint64_t in_order; /* with more stored facts than this, the costliest come first in any case */
    FactVisitor *visit;
    void *context;
    /* The rest is zeroed at first. */
    PreloadStage stage;
    bool whole; /* whether the limit has room for all the stored facts */
    uint64_t put_off_next, put_off_end, journal_start, journal_end;
    size_t next_size;
    uint8_t next[KEY_SIZE_MAX];
} Preload;

/* Goes on with a preload that is not done, for about `effort` facts of one stage. */
bool store_preload_some(Store *store, Preload *preload, uint64_t effort, Error *error);

/* The frontier and the history last committed, which the caller frees; NULL and 0 for none. */
bool store_frontier(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error);
bool store_history(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error);

/* ---- Claims: what was imported and is not proved. Only normal play has any. A claim is gone once
 * a fact that proves or refutes it is stored. ---- */

bool store_each_claim(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error);

/* Whether store_get(), store_answer() and store_each() take claims for facts.
 * What they give must then never become a result. */
void store_trust_claims(Store *store, bool trust);

/* ---- Writing ---- */

/* Queues a copy for the next commit, in any order, repeats included. */
void store_put(Store *store, Rules rules, Key key, Fact fact);

/* Queues a fact for the journal alone, which holds the latest ten million or so for a preload, and
 * takes them at a small part of the cost. Those of one commit are all of one rule set. */
void store_put_journal(Store *store, Rules rules, Key key, Fact fact);

/* Puts a fact off: the next commit only appends it to the write-ahead log, and it waits for
 * store_release(), which queues such facts until at most `count` are left, in about twice `bytes`.
 * The more are left, the less each costs to commit. A release also queues some of the facts that an
 * earlier writer put off and never stored; with a `count` of 0 it takes them all, and may commit on
 * the way. */
void store_put_later(Store *store, Rules rules, Key key, Fact fact);
bool store_release(Store *store, Rules rules, size_t count, size_t bytes, Error *error);

/* Any of the three that queue a fact. */
typedef void FactTaker(Store *store, Rules rules, Key key, Fact fact);

/* Queues a copy of the history of a rule set: bytes of the engine's, about all its runs. */
void store_put_history(Store *store, Rules rules, Bytes history);

/* The memory that the queue takes: commit early to bound it. A commit takes up to
 * STORE_COMMIT_MEMORY more, and about the size of the queue again. */
size_t store_queued_bytes(const Store *store);

/* Merges the queue into the database and makes it durable, with the job and the frontier of the
 * job's rule set. A NULL `job` keeps both as they were, and NULL `frontier.bytes` the frontier.
 * A contradiction is an error that shows both facts. */
bool store_commit(Store *store, const StoreJob *job, Bytes frontier, Error *error);

/* Changes a key and its fact into those of an equal game, or leaves them. The new key must last
 * until the next call. To stop, it fills `error` and returns false. */
typedef bool FactMapper(void *context, Key *key, Fact *fact, Error *error);

/* Adds what `map` makes of each fact and claim, unless that has been done for this `version`, which
 * is not 0. The old keys stay. After a stop or a kill, the next call goes on from about there. */
bool store_rekey(Store *store, Rules rules, uint32_t version, FactMapper *map, void *context,
                 Error *error);

/* ---- The database as a whole ---- */

/* Takes no time, and so does not count the facts that are put off. */
bool store_summary(Store *store, StoreSummary *summary, Error *error);

/* Makes the counts in a summary exact, by looking up each fact that is put off. */
bool store_count_put_off(Store *store, StoreSummary *summary, Error *error);

/* Reads every page and record. The error counts the damaged records and describes the first. */
bool store_check(Store *store, Error *error);

/* Copies the latest commit to `path`, which must not hold a database, and checks what it copies.
 * The copy appears whole or not at all; until then it is `path` + ".partial". */
bool store_snapshot(Store *store, const char *path, Error *error);

#endif
