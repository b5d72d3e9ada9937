/* What a run takes from its database, before it searches and while it does. */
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

/* The journal's facts come the newest first, which would spoil the shadows. */
static bool preload_fact(void *context, Key key, Fact fact, Error *error) {
    Engine *engine = context;
    bool ok = engine->preload.stage == PRELOAD_JOURNAL
                  ? search_restore_fact(engine->search, key, fact, error)
                  : search_add_fact(engine->search, key, fact, error);
    if (ok && engine->master)
        master_share(engine->master, key, fact);
    return ok;
}

static bool has_all_facts(const Engine *engine) {
    return engine->preload.whole && engine->preload.stage >= PRELOAD_JOURNAL;
}

/* A fact that was not preloaded is looked up when the tree comes to it, unless that would mean
 * waiting for a commit. */
static void recall(void *context, const Key *keys, size_t count) {
    Engine *engine = context;
    Store *store = engine_idle_store(engine);
    if (!store || engine->failed || has_all_facts(engine))
        return;
    Error error;
    Fact *facts = alloc_zeroed(count, sizeof *facts);
    if (!store_get_many(store, engine->setup.rules, keys, count, facts, &error))
        run_fail(engine, &error);
    for (size_t i = 0; i < count && !engine->failed; i++)
        (void)run_spread(engine, keys[i], facts[i]);
    free(facts);
}

static bool load_frontier(Engine *engine, Error *error) {
    uint8_t *bytes;
    size_t size;
    if (!store_frontier(engine->setup.store, engine->setup.rules, &bytes, &size, error))
        return false;
    if (size)
        search_load_frontier(engine->search, bytes, size);
    if (size && engine->master)
        master_share_frontier(engine->master);
    free(bytes);
    return true;
}

bool run_load_more(Engine *engine) {
    Store *store = engine_idle_store(engine);
    if (!engine->resumed || engine->preload.stage == PRELOAD_DONE || !store ||
        (engine->master && master_is_behind(engine->master)))
        return true;
    double start = clock_now();
    if (start >= engine->load_at) {
        Error error;
        if (!store_preload_some(store, &engine->preload, FACTS_A_TURN, &error))
            return run_fail(engine, &error);
        /* Once the search has begun, it has half of the time. */
        double end = clock_now();
        engine->load_at = engine->loading ? 0 : end + (end - start);
    }
    if (engine->master)
        master_wake_at(engine->master, engine->load_at);
    return true;
}

static uint64_t preload_limit(const Engine *engine) {
    uint64_t fitting = search_fact_capacity(engine->search) / 2;
    uint64_t asked = engine->setup.preload;
    return asked && asked < fitting ? asked : fitting;
}

static bool await_store(Engine *engine) {
    Error error;
    return commit_queue_wait(&engine->commits, &error) || run_fail(engine, &error);
}

bool run_resume(Engine *engine) {
    if (engine->resumed || !engine->setup.store)
        return true;
    Error error;
    if (!await_store(engine))
        return false;
    if (!load_frontier(engine, &error))
        return run_fail(engine, &error);
    if (engine->master)
        master_watch_splits(engine->master, recall, engine);
    engine->preload = (Preload){.rules = engine->setup.rules,
                                .limit = preload_limit(engine),
                                .in_order = IN_ORDER_MAX,
                                .visit = preload_fact,
                                .context = engine};
    engine->resumed = engine->loading = true;
    for (double end = clock_now() + HEAD_START_SECONDS;
         engine->preload.stage != PRELOAD_DONE && clock_now() < end;) {
        if (!await_store(engine) || !run_keep_up(engine))
            break;
    }
    engine->loading = false;
    return !engine->failed;
}
