/* An engine's life, its commits, and the poll that drives them. */
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "engine/internal.h"

enum { KEEP_COST_DEFAULT = 4 };

#define LINGER_SECONDS 0.002

static void learned(void *context, Key key, Fact fact) {
    Engine *engine = context;
    if (!threshold_keeps(commit_queue_threshold(&engine->commits), fact)) {
        commit_queue_journal(&engine->commits, key, fact);
        return;
    }
    commit_queue_put(&engine->commits, key, fact);
    engine_share(engine, key, fact, false);
}

/* The database drops a claim when it gets the fact that refutes it. */
static void false_claim(void *context, Key key, Fact claim, Fact fact) {
    Engine *engine = context;
    engine->false_claims++;
    commit_queue_put_urgent(&engine->commits, key, fact);
    if (engine->setup.false_claim)
        engine->setup.false_claim(engine->setup.context, key, claim, fact);
}

/* A survey gives up a couple whose expansion is long enough to poll. */
static bool poll(void *context) {
    Engine *engine = context;
    return !engine->surveying && engine_poll(engine);
}

static bool start(Engine *engine, Error *error) {
    const EngineSetup *setup = &engine->setup;
    if (setup->weights.bytes &&
        !(engine->weights = weights_load(setup->weights.bytes, setup->weights.size, error)))
        return false;
    engine->commits.store = setup->record ? setup->store : NULL;
    engine->commits.rules = setup->rules;
    engine->commits.keep_cost = fact_cost(setup->keep_cost ? setup->keep_cost : KEEP_COST_DEFAULT);
    engine->commits.committed = engine->began;
    BackendSetup backend = {.search = {.rules = setup->rules,
                                       .weights = engine->weights,
                                       .learned = learned,
                                       .false_claim = false_claim,
                                       .fetch = setup->store ? tables_fetch_one : NULL,
                                       .poll = poll,
                                       .context = engine},
                            .memory = setup->memory,
                            .commits = &engine->commits,
                            .fetch = tables_fetch};
    engine->search = engine->backend->start(engine->backend, &backend, error);
    return engine->search;
}

Engine *engine_create(const EngineSetup *setup, Backend *backend, Error *error) {
    Engine *engine = alloc_zeroed(1, sizeof *engine);
    engine->setup = *setup;
    engine->backend = backend ? backend : local_backend_create();
    engine->began = clock_now();
    engine->history = alloc_zeroed(1, sizeof *engine->history);
    (void)snprintf(engine->step, sizeof engine->step, "starting");
    if (start(engine, error))
        return engine;
    engine_destroy(engine);
    return NULL;
}

void engine_destroy(Engine *engine) {
    if (!engine)
        return;
    Error ignored;
    (void)commit_queue_wait(&engine->commits, &ignored); /* it reads the search's frontier */
    engine->backend->destroy(engine->backend);
    commit_queue_free(&engine->commits);
    pins_free(&engine->pins);
    answerer_destroy(engine->loader.answerer);
    history_free(engine->history);
    view_free(&engine->view);
    free(engine->history);
    free(engine->encoded.bytes);
    free(engine->weights);
    free(engine);
}

static bool is_lasting(const Error *failure) {
    return failure->status != STATUS_OK && failure->status != STATUS_STOPPED && !failure->too_large;
}

bool engine_fail(Engine *engine, const Error *failure) {
    if (!engine_failed(engine) || (!is_lasting(&engine->failure) && is_lasting(failure)))
        engine->failure = *failure;
    return false;
}

/* A long commit must neither pass for a lost master nor starve the caller's poll. */
static bool await_commit(Engine *engine, Error *error) {
    Backend *backend = engine->backend;
    while (commit_queue_poll(&engine->commits, error) && engine->commits.running) {
        Error ignored; /* the commit must end first, and both will give it again */
        commit_queue_linger(&engine->commits, LINGER_SECONDS);
        if (backend->serve)
            (void)backend->serve(backend, &ignored);
        if (engine->setup.poll && !engine->surveying)
            (void)engine->setup.poll(engine->setup.context, &ignored);
    }
    return commit_queue_wait(&engine->commits, error);
}

bool engine_await_store(Engine *engine) {
    Error error;
    return engine->setup.store && !engine->store_failed &&
           (await_commit(engine, &error) || engine_fail(engine, &error));
}

void engine_count_work(Engine *engine) {
    uint64_t more = engine_expansions(engine) - engine->counted;
    engine->counted += more;
    engine->view.record.expansions += more;
    engine->view.record.step_expansions += more;
}

static Totals totals_of(const Engine *engine) {
    Totals totals = engine->earlier;
    totals.runs += engine->searched;
    totals.expansions += engine_expansions(engine);
    totals.seconds += clock_now() - engine->began;
    return totals;
}

Bytes engine_history(Engine *engine) {
    History *history = engine->history;
    if (!engine->searched)
        return (Bytes){0};
    bool in_hand = engine->view.names.size;
    engine_count_work(engine);
    if (in_hand)
        history_note_target(history, &engine->view.record);
    history->rules = engine->setup.rules;
    history->totals = totals_of(engine);
    history_encode(history, in_hand ? &engine->view : &history->view, &engine->encoded);
    return buffer_bytes(&engine->encoded);
}

