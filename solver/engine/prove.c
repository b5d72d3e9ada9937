/* Proves a couple, and a target by the steps of its plan. */
#include <math.h>
#include <stdio.h>

#include "engine/internal.h"
#include "search/plan.h"

/* A pinned fact that the table has forgotten goes back as if it had cost this much. */
enum { PIN_COST = 48 };

/* Alone, a long step is searched in slices, to show how far it is between them. Each new slice
 * chooses again from the root, with none of the patience of the last, so they are long. */
enum { SLICE = 1000000 };

static uint64_t expansions(const Engine *engine) {
    return search_expansions(engine->search) +
           (engine->master ? master_expansions(engine->master) : 0);
}

static void count_child(void *context, const Child *child) {
    (void)child;
    ++*(size_t *)context;
}

static bool count_children(Engine *engine, Couple couple, Error *error) {
    engine->open = 0;
    bool ok = search_children(engine->search, couple, count_child, &engine->open, error);
    if (engine->children < engine->open)
        engine->children = engine->open;
    return ok;
}

static Fact search_alone(Engine *engine, Couple couple, uint64_t budget) {
    Search *search = engine->search;
    Fact fact = {0};
    Error error;
    engine->children = engine->open = 0;
    engine->proof = (ProofNumbers){0};
    for (uint64_t start = search_expansions(search), spent = 0; spent < budget;) {
        uint64_t slice = budget - spent < SLICE ? budget - spent : SLICE;
        if ((spent && !count_children(engine, couple, &error)) ||
            !search_run(search, couple, slice, &engine->proof, &error))
            run_fail(engine, &error);
        fact = search_fact(search, couple.key);
        if (engine->failed || fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN)
            break;
        spent = search_expansions(search) - start;
    }
    return fact;
}

static Fact search_on_workers(Engine *engine, Couple couple, uint64_t budget) {
    Master *master = engine->master;
    Error error;
    master_begin(master, couple);
    for (uint64_t start = expansions(engine); expansions(engine) - start < budget;) {
        if (!master_turn(master, &error))
            run_fail(engine, &error);
        if (fact_outcome(master_fact(master), couple.heap) != OUTCOME_UNKNOWN || !run_poll(engine))
            break;
    }
    return master_fact(master);
}

static void ask_store(Engine *engine, Pin *pin) {
    Error error;
    if (pin->seen || !engine->setup.store || engine->store_failed)
        return;
    engine->store_failed =
        !commit_queue_wait(&engine->commits, &error) ||
        !store_get(engine->setup.store, engine->setup.rules, pin->key, &pin->stored, &error);
    if (engine->store_failed)
        run_fail(engine, &error);
    else
        pin->fact = pin->stored;
}

/* Gathers all that is known of a key, and sees that the table and the database have it. */
static Fact secure(Engine *engine, Key key, Fact news) {
    Pin *pin = pins_find(&engine->pins, key);
    ask_store(engine, pin);
    (void)fact_merge(&pin->fact, news); /* the table or the store reports a contradiction */
    Fact known = search_fact(engine->search, key);
    Fact lasting = pin->fact;
    lasting.cost = pin->seen ? PIN_COST : lasting.cost;
    if (fact_merge(&known, lasting) != FACT_SAME && !run_spread(engine, key, lasting))
        return (Fact){0};
    pin->seen = true;
    (void)fact_merge(&pin->fact, known);
    if (fact_merge(&pin->stored, pin->fact) == FACT_GREW)
        commit_queue_put_urgent(&engine->commits, key, pin->fact);
    return pin->fact;
}

static Fact secure_lookup(void *context, Key key) {
    return secure(context, key, (Fact){0});
}

static Fact prove(Engine *engine, Couple couple, uint64_t budget) {
    Fact fact = secure_lookup(engine, couple.key);
    if (fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN || !run_poll(engine) ||
        !run_resume(engine))
        return fact;
    engine->searched = true;
    fact = engine->master ? search_on_workers(engine, couple, budget)
                          : search_alone(engine, couple, budget);
    return secure(engine, couple.key, fact);
}

/* No job outlives a call, so that the expansions up to its end are all counted. */
static bool end_call(Engine *engine, bool answered, Error *error) {
    if (engine->master && !engine->failed && !master_drain(engine->master, INFINITY, false, error))
        run_fail(engine, error);
    pins_free(&engine->pins);
    if (!engine->failed || (answered && engine->failure.status == STATUS_STOPPED))
        return true;
    *error = engine->failure;
    return false;
}

bool engine_prove(Engine *engine, Couple couple, Fact *fact, Error *error) {
    *fact = prove(engine, couple, UINT64_MAX);
    return end_call(engine, fact_outcome(*fact, couple.heap) != OUTCOME_UNKNOWN, error);
}

static bool is_answered(Engine *engine, const Position *target, bool nimber, Answer *answer) {
    *answer = answer_position(target, engine->setup.rules, secure_lookup, engine);
    return nimber ? answer->nimber >= 0 : answer->outcome != OUTCOME_UNKNOWN;
}

/* Stops when the expansions of the whole run reach `end`. */
static void follow_plan(Engine *engine, const Position *target, bool nimber, uint64_t end,
                        Answer *answer) {
    Plan *plan = plan_create(engine->search, target, nimber);
    uint64_t began = expansions(engine);
    for (Step step; !engine->failed && expansions(engine) < end &&
                    plan_next(plan, expansions(engine) - began, &step);) {
        (void)snprintf(engine->step, sizeof engine->step, "%s", step.name);
        uint64_t left = end - expansions(engine);
        (void)prove(engine, step.couple, step.budget < left ? step.budget : left);
        if (!step.ladder && is_answered(engine, target, nimber, answer))
            break;
        /* If the table cannot take a step's fact, as when a frozen rank has locked it, the same
         * step comes again and again with nothing to search. */
        (void)run_keep_up(engine);
    }
    plan_destroy(plan);
}

bool engine_solve(Engine *engine, const Position *target, bool nimber, Answer *answer,
                  Error *error) {
    uint64_t end = engine->setup.budget ? expansions(engine) + engine->setup.budget : UINT64_MAX;
    /* A plan ends on what the table says, and another rank may push that out a moment later. */
    bool answered;
    while (!(answered = is_answered(engine, target, nimber, answer)) && expansions(engine) < end &&
           run_keep_up(engine) && run_resume(engine))
        follow_plan(engine, target, nimber, end, answer);
    return end_call(engine, answered, error) &&
           (answered ||
            error_set(error, STATUS_STOPPED, "a target was still open after its budget"));
}
