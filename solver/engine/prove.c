/* Proves a couple, and a target by the steps of its plan. */
#include <stdio.h>

#include "base/clock.h"
#include "engine/internal.h"
#include "search/plan.h"

/* A pinned fact that the table has forgotten goes back as if it had cost this much. */
enum { PIN_COST = 48 };

/* Gathers all that is known of a key, and sees that the table and the database have it. */
static Fact pin_and_store(Engine *engine, Key key, Fact news) {
    Pin *pin = pins_find(&engine->pins, key);
    if (!pin->seen)
        pin->fact = pin->stored = tables_stored_fact(engine, key);
    (void)fact_merge(&pin->fact, news); /* the table or the store reports a contradiction */
    Fact known = search_fact(engine->search, key);
    Fact lasting = pin->fact;
    lasting.cost = pin->seen ? PIN_COST : lasting.cost;
    if (fact_merge(&known, lasting) != FACT_SAME && !tables_add(engine, key, lasting))
        return (Fact){0};
    pin->seen = true;
    (void)fact_merge(&pin->fact, known);
    if (fact_merge(&pin->stored, pin->fact) == FACT_GREW)
        commit_queue_put_urgent(&engine->commits, key, pin->fact);
    return pin->fact;
}

static Fact pinned_fact(void *context, Key key) {
    return pin_and_store(context, key, (Fact){0});
}

static Fact prove(Engine *engine, Couple couple, uint64_t budget) {
    Fact fact = pinned_fact(engine, couple.key);
    if (fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN || !engine_poll(engine) ||
        !tables_begin_preload(engine))
        return fact;
    engine->searched = true;
    Error error;
    if (!engine->backend->prove(engine->backend, couple, budget, &fact, &error))
        engine_fail(engine, &error);
    return pin_and_store(engine, couple.key, fact);
}

/* A stop that came too late to keep the call from its result is none. */
static bool end_call(Engine *engine, bool solved, Error *error) {
    Error failure;
    if (engine_end_call(engine, &failure) || (solved && failure.status == STATUS_STOPPED))
        return true;
    *error = failure;
    return false;
}

bool engine_prove(Engine *engine, Couple couple, Fact *fact, Error *error) {
    *fact = prove(engine, couple, ENGINE_NO_BUDGET);
    return end_call(engine, fact_outcome(*fact, couple.heap) != OUTCOME_UNKNOWN, error);
}

static bool take_answer(const Engine *engine, EngineTarget *target, Answer answer) {
    bool nimber = target->nimber && !rules_misere(engine->setup.rules);
    target->answer = answer;
    return target->solved = nimber ? answer.nimber >= 0 : answer.outcome != OUTCOME_UNKNOWN;
}

/* The book's list of results comes first, as it needs nothing loaded. */
static bool update_answer(Engine *engine, EngineTarget *target) {
    const EngineSetup *setup = &engine->setup;
    return (setup->book &&
            take_answer(engine, target, book_result(setup->book, target->position))) ||
           take_answer(engine, target,
                       answer_position(target->position, setup->rules, pinned_fact, engine));
}

/* Stops when the engine's expansions reach `end`. */
static void follow_plan(Engine *engine, EngineTarget *target, uint64_t end) {
    Plan *plan = plan_create(engine->search, target->position, target->nimber);
    uint64_t began = engine_expansions(engine);
    for (Step step; !engine_failed(engine) && engine_expansions(engine) < end &&
                    plan_next(plan, engine_expansions(engine) - began, &step);) {
        (void)snprintf(engine->step, sizeof engine->step, "%s", step.name);
        uint64_t left = end - engine_expansions(engine);
        (void)prove(engine, step.couple, step.budget < left ? step.budget : left);
        if (!step.ladder && update_answer(engine, target))
            break;
        /* If the table cannot take a step's fact, as when a frozen rank has locked it, the same
         * step comes again and again with nothing to search. */
        (void)engine_serve(engine);
    }
    plan_destroy(plan);
}

bool engine_solve(Engine *engine, EngineTarget *target, uint64_t budget, Error *error) {
    double start = clock_now();
    uint64_t before = engine_expansions(engine);
    uint64_t end = budget < UINT64_MAX - before ? before + budget : UINT64_MAX;
    engine->target = target;
    if (!update_answer(engine, target) && engine_serve(engine) && tables_begin_preload(engine)) {
        /* A plan ends on what the table says, and another rank may push that out a moment later. */
        while (!update_answer(engine, target) && engine_expansions(engine) < end &&
               engine_serve(engine))
            follow_plan(engine, target, end);
    }
    bool ok = end_call(engine, target->solved, error);
    engine->target = NULL;
    target->expansions += engine_expansions(engine) - before;
    target->seconds += clock_now() - start;
    return ok;
}

bool engine_look_up(Engine *engine, EngineTarget *target, Error *error) {
    (void)update_answer(engine, target);
    return engine_end_call(engine, error);
}

bool engine_known(Engine *engine, const Position *position, Answer *answer, Error *error) {
    EngineTarget target = {.position = position};
    bool ok = engine_look_up(engine, &target, error);
    *answer = target.answer;
    return ok;
}
