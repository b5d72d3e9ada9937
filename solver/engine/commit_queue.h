/* The facts that a run keeps, on their way to the database. Commits run on a thread of their own,
 * so that neither a search nor the workers wait for the disk. */
#ifndef SPROUTS_ENGINE_COMMIT_QUEUE_H
#define SPROUTS_ENGINE_COMMIT_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>

#include "engine/memory.h"
#include "engine/wire.h"
#include "search/search.h"
#include "store/store.h"

/* Which facts are worth sending and storing: those of at least these costs. */
typedef struct {
    uint8_t exact, excluded;
    bool journal; /* whether the journal takes the rest */
} KeepThreshold;

static inline bool threshold_keeps(KeepThreshold threshold, Fact fact) {
    return fact.cost >= (fact.exact ? threshold.exact : threshold.excluded);
}

typedef struct {
    Buffer urgent;  /* stored by the next commit */
    Buffer kept;    /* stored by that or, in a large database, by a later one */
    Buffer journal; /* for the journal alone */
} Pending;

typedef enum {
    COMMIT_ROUTINE,     /* in the background */
    COMMIT_SYNCHRONOUS, /* the same, but it has ended on return */
    COMMIT_LAST,        /* in the background, and it leaves nothing for later */
} CommitKind;

typedef struct {
    Store *store; /* NULL to keep nothing */
    Rules rules;
    CommitMemory memory;
    uint8_t keep_cost; /* the least cost of a "not k" fact that is kept, when the load is light */
    bool sheds_load;   /* whether the threshold may rise; a lone search can wait instead */
    double committed;  /* when the last whole commit began; at first, when the run did */
    /* The rest is zeroed at first. */
    uint64_t facts;
    uint64_t facts_at_commit;
    uint8_t shedding;   /* how far the threshold is raised */
    bool overloaded;    /* it would have to be on any disk, so the journal too is given a rest */
    double cpu_seconds; /* of the commits that have ended */
    Pending pending;
    struct Commit {
        CommitKind kind;
        Pending facts;
        const Search *frontier;
        StoreJob job;
        double began, seconds, cpu_seconds;
        double frontier_due;
        bool ok;
        Error error;
        atomic_bool done;
    } commit;
    pthread_t thread;
    bool running, threaded, failed;
} CommitQueue;

/* Waits for a running commit. */
void commit_queue_free(CommitQueue *commits);

/* The threshold rises while facts come faster than the disk and the network should take them. */
KeepThreshold commit_queue_threshold(const CommitQueue *commits);

/* A fact that is to be stored, and one that must be by the next commit, whatever it cost. */
void commit_queue_put(CommitQueue *commits, Key key, Fact fact);
void commit_queue_put_urgent(CommitQueue *commits, Key key, Fact fact);

/* Facts below the threshold, one or packed. They are dropped if too many are waiting. */
void commit_queue_journal(CommitQueue *commits, Key key, Fact fact);
void commit_queue_journal_packed(CommitQueue *commits, Bytes facts);

/* Whether it is time to call commit_queue_commit(). For a `reader` of the store, slow commits leave
 * half of the time free. */
bool commit_queue_due(const CommitQueue *commits, bool reader);

/* Starts a commit, after the one before. It may save the frontier of that search, if there is one,
 * and the last commit does. */
bool commit_queue_commit(CommitQueue *commits, CommitKind kind, const StoreJob *job,
                         const Search *frontier, Error *error);

/* Both fail if any commit has. After the second, and after the first if `running` is then false,
 * the store is free to use. */
bool commit_queue_poll(CommitQueue *commits, Error *error);
bool commit_queue_wait(CommitQueue *commits, Error *error);

/* Sleeps until the running commit ends, or for so long. */
void commit_queue_linger(CommitQueue *commits, double seconds);

#endif
