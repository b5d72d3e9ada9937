/* What an engine loads for its first search: the history, the frontier, the book, and as many
 * stored facts and claims as fit its table.
 *
 * A large database takes seconds to load, which a short solve should not pay. So the search first
 * has a trial, in which it looks up each land that it expands. If that does not do, the load gets a
 * head start, since a search would prove again much that is about to be loaded. What is left after
 * that is loaded beside the search. */
#include <stdlib.h>

#include "base/clock.h"
#include "engine/internal.h"
#include "game/pendant/lemmas.h"

enum {
    FACTS_A_TURN = 4096,
    TURNS_BEFORE_TRIAL = 16,
    /* The trial takes a small part of the time that the load would. */
    FACTS_A_TRIAL_EXPANSION = 50,
    TRIAL_EXPANSIONS_MAX = 30000,
    /* So many load within the head start. The order of their keys is the best for the shadows, as
     * it brings the lands with the most untouched spots last. */
    IN_ORDER_MAX = 8000000,
};

#define HEAD_START_SECONDS 10.0

static bool take_stored(void *context, Key key, Fact fact, Error *error) {
    Engine *engine = context;
    const Loader *loader = &engine->loader;
    if (loader->answerer)
        answerer_rekey(loader->answerer, &key, &fact);
    engine_share(engine, key, fact, loader->preload.claims);
    if (loader->preload.claims) {
        search_add_claim(engine->search, key, fact);
        return true;
    }
    /* The journal's facts come the newest first, which would spoil the shadows. */
    return loader->preload.stage == PRELOAD_JOURNAL
               ? search_restore_fact(engine->search, key, fact, error)
               : search_add_fact(engine->search, key, fact, error);
}

static void begin_preload(Engine *engine, bool claims, uint64_t limit) {
    engine->loader.preload = (Preload){.rules = engine->setup.rules,
                                       .claims = claims,
                                       .limit = limit,
                                       .in_order = IN_ORDER_MAX,
                                       .visit = take_stored,
                                       .context = engine};
}

/* The store must be idle. */
static bool take_turn(Engine *engine) {
    Loader *loader = &engine->loader;
    Preload *preload = &loader->preload;
    Error error;
    if (!store_preload_some(engine->setup.store, preload, FACTS_A_TURN, &error))
        return engine_fail(engine, &error);
    loader->has_all |= !preload->claims && preload->whole && preload->stage >= PRELOAD_JOURNAL;
    if (preload->stage == PRELOAD_DONE && !preload->claims && loader->has_claims)
        begin_preload(engine, true, search_fact_capacity(engine->search) / 4);
    else if (preload->stage == PRELOAD_DONE)
        loader->phase = LOAD_DONE;
    return true;
}

bool load_continue(Engine *engine) {
    Loader *loader = &engine->loader;
    if (!load_is_under_way(engine) || !engine_idle_store(engine) || engine->backend->congested)
        return true;
    double start = clock_now();
    if (start >= loader->due) {
        if (!take_turn(engine))
            return false;
        /* Beside the search, it has half of the time. */
        double end = clock_now();
        loader->due = loader->phase == LOAD_BESIDE ? end + (end - start) : 0;
    }
    engine->backend->wake_at = loader->due;
    return true;
}

/* For a visitor: polls now and then, and passes a stop on. */
static bool keep_going(Engine *engine, Error *error) {
    if (++engine->loader.visited % FACTS_A_TURN || engine_serve(engine))
        return true;
    *error = engine->failure;
    return false;
}

static bool take_book_fact(void *context, Key key, Fact fact, Error *error) {
    (void)tables_add(context, key, fact); /* a failure shows at the next poll */
    return keep_going(context, error);
}

static bool rekey_fact(void *context, Key *key, Fact *fact, Error *error) {
    answerer_rekey(((Engine *)context)->loader.answerer, key, fact);
    return keep_going(context, error);
}

/* Facts that were stored under keys with other simplifications, or none, get the search's keys:
 * once and for all in a database that may be written, and else as they are loaded. */
static bool update_keys(Engine *engine, const StoreSummary *summary, Error *error) {
    const EngineSetup *setup = &engine->setup;
    Loader *loader = &engine->loader;
    if (summary->rekeyed[setup->rules] == PENDANT_VERSION)
        return true;
    if (!loader->answerer)
        loader->answerer = answerer_create(setup->rules);
    if (!setup->record)
        return true;
    engine->store_in_use = true;
    bool ok = store_rekey(setup->store, setup->rules, PENDANT_VERSION, rekey_fact, engine, error);
    engine->store_in_use = false;
    answerer_destroy(loader->answerer);
    loader->answerer = NULL;
    return ok;
}

