/* Single facts on their way from the database and the book to the search's tables. */
#include <stdlib.h>

#include "base/alloc.h"
#include "engine/internal.h"

bool tables_add(Engine *engine, Key key, Fact fact) {
    Error error;
    if (fact_is_empty(fact))
        return true;
    if (!search_add_fact(engine->search, key, fact, &error))
        return engine_fail(engine, &error);
    engine_share(engine, key, fact, false);
    return true;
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
    engine->store_wanted = true;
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
    if (!store || engine_failed(engine) || engine->loader.has_all)
        return;
    Error error;
    Fact *facts = alloc_zeroed(count, sizeof *facts);
    if (!store_get_many(store, engine->setup.rules, keys, count, facts, &error))
        fail_store(engine, &error);
    for (size_t i = 0; i < count && !engine_failed(engine); i++)
        (void)tables_add(engine, keys[i], facts[i]);
    free(facts);
}

Fact tables_fetch_one(void *context, Key key) {
    Engine *engine = context;
    Store *store = engine->loader.phase == LOAD_TRIAL ? engine_idle_store(engine) : NULL;
    Fact fact = {0};
    Error error;
    if (!store || store_get(store, engine->setup.rules, key, &fact, &error))
        return fact;
    fail_store(engine, &error);
    return (Fact){0};
}
