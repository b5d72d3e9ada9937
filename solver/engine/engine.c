#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cluster/net/stop.h"
#include "engine/internal.h"

enum { KEEP_COST_DEFAULT = 4 };

#define LINK_TIMEOUT_DEFAULT 60.0
#define TICK_SECONDS 0.1
#define AWAIT_SECONDS 0.002
/* After SIGTERM a launcher kills its ranks within a second or less. */
#define HASTY_DRAIN_SECONDS 0.1
#define DRAIN_SECONDS 10.0

static void learned(void *context, Key key, Fact fact) {
    Engine *engine = context;
    if (!threshold_keeps(commit_queue_floor(&engine->commits), fact)) {
        commit_queue_note(&engine->commits, key, fact);
        return;
    }
    commit_queue_put(&engine->commits, key, fact);
    if (engine->master)
        master_share(engine->master, key, fact);
}

static bool poll(void *context) {
    return run_poll(context);
}

static bool meet_workers(Engine *engine, Error *error) {
    const EngineSetup *setup = &engine->setup;
    /* A caller that does not record has long work of its own between its calls. */
    engine->team.settings = (Settings){.rules = setup->rules,
                                       .memory = setup->memory,
                                       .link_timeout = setup->record ? 2 * setup->link_timeout : 0,
                                       .weights_size = setup->weights.size,
                                       .work = true};
    if (!handshake_join(&engine->team, setup->weights.bytes, error))
        return false;
    engine->plan = engine->team.plan;
    return true;
}

bool engine_check(const EngineSetup *setup, bool workers, Error *error) {
    if (setup->memory && !memory_check(setup->memory, workers, error))
        return false;
    if (!setup->weights.bytes)
        return true;
    Weights *weights = weights_load(setup->weights.bytes, setup->weights.size, error);
    bool ok = weights;
    free(weights);
    return ok;
}

static bool start(Engine *engine, Error *error) {
    const EngineSetup *setup = &engine->setup;
    bool workers = transport_has_peers();
    if (!engine_check(setup, workers, error) || (workers && !meet_workers(engine, error)))
        return false;
    if (!workers)
        engine->plan =
            memory_plan(setup->memory ? setup->memory : memory_default(1, false), ROLE_ALONE);
    if (setup->weights.bytes)
        engine->weights = weights_load(setup->weights.bytes, setup->weights.size, error);
    SearchSetup search = {.rules = setup->rules,
                          .memory = engine->plan.search,
                          .weights = engine->weights,
                          .learned = learned,
                          .poll = poll,
                          .context = engine};
    if (workers)
        host_attach_tables(engine->team.host, &search);
    engine->search = search_create(&search);
    CommitQueue *commits = &engine->commits;
    commits->store = setup->record ? setup->store : NULL;
    commits->rules = setup->rules;
    commits->memory = engine->plan.commit;
    commits->keep_cost = fact_cost(setup->keep_cost ? setup->keep_cost : KEEP_COST_DEFAULT);
    commits->sheds = workers;
    commits->committed = engine->began;
    if (workers)
        engine->master = master_create(&engine->team, engine->search, commits, setup->link_timeout);
    return true;
}

Engine *engine_create(const EngineSetup *setup, Error *error) {
    Engine *engine = alloc_zeroed(1, sizeof *engine);
    engine->setup = *setup;
    if (setup->link_timeout == 0)
        engine->setup.link_timeout = LINK_TIMEOUT_DEFAULT;
    engine->began = engine->ticked = clock_now();
    (void)snprintf(engine->step, sizeof engine->step, "starting");
    stop_catch_signals();
    if (start(engine, error))
        return engine;
    engine_destroy(engine);
    return NULL;
}

void engine_destroy(Engine *engine) {
    if (!engine)
        return;
    if (engine->master)
        master_destroy(engine->master);
    commit_queue_free(&engine->commits);
    if (engine->search)
        search_destroy(engine->search);
    if (engine->team.transport)
        handshake_leave(&engine->team);
    free(engine->weights);
    free(engine);
}

bool run_fail(Engine *engine, const Error *failure) {
    if (!engine->failed ||
        (engine->failure.status == STATUS_STOPPED && failure->status != STATUS_STOPPED))
        engine->failure = *failure;
    engine->failed = true;
    return false;
}

