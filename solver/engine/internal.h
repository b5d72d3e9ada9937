/* The inside of an Engine, which the files of this folder share. */
#ifndef SPROUTS_ENGINE_INTERNAL_H
#define SPROUTS_ENGINE_INTERNAL_H

#include "engine/backend.h"
#include "engine/pins.h"

struct Engine {
    EngineSetup setup;
    Weights *weights;
    Backend *backend;
    Search *search; /* the back end's */
    CommitQueue commits;
    Pins pins;
    const EngineTarget *target;
    char step[100];
    double began;
    double stopped_at;   /* when a batch was stopped, if no target has had a turn since; else 0 */
    uint64_t book_facts; /* taken into the tables */
    Preload preload;
    double load_at;     /* when the preload's next turn is due */
    bool preload_begun; /* it goes on beside the search */
    bool loading;       /* the search has not begun, and waits for it */
    bool searched;      /* so the frontier is worth saving */
    bool store_failed;
    Error failure; /* ends the call under way, unless its status is STATUS_OK */
};

static inline bool engine_failed(const Engine *engine) {
    return engine->failure.status != STATUS_OK;
}

static inline uint64_t engine_expansions(const Engine *engine) {
    return search_expansions(engine->search) + engine->backend->worker_expansions;
}

/* Keeps the first failure, unless the engine can go on after that one. Returns false. */
bool engine_fail(Engine *engine, const Error *failure);

static inline bool tables_preloading(const Engine *engine) {
    return engine->preload_begun && engine->setup.store && engine->preload.stage != PRELOAD_DONE;
}

/* ---- tables.c: facts on their way from the database to the tables ---- */

/* Takes a fact that no search has just found into the tables of all hosts. */
bool tables_add(Engine *engine, Key key, Fact fact);

/* What the database and the book have on a key. */
Fact tables_stored_fact(Engine *engine, Key key);

/* BackendSetup's `fetch`. */
void tables_fetch(void *context, const Key *keys, size_t count);

/* The first time, loads the book and the frontier, and begins the preload. */
bool tables_begin_preload(Engine *engine);

/* Gives the rest of the preload a turn, if one is due and the store is idle. */
bool tables_continue_preload(Engine *engine);

/* ---- prove.c ---- */

/* engine_known() for a target. */
bool engine_look_up(Engine *engine, EngineTarget *target, Error *error);

/* ---- control.c ---- */

/* Does what is due while the engine works: commits, the preload and the caller's poll. False once
 * the call under way must end. */
bool engine_poll(Engine *engine);

/* The same, and serves the workers, outside the back end's prove(). */
bool engine_serve(Engine *engine);

/* Waits until no commit is using the store. False if there is none, or it has failed. */
bool engine_await_store(Engine *engine);

/* Every call that may search ends with this, which gives its failure to the caller. */
bool engine_end_call(Engine *engine, Error *error);

#endif