static bool begin_commit(Engine *engine, JobState state, CommitKind kind, Error *error) {
    StoreJob job = {.state = state,
                    .rules = engine->setup.rules,
                    .workers = engine_report(engine).workers,
                    .expansions = engine_expansions(engine),
                    .seconds = clock_now() - engine->began};
    if (engine->setup.targets)
        (void)snprintf(job.targets, sizeof job.targets, "%s", engine->setup.targets);
    (void)snprintf(job.step, sizeof job.step, "%s", state == JOB_FINISHED ? "" : engine->step);
    /* A finished run leaves the frontier of an earlier one, whose target may still be open. */
    bool frontier = engine->searched && state != JOB_FINISHED;
    if (!await_commit(engine, error))
        return false;
    engine->store_wanted = false;
    if (engine->searched)
        store_put_history(engine->setup.store, engine->setup.rules, engine_history(engine));
    return commit_queue_commit(&engine->commits, kind, &job, frontier ? engine->search : NULL,
                               error);
}

/* The load gets the store before the next commit does. Otherwise commits that take longer than
 * their interval would leave it no moment. */
bool engine_poll(Engine *engine) {
    if (engine_failed(engine))
        return false;
    Error error;
    CommitQueue *commits = &engine->commits;
    if (!commit_queue_poll(commits, &error))
        return engine_fail(engine, &error);
    bool due = !engine->store_in_use &&
               commit_queue_due(commits, load_is_under_way(engine) || engine->store_wanted);
    if ((due && !engine_await_store(engine)) || !load_continue(engine))
        return false;
    if (engine->setup.poll && !engine->setup.poll(engine->setup.context, &error))
        return engine_fail(engine, &error);
    if (engine->backend->interrupted) {
        error_set(&error, STATUS_STOPPED, "stopped by a signal");
        return engine_fail(engine, &error);
    }
    return !due || begin_commit(engine, JOB_RUNNING, COMMIT_ROUTINE, &error) ||
           engine_fail(engine, &error);
}

bool engine_serve(Engine *engine) {
    Error error;
    Backend *backend = engine->backend;
    if (backend->serve && !engine_failed(engine) && !backend->serve(backend, &error))
        return engine_fail(engine, &error);
    return engine_poll(engine);
}

bool engine_end_call(Engine *engine, Error *error) {
    Error later;
    Backend *backend = engine->backend;
    /* No job outlives a call, so that all its expansions are counted. */
    if (backend->pause && !backend->terminating && !backend->pause(backend, false, &later))
        engine_fail(engine, &later);
    pins_free(&engine->pins);
    if (!engine_failed(engine))
        return true;
    *error = engine->failure;
    if (!is_lasting(error))
        engine->failure = (Error){0};
    return false;
}

bool engine_commit(Engine *engine, JobState state, Error *error) {
    Backend *backend = engine->backend;
    if (!engine->commits.store || engine->store_failed)
        return true;
    if (backend->terminating && !begin_commit(engine, state, COMMIT_SYNCHRONOUS, error))
        return false;
    Error ignored; /* what has arrived is committed all the same */
    if (backend->pause)
        (void)backend->pause(backend, state != JOB_FINISHED, &ignored);
    bool ok = begin_commit(engine, state, COMMIT_LAST, error) && await_commit(engine, error);
    if (backend->pause)
        (void)backend->pause(backend, false, &ignored);
    return ok;
}

Search *engine_search(Engine *engine) {
    return engine->search;
}

Store *engine_idle_store(Engine *engine) {
    bool unfit = engine->commits.running || engine->commits.failed || engine->store_failed;
    return unfit ? NULL : engine->setup.store;
}

const EngineTarget *engine_target(const Engine *engine) {
    return engine->target;
}

EngineReport engine_report(Engine *engine) {
    EngineReport report = {.step = engine->loader.phase == LOAD_HEAD_START ? "loading facts"
                                   : engine->store_in_use                  ? "updating keys"
                                                                           : engine->step,
                           .expansions = engine_expansions(engine),
                           .facts = engine->commits.facts,
                           .false_claims = engine->false_claims,
                           .resumes = engine->loader.resumes,
                           .stored = engine->loader.stored,
                           .earlier = engine->earlier,
                           .totals = totals_of(engine),
                           .commit_seconds = engine->commits.cpu_seconds,
                           .commit_age = clock_now() - engine->commits.committed};
    const TargetView *view = engine->view.names.size ? &engine->view : &engine->history->view;
    Bytes couples = buffer_bytes(&view->couples);
    OpenCouple top;
    Key key;
    if (engine->searched && view_next(&couples, &top, &key)) {
        report.children = top.growth.children;
        report.solved_children = growth_solved(&top.growth);
    }
    engine->backend->report(engine->backend, &report);
    return report;
}
