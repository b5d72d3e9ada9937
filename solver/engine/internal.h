/* The inside of a Engine, which engine.c, prove.c and resume.c share. */
#ifndef SPROUTS_ENGINE_INTERNAL_H
#define SPROUTS_ENGINE_INTERNAL_H

#include "cluster/master/master.h"
#include "engine/pins.h"

struct Engine {
    EngineSetup setup;
    MemoryPlan plan;
    Weights *weights;
    Handshake team;
    Master *master; /* NULL without workers */
    Search *search;
    CommitQueue commits;
    Pins pins;
    char step[100];
    ProofNumbers proof;    /* of the step, without workers */
    size_t children, open; /* likewise */
    double began, ticked;
    Preload preload;
    double load_at; /* when its next turn is due */
    bool resumed;   /* the preload has begun */
    bool loading;   /* and the search waits for it */
    bool searched;  /* so the frontier is worth saving */
    bool store_failed;
    bool failed;
    Error failure; /* the first one, which ends all work */
};

/* Does what is due while the cluster works: commits, the rest of the preload, the caller's
 * tick, and the check for a signal or the time limit. False once the cluster has failed or must
 * stop. */
bool run_poll(Engine *engine);

/* The same, and what the master owes the workers, for a caller that does not give it its turns. */
bool run_keep_up(Engine *engine);

/* Keeps `failure` unless there is an earlier one. Returns false. */
bool run_fail(Engine *engine, const Error *failure);

/* Takes a fact that no search has found just now into the tables of all hosts. */
bool run_spread(Engine *engine, Key key, Fact fact);

/* The first time, loads the frontier from the database, and facts for some seconds at most. */
bool run_resume(Engine *engine);

/* Gives what is left of the preload a turn, if one is due and the store is idle. */
bool run_load_more(Engine *engine);

#endif
