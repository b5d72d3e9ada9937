/* Proves couples and targets on rank 0, with the launcher's other ranks as workers, or in this
 * process if it has none. A process makes at most one Engine. See docs/cluster.md. */
#ifndef SPROUTS_ENGINE_ENGINE_H
#define SPROUTS_ENGINE_ENGINE_H

#include "search/search.h"
#include "store/store.h"

/* What a run has done so far. Its pointers are valid until the cluster's next call. */
typedef struct {
    const char *step; /* such as "29 spots" */
    unsigned workers, busy, hosts;
    uint64_t expansions;
    const uint64_t *expansions_by_worker;
    uint64_t jobs, bytes;  /* handed out; sent and received by the master */
    uint64_t facts;        /* kept by this run */
    double idle_seconds;   /* summed over the workers */
    double work_seconds;   /* of CPU time, in which the master read mail and dealt jobs */
    double wait_seconds;   /* of CPU time, in which it slept, woke and found none */
    double commit_seconds; /* of CPU time */
    double commit_age;     /* seconds since the last commit, or since the start */
    size_t children, open; /* of the step's couple, when it was first expanded and now */
    bool lost;             /* whether a rank has gone silent */
    ProofNumbers proof;    /* its numbers; 0 and 0 where not yet known */
} EngineReport;

typedef struct {
    Rules rules;
    size_t memory;       /* for each rank; 0 for a share of its host's */
    Bytes weights;       /* the contents of a weights file; empty for the built-in ones */
    Store *store;        /* gives known facts; may be NULL */
    bool record;         /* whether new facts are committed to `store` */
    const char *targets; /* recorded with them, for `status` */
    uint64_t keep_cost;  /* "not k" facts of fewer expansions are dropped; 0 for the default */
    uint64_t budget;     /* the expansions after which engine_solve() gives up; 0 for never */
    uint64_t preload;    /* the most facts to load from `store`; 0 for all that fit */
    double time_limit;   /* in seconds from now; 0 for none */
    double link_timeout; /* seconds of silence after which a rank is lost; 0 for the default */
    /* Called, if set, a few times a second while the cluster works. It may call engine_report()
     * and engine_idle_store(). */
    void (*tick)(void *context);
    void *context;
} EngineSetup;

typedef struct Engine Engine;

/* Whether the memory and the weights will do, for a run with workers or without. */
bool engine_check(const EngineSetup *setup, bool workers, Error *error);

/* Returns NULL on failure. From here on SIGUSR1, SIGINT and SIGTERM stop the cluster's work. */
Engine *engine_create(const EngineSetup *setup, Error *error);

/* Dismisses the workers. What engine_finish() has not committed is dropped. Accepts NULL. */
void engine_destroy(Engine *engine);

/* These work until they have the result. A signal, the time limit or the budget is an error with
 * STATUS_STOPPED. `answer` is set to what is known even then; `fact` is all that is known of the
 * couple's key, and decides the couple. */
bool engine_solve(Engine *engine, const Position *target, bool nimber, Answer *answer,
                  Error *error);
bool engine_prove(Engine *engine, Couple couple, Fact *fact, Error *error);

/* Gathers the workers' last facts and commits, marking the job finished or stopped. */
bool engine_finish(Engine *engine, JobState state, Error *error);

/* Rank 0's search, whose table has the facts that the workers have kept. The caller may use it
 * between the cluster's calls. */
Search *engine_search(Engine *engine);

EngineReport engine_report(Engine *engine);

/* The setup's store, or NULL while a commit on another thread is using it. A caller that does not
 * record may always use its store between the cluster's calls. */
Store *engine_idle_store(Engine *engine);

#endif
