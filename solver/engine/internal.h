/* The inside of an Engine, which the files of this folder share. */
#ifndef SPROUTS_ENGINE_INTERNAL_H
#define SPROUTS_ENGINE_INTERNAL_H

#include "engine/backend.h"
#include "engine/pins.h"

typedef enum { LOAD_NOT_BEGUN, LOAD_TRIAL, LOAD_HEAD_START, LOAD_BESIDE, LOAD_DONE } LoadPhase;

/* See load.c. */
typedef struct {
    LoadPhase phase;
    Preload preload;
    Answerer *answerer; /* if the stored keys must be mapped to the search's */
    uint64_t stored;    /* the facts that the database had at first */
    uint64_t trial;     /* in expansions */
    uint64_t visited;
    double due;   /* of the next turn */
    bool has_all; /* the stored facts have all been loaded */
    bool has_claims;
    bool resumes; /* the last job, or a target of this one, was left unfinished */
} Loader;

struct Engine {
    EngineSetup setup;
    Weights *weights;
    Backend *backend;
    Search *search; /* the back end's */
    CommitQueue commits;
    Pins pins;
    Loader loader;
    History *history;
    Totals earlier;   /* before this engine */
    TargetView view;  /* of the target in hand; it has no names if there is none */
    Buffer encoded;   /* the history, as engine_history() gave it last */
    uint64_t counted; /* the expansions that the history has */
    uint64_t survey_expansions, false_claims;
    const EngineTarget *target;
    char step[100];
    double began;
    double stopped_at; /* when a batch was stopped, if no target has had a turn since; else 0 */
    bool searched;     /* so the frontier and the history are worth saving */
    bool store_in_use; /* by a call that polls */
    bool store_wanted; /* for a look-up, since the last commit began */
    bool store_failed;
    bool surveying; /* so the view and the count of expansions are not to be read */
    Error failure;  /* ends the call under way, unless its status is STATUS_OK */
};

static inline bool engine_failed(const Engine *engine) {
    return engine->failure.status != STATUS_OK;
}

static inline uint64_t engine_expansions(const Engine *engine) {
    return search_expansions(engine->search) - engine->survey_expansions +
           engine->backend->worker_expansions;
}

static inline void engine_share(Engine *engine, Key key, Fact fact, bool claim) {
    if (engine->backend->share)
        engine->backend->share(engine->backend, key, fact, claim);
}

/* ---- control.c ---- */

/* Keeps the first failure, unless the engine can go on after that one. Returns false. */
bool engine_fail(Engine *engine, const Error *failure);

/* Does what is due while the engine works: commits, the load and the caller's poll. False once the
 * call under way must end. */
bool engine_poll(Engine *engine);

/* The same, and serves the workers, outside the back end's prove(). */
bool engine_serve(Engine *engine);

/* Waits until no commit is using the store. False if there is none, or it has failed. */
bool engine_await_store(Engine *engine);

/* Adds the latest expansions to the record of the target in hand. */
void engine_count_work(Engine *engine);

/* Every call that may search ends with this, which gives its failure to the caller. */
bool engine_end_call(Engine *engine, Error *error);

/* ---- tables.c ---- */

/* Takes a fact that no search has just found into the tables of all hosts. */
bool tables_add(Engine *engine, Key key, Fact fact);

/* What the database and the book have on a key. */
Fact tables_stored_fact(Engine *engine, Key key);

/* The `fetch` of BackendSetup, and that of SearchSetup. */
void tables_fetch(void *context, const Key *keys, size_t count);
Fact tables_fetch_one(void *context, Key key);

/* ---- load.c ---- */

/* The first time, loads what any search needs. */
bool load_begin(Engine *engine);

/* Loads what is due before a couple is searched. Returns the expansions until the next call. */
uint64_t load_before_search(Engine *engine, Couple couple);

/* Gives the load a turn, if it is under way, one is due and the store is idle. */
bool load_continue(Engine *engine);

static inline bool load_is_under_way(const Engine *engine) {
    return engine->loader.phase == LOAD_HEAD_START || engine->loader.phase == LOAD_BESIDE;
}

/* ---- prove.c and survey.c ---- */

/* engine_known() for a target. */
bool engine_look_up(Engine *engine, EngineTarget *target, Error *error);

/* Puts the top of the open proof of the step's couple into the view. */
void survey_proof(Engine *engine, Couple couple);

#endif
