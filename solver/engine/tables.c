/* Facts on their way from the database and the book to the search's tables. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "engine/internal.h"

enum {
    FACTS_A_TURN = 4096,
    /* So many load within the head start. The order of their keys is the best for the shadows, as
     * it brings the lands with the most untouched spots last. */
    IN_ORDER_MAX = 8000000,
};

/* A search that began at once would prove again much that is about to be loaded. */
#define HEAD_START_SECONDS 10.0

static bool add_fact(void *context, Key key, Fact fact, Error *error) {
    Engine *engine = context;
    if (!search_add_fact(engine->search, key, fact, error))
        return false;
    if (engine->backend->share)
        engine->backend->share(engine->backend, key, fact);
    return true;
}

bool tables_add(Engine *engine, Key key, Fact fact) {
    Error error;
    return fact_is_empty(fact) || add_fact(engine, key, fact, &error) ||
           engine_fail(engine, &error);
}

static bool fail_store(Engine *engine, const Error *error) {
    engine->store_failed = true;
    return engine_fail(engine, error);
}

static bool load_book(Engine *engine) {
    Error error;
    return book_load(engine->setup.book, &error) || engine_fail(engine, &error);
}

Fact tables_stored_fact(Engine *engine, Key key) {
    const EngineSetup *setup = &engine->setup;
    Fact fact = {0};
    Error error;
    if (engine_await_store(engine) && !store_get(setup->store, setup->rules, key, &fact, &error)) {
        fail_store(engine, &error);
        return (Fact){0};
    }
    if (!setup->book || fact.exact || !load_book(engine))
        return fact;
    Fact book = book_fact_by_moves(setup->book, key);
    /* The table reports a contradiction. */
    if (fact_merge(&fact, book) == FACT_CONTRADICTS && tables_add(engine, key, fact))
        (void)tables_add(engine, key, book);
    return fact;
}

/* It does not wait for a commit: a fact that is missed only costs work. */
void tables_fetch(void *context, const Key *keys, size_t count) {
    Engine *engine = context;
    Store *store = engine_idle_store(engine);
    bool all_loaded = engine->preload.whole && engine->preload.stage >= PRELOAD_JOURNAL;
    if (!store || engine_failed(engine) || all_loaded)
        return;
    Error error;
    Fact *facts = alloc_zeroed(count, sizeof *facts);
    if (!store_get_many(store, engine->setup.rules, keys, count, facts, &error))
        fail_store(engine, &error);
    for (size_t i = 0; i < count && !engine_failed(engine); i++)
        (void)tables_add(engine, keys[i], facts[i]);
    free(facts);
}

/* The journal's facts come the newest first, which would spoil the shadows. */
static bool preload_fact(void *context, Key key, Fact fact, Error *error) {
    Engine *engine = context;
    if (engine->preload.stage != PRELOAD_JOURNAL)
        return add_fact(engine, key, fact, error);
    if (engine->backend->share)
        engine->backend->share(engine->backend, key, fact);
    return search_restore_fact(engine->search, key, fact, error);
}

static bool add_book_fact(void *context, Key key, Fact fact, Error *error) {
    Engine *engine = context;
    if (++engine->book_facts % FACTS_A_TURN || engine_serve(engine))
        return add_fact(engine, key, fact, error);
    *error = engine->failure;
    return false;
}

static bool load_frontier(Engine *engine, Error *error) {
    uint8_t *bytes;
    size_t size;
    if (!store_frontier(engine->setup.store, engine->setup.rules, &bytes, &size, error))
        return false;
    if (size)
        search_load_frontier(engine->search, bytes, size);
    free(bytes);
    return true;
}

bool tables_continue_preload(Engine *engine) {
    Store *store = engine_idle_store(engine);
    if (!tables_preloading(engine) || !store || engine->backend->congested)
        return true;
    double start = clock_now();
    if (start >= engine->load_at) {
        Error error;
        if (!store_preload_some(store, &engine->preload, FACTS_A_TURN, &error))
            return engine_fail(engine, &error);
        /* Once the search has begun, it has half of the time. */
        double end = clock_now();
        engine->load_at = engine->loading ? 0 : end + (end - start);
    }
    engine->backend->wake_at = engine->load_at;
    return true;
}

static uint64_t preload_limit(const Engine *engine) {
    uint64_t fitting = search_fact_capacity(engine->search) / 2;
    uint64_t asked = engine->setup.preload;
    return asked && asked < fitting ? asked : fitting;
}

bool tables_begin_preload(Engine *engine) {
    if (engine->preload_begun)
        return true;
    const EngineSetup *setup = &engine->setup;
    Error error;
    if ((setup->book && !(book_load(setup->book, &error) &&
                          book_each(setup->book, add_book_fact, engine, &error))) ||
        (engine_await_store(engine) && !load_frontier(engine, &error)))
        return engine_fail(engine, &error);
    engine->preload = (Preload){.rules = setup->rules,
                                .limit = preload_limit(engine),
                                .in_order = IN_ORDER_MAX,
                                .visit = preload_fact,
                                .context = engine};
    engine->preload_begun = engine->loading = true;
    for (double end = clock_now() + HEAD_START_SECONDS;
         tables_preloading(engine) && clock_now() < end;) {
        if (!engine_await_store(engine) || !engine_serve(engine))
            break;
    }
    engine->loading = false;
    return !engine_failed(engine);
}
