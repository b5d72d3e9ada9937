/* Where an engine's couples are searched. The engine decides what to prove, and owns the database.
 * A back end owns the searches, and proves one couple at a time. There are two: this process
 * (local.c), and the ranks of an MPI job (cluster/master/master.h). */
#ifndef SPROUTS_ENGINE_BACKEND_H
#define SPROUTS_ENGINE_BACKEND_H

#include "engine/commit_queue.h"
#include "engine/engine.h"

/* What the engine gives to a back end. */
typedef struct {
    /* For this process's search; the back end adds the memory and the tables. While the back end
     * waits for workers, it calls `search.poll` itself. */
    SearchSetup search;
    size_t memory;        /* as in EngineSetup */
    CommitQueue *commits; /* takes the facts that are proved elsewhere; the back end sizes it */
    /* Brings the stored facts of keys into the tables. Its context is `search.context`. */
    void (*fetch)(void *context, const Key *keys, size_t count);
} BackendSetup;

struct Backend {
    /* Returns this process's search, which the back end owns, or NULL on failure. */
    Search *(*start)(Backend *backend, const BackendSetup *setup, Error *error);
    void (*destroy)(Backend *backend);

    /* Works on a couple until it is decided, about `budget` expansions are spent or the poll says
     * stop. `fact` is what is then known of its key, even after an error. */
    bool (*prove)(Backend *backend, Couple couple, uint64_t budget, Fact *fact, Error *error);

    /* Fills in what concerns the couple in hand and the workers. */
    void (*report)(const Backend *backend, EngineReport *report);

    /* The rest is for a back end with workers. Without them, it is NULL or 0. */

    /* Passes a fact or a claim from this process's table to the tables of the other hosts. */
    void (*share)(Backend *backend, Key key, Fact fact, bool claim);

    /* Serves the workers while the engine is busy with something other than prove(). */
    bool (*serve)(Backend *backend, Error *error);

    /* Takes back the workers' jobs with their last facts, and with `frontiers` their proof numbers
     * too. They then wait, for however long, until the next call. */
    bool (*pause)(Backend *backend, bool frontiers, Error *error);

    uint64_t worker_expansions;
    bool congested;   /* much of what was shared is still to be sent */
    bool interrupted; /* a signal has stopped a worker */
    bool terminating; /* the launcher will kill this process within a second */
    double wake_at;   /* set by the engine: when it next needs a poll, if soon; else 0 */
};

Backend *local_backend_create(void);

#endif