bool run_spread(Engine *engine, Key key, Fact fact) {
    Error error;
    if (fact_is_empty(fact))
        return true;
    if (!search_add_fact(engine->search, key, fact, &error))
        return run_fail(engine, &error);
    if (engine->master)
        master_share(engine->master, key, fact);
    return true;
}

static bool commit(Engine *engine, JobState state, CommitKind kind, Error *error) {
    EngineReport report = engine_report(engine);
    StoreJob job = {.state = state,
                    .rules = engine->setup.rules,
                    .workers = report.workers,
                    .expansions = report.expansions,
                    .seconds = clock_now() - engine->began};
    if (engine->setup.targets)
        (void)snprintf(job.targets, sizeof job.targets, "%s", engine->setup.targets);
    (void)snprintf(job.step, sizeof job.step, "%s", state == JOB_FINISHED ? "" : engine->step);
    /* A finished run leaves the frontier of an earlier one, whose target may still be open. */
    bool frontier = engine->searched && state != JOB_FINISHED;
    if (frontier && engine->master)
        master_advise(engine->master);
    return commit_queue_commit(&engine->commits, kind, &job, frontier ? engine->search : NULL,
                               error);
}

static int signal_anywhere(const Engine *engine) {
    return stop_signal() || !engine->master ? stop_signal() : master_signal(engine->master);
}

bool run_poll(Engine *engine) {
    if (engine->failed)
        return false;
    Error error;
    CommitQueue *commits = &engine->commits;
    if (!commit_queue_poll(commits, &error) ||
        (commit_queue_due(commits) && !commit(engine, JOB_RUNNING, COMMIT_ROUTINE, &error)))
        return run_fail(engine, &error);
    if (!run_load_more(engine))
        return false;
    double now = clock_now();
    if (engine->setup.tick && now - engine->ticked >= TICK_SECONDS) {
        engine->ticked = now;
        engine->setup.tick(engine->setup.context);
    }
    if (signal_anywhere(engine))
        error_set(&error, STATUS_STOPPED, "stopped by a signal");
    else if (engine->setup.time_limit > 0 && now - engine->began >= engine->setup.time_limit)
        error_set(&error, STATUS_STOPPED, "stopped at the time limit");
    else
        return true;
    return run_fail(engine, &error);
}

bool run_keep_up(Engine *engine) {
    Error error;
    if (engine->master && !engine->failed && !master_poll(engine->master, &error))
        return run_fail(engine, &error);
    return run_poll(engine);
}

/* A long commit must not pass for a lost master. */
static bool await_commit(Engine *engine, Error *error) {
    Error ignored;
    while (engine->master && commit_queue_poll(&engine->commits, error) &&
           engine->commits.running && master_poll(engine->master, &ignored))
        clock_sleep(AWAIT_SECONDS);
    return commit_queue_wait(&engine->commits, error);
}

bool engine_finish(Engine *engine, JobState state, Error *error) {
    bool records = engine->commits.store && !engine->store_failed;
    if (engine->master) {
        int number = signal_anywhere(engine);
        bool hasty = number && number != SIGUSR1;
        if (records && hasty && !commit(engine, state, COMMIT_SYNCHRONOUS, error))
            return false;
        Error ignored; /* what has arrived is committed all the same */
        (void)master_drain(engine->master, hasty ? HASTY_DRAIN_SECONDS : DRAIN_SECONDS,
                           records && state != JOB_FINISHED, &ignored);
    }
    return !records || (commit(engine, state, COMMIT_LAST, error) && await_commit(engine, error));
}

Search *engine_search(Engine *engine) {
    return engine->search;
}

EngineReport engine_report(Engine *engine) {
    EngineReport report = {.step = engine->loading ? "loading facts" : engine->step,
                           .hosts = 1,
                           .expansions = search_expansions(engine->search),
                           .facts = engine->commits.facts,
                           .commit_seconds = engine->commits.cpu_seconds,
                           .commit_age = clock_now() - engine->commits.committed,
                           .children = engine->children,
                           .open = engine->open,
                           .proof = engine->proof};
    if (engine->master) {
        master_report(engine->master, &report);
        report.expansions += master_expansions(engine->master);
    }
    return report;
}

Store *engine_idle_store(Engine *engine) {
    bool unfit = engine->commits.running || engine->commits.failed || engine->store_failed;
    return unfit ? NULL : engine->setup.store;
}