static bool load_history_and_frontier(Engine *engine, Error *error) {
    const EngineSetup *setup = &engine->setup;
    uint8_t *bytes;
    size_t size;
    if (!store_frontier(setup->store, setup->rules, &bytes, &size, error))
        return false;
    if (size)
        search_load_frontier(engine->search, bytes, size);
    free(bytes);
    if (!store_history(setup->store, setup->rules, &bytes, &size, error))
        return false;
    history_decode(engine->history, (Bytes){bytes, size});
    engine->earlier = engine->history->totals;
    free(bytes);
    return true;
}

static bool begin_with_store(Engine *engine, Error *error) {
    const EngineSetup *setup = &engine->setup;
    Loader *loader = &engine->loader;
    StoreSummary summary;
    if (!store_summary(setup->store, &summary, error) || !update_keys(engine, &summary, error) ||
        !load_history_and_frontier(engine, error))
        return false;
    loader->resumes = summary.job.state != JOB_NONE && summary.job.state != JOB_FINISHED &&
                      summary.job.rules == setup->rules && engine->commits.commit.began == 0;
    loader->stored = summary.facts[setup->rules];
    loader->has_claims = summary.imported && setup->rules == RULES_NORMAL;
    uint64_t fitting = search_fact_capacity(engine->search) / 2;
    begin_preload(engine, false,
                  setup->preload && setup->preload < fitting ? setup->preload : fitting);
    /* Without its claims, a search would not follow their proof. */
    uint64_t trial = loader->has_claims ? 0 : loader->stored / FACTS_A_TRIAL_EXPANSION;
    loader->trial = trial < TRIAL_EXPANSIONS_MAX ? trial : TRIAL_EXPANSIONS_MAX;
    loader->phase = LOAD_TRIAL;
    for (int turn = 0; turn < TURNS_BEFORE_TRIAL && loader->phase == LOAD_TRIAL;) {
        if (!take_turn(engine))
            break;
        turn++;
    }
    return true;
}

static void give_head_start(Engine *engine) {
    Loader *loader = &engine->loader;
    loader->phase = LOAD_HEAD_START;
    for (double end = clock_now() + HEAD_START_SECONDS; loader->phase == LOAD_HEAD_START;) {
        bool going = clock_now() < end && engine_await_store(engine) && engine_serve(engine);
        if (!going && loader->phase != LOAD_DONE)
            loader->phase = LOAD_BESIDE;
    }
}

bool load_begin(Engine *engine) {
    const EngineSetup *setup = &engine->setup;
    Loader *loader = &engine->loader;
    if (loader->phase != LOAD_NOT_BEGUN)
        return true;
    Error error;
    if (setup->book &&
        !(book_load(setup->book, &error) && book_each(setup->book, take_book_fact, engine, &error)))
        return engine_fail(engine, &error);
    if (!setup->store)
        loader->phase = LOAD_DONE;
    else if (engine_await_store(engine) && !begin_with_store(engine, &error))
        return engine_fail(engine, &error);
    if (loader->phase == LOAD_TRIAL && !loader->trial)
        give_head_start(engine);
    return !engine_failed(engine);
}

static void collect_keys(void *context, const Child *child) {
    for (size_t i = 0; i < child->count; i++)
        wire_put_key(context, child->keys[i]);
}

/* A stored child may settle the couple, and yet be the last that the search would try. */
static void fetch_children(Engine *engine, Couple couple) {
    Buffer packed = {0};
    Error error;
    if (!search_children(engine->search, couple, collect_keys, &packed, &error))
        engine_fail(engine, &error);
    for (Bytes left = buffer_bytes(&packed); left.size;) {
        Key key = wire_get_key(&left);
        (void)tables_add(engine, key, tables_fetch_one(engine, key));
    }
    free(packed.bytes);
}

uint64_t load_before_search(Engine *engine, Couple couple) {
    const Loader *loader = &engine->loader;
    if (loader->phase != LOAD_TRIAL)
        return UINT64_MAX;
    uint64_t spent = engine_expansions(engine);
    if (engine->view.names.size && spent < engine->view.record.expansions)
        spent = engine->view.record.expansions; /* earlier runs have shown it to be hard */
    if (spent >= loader->trial) {
        give_head_start(engine);
        return UINT64_MAX;
    }
    /* Workers look nothing up, so their master does as it splits the couple. */
    if (!engine->backend->share)
        fetch_children(engine, couple);
    return loader->trial - spent;
}
