/* The engine proves targets and keeps what it learns in a database. It searches in this process,
 * or on the workers of a back end (backend.h). It prints nothing, catches no signal and has no
 * global state: a process may have any number, each used by one thread at a time.
 *
 * A call that searches ends early if the setup's poll says so, or if a position is too large
 * (`error->too_large`); the engine stays usable. After any other error, every call fails again. */
#ifndef SPROUTS_ENGINE_ENGINE_H
#define SPROUTS_ENGINE_ENGINE_H

#include "book/book.h"
#include "engine/history.h"
#include "search/search.h"

typedef struct Engine Engine;
typedef struct Backend Backend;

enum { ENGINE_MEMORY_MIN = 32 << 20 };

/* What it points to must outlive the engine. Zero is the default of every field. */
typedef struct {
    Rules rules;
    size_t memory; /* for each process; 0 for a share of its host's */
    Bytes weights; /* the contents of a weights file; empty for the built-in ones */
    Store *store;  /* gives known facts; may be NULL */
    Book *book;    /* likewise, loaded when first needed; its facts are not copied to `store` */
    bool record;   /* whether new facts are committed to `store`, every few seconds */
    const char *targets; /* recorded with the facts, for `status` */
    uint64_t keep_cost;  /* "not k" facts of fewer expansions are not stored */
    uint64_t preload;    /* the most facts to load from `store`; 0 for all that fit */
    /* Called, if set, about every millisecond of work. To stop the call under way, it keeps filling
     * `error` and returning false. It may call engine_report(), engine_target() and
     * engine_history(). */
    bool (*poll)(void *context, Error *error);
    /* Called, if set, when an imported claim is proved false. The search goes on without it. */
    void (*false_claim)(void *context, Key key, Fact claim, Fact fact);
    void *context;
} EngineSetup;

/* Takes over `backend`, even if it fails; NULL means this process. Returns NULL on failure. It
 * reads no fact until one is needed. */
Engine *engine_create(const EngineSetup *setup, Backend *backend, Error *error);

/* Drops what is not committed, and leaves the store open. Accepts NULL. */
void engine_destroy(Engine *engine);

/* ---- Answers ---- */

/* What the database, the book and the searches so far say of a position. It does not search. */
bool engine_known(Engine *engine, const Position *position, Answer *answer, Error *error);

/* A question, and the work on it so far. */
typedef struct {
    const Position *position;
    bool nimber; /* the nimber is wanted, and not only the outcome */
    /* Zeroed at first, and kept up to date by the engine, even after an error: */
    bool solved;
    Answer answer;
    uint64_t expansions;
    double seconds;
} EngineTarget;

#define ENGINE_NO_BUDGET UINT64_MAX

/* Works until the target is solved or `budget` more expansions are spent, which is no error. A
 * later call goes on from there. A budget of 0 gives all that can be had without an expansion,
 * which is more than engine_known(): it loads the database's journal too. */
bool engine_solve(Engine *engine, EngineTarget *target, uint64_t budget, Error *error);

typedef struct {
    EngineTarget *targets;
    size_t count;
    uint64_t budget; /* for each target in all, or ENGINE_NO_BUDGET */
    /* Go round the open targets with growing budgets, so that a stop finds the easy ones solved.
     * Otherwise each is finished before the next. Either way, the fewest lives come first. */
    bool rounds;
    /* Called, if set, after each turn of a target; `last` is true once for every target. */
    void (*after_turn)(void *context, size_t index, bool last);
    void *context;
} EngineBatch;

/* After an error, the remaining targets get what is known without a search. One that is too large
 * does not keep the others from being solved. */
bool engine_solve_all(Engine *engine, const EngineBatch *batch, Error *error);

/* The same as engine_solve() for a couple. `fact` is all that is known of its key, even after an
 * error. */
bool engine_prove(Engine *engine, Couple couple, uint64_t budget, Fact *fact, Error *error);

/* Commits all that was learned, and marks the job finished or stopped. Does nothing unless the
 * setup says to record. The engine stays usable, and until its next call the caller may use the
 * store. */
bool engine_commit(Engine *engine, JobState state, Error *error);

/* ---- Looking inside ---- */

/* This process's search, whose table has the workers' facts too. The caller may use it between the
 * engine's calls. */
Search *engine_search(Engine *engine);

/* The setup's store, or NULL while a commit is using it or after it has failed. */
Store *engine_idle_store(Engine *engine);

/* The history as it would be stored now, valid until the next call; empty before any search. */
Bytes engine_history(Engine *engine);

/* The target in hand, or NULL. */
const EngineTarget *engine_target(const Engine *engine);

/* What the engine has done so far. The pointers are valid until its next call. */
typedef struct {
    const char *step; /* such as "29 spots" */
    size_t children,
        solved_children; /* of the step's couple, as in Growth; 0 where not yet known */
    ProofNumbers proof;  /* its numbers; 0 and 0 where not yet known */
    uint64_t expansions;
    uint64_t facts; /* kept */
    uint64_t false_claims;
    /* Set by the first search: */
    bool resumes;           /* it goes on with work that an earlier run left unfinished */
    uint64_t stored;        /* the facts that the database had */
    Totals earlier, totals; /* of the runs on it, without and with this one */
    double commit_seconds;  /* of CPU time */
    double commit_age;      /* seconds since the last commit, or since the start */
    /* With workers: */
    unsigned workers, busy, hosts;
    const uint64_t *expansions_by_worker;
    uint64_t jobs, bytes; /* handed out; sent and received by the master */
    double idle_seconds;  /* summed over the workers */
    double work_seconds;  /* of CPU time, in which the master read messages and scheduled jobs */
    double wait_seconds;  /* of CPU time, in which it slept, woke and found nothing to do */
    bool lost;            /* whether a rank has gone silent */
} EngineReport;

EngineReport engine_report(Engine *engine);

#endif
