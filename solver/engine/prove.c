/* Proves a couple, and a target by the steps of its plan. */
#include <stdio.h>

#include "base/clock.h"
#include "engine/internal.h"
#include "search/plan.h"

/* A pinned fact that the table has forgotten goes back as if it had cost this much. */
enum { PIN_COST = 48 };

/* A long step is searched in slices, to survey its proof between them. Each slice chooses its path
 * again from the root, which wastes work, so they grow to the longest, which is for each worker. */
enum { FIRST_SLICE = 1 << 16, LONGEST_SLICE = 1 << 20, SLICE_FACTOR = 3 };

/* A step that is left open after less work than this is not worth a survey. */
enum { SURVEY_WORK_MIN = 256 };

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

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static bool decides(Fact fact, Couple couple) {
    return fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN;
}

static Fact prove_in_slices(Engine *engine, Couple couple, uint64_t budget) {
    uint64_t longest = (uint64_t)LONGEST_SLICE * (1 + engine_report(engine).workers);
    uint64_t first = engine_expansions(engine);
    Fact fact = {0};
    for (uint64_t spent = 0; spent < budget && !engine_failed(engine);) {
        uint64_t trial = load_before_search(engine, couple);
        if (engine_failed(engine))
            break;
        spent = least(engine_expansions(engine) - first, budget);
        uint64_t slice = spent < FIRST_SLICE ? FIRST_SLICE : least(SLICE_FACTOR * spent, longest);
        slice = least(least(slice, budget - spent), trial);
        Error error;
        engine->searched = true;
        if (!engine->backend->prove(engine->backend, couple, slice, &fact, &error))
            engine_fail(engine, &error);
        spent = engine_expansions(engine) - first;
        if (decides(fact, couple))
            break;
        engine_count_work(engine);
        if (engine->commits.store && engine->view.names.size && spent >= SURVEY_WORK_MIN &&
            (!engine_failed(engine) || engine->failure.status == STATUS_STOPPED))
            survey_proof(engine, couple);
    }
    return fact;
}

static Fact prove(Engine *engine, Couple couple, uint64_t budget) {
    Fact fact = pinned_fact(engine, couple.key);
    if (decides(fact, couple) || !engine_poll(engine) || !load_begin(engine))
        return fact;
    return pin_and_store(engine, couple.key, prove_in_slices(engine, couple, budget));
}

/* A stop that came too late to keep the call from its result is none. */
static bool end_call(Engine *engine, bool solved, Error *error) {
    Error failure;
    if (engine_end_call(engine, &failure) || (solved && failure.status == STATUS_STOPPED))
        return true;
    *error = failure;
    return false;
}

bool engine_prove(Engine *engine, Couple couple, uint64_t budget, Fact *fact, Error *error) {
    *fact = prove(engine, couple, budget);
    return end_call(engine, decides(*fact, couple), error);
}

static bool take_answer(const Engine *engine, EngineTarget *target, Answer answer) {
    bool nimber = target->nimber && !rules_misere(engine->setup.rules);
    target->answer = answer;
    return target->solved = nimber ? answer.nimber >= 0 : answer.outcome != OUTCOME_UNKNOWN;
}

/* What the book lists for a position, unless the database says otherwise, which is a failure. */
static Answer listed_answer(Engine *engine, const Position *position) {
    Answer listed = book_result(engine->setup.book, position);
    Store *store = listed.outcome == OUTCOME_UNKNOWN ? NULL : engine_idle_store(engine);
    Answer stored;
    Error error;
    if (!store || (store_answer(store, engine->setup.rules, position, &stored, &error) &&
                   book_agrees(listed, stored, position, &error)))
        return listed;
    (void)engine_fail(engine, &error);
    return (Answer){OUTCOME_UNKNOWN, -1};
}

/* The book's list of results comes first, as it needs nothing loaded. */
static bool update_answer(Engine *engine, EngineTarget *target) {
    return (engine->setup.book &&
            take_answer(engine, target, listed_answer(engine, target->position))) ||
           take_answer(engine, target,
                       answerer_answer(search_answerer(engine->search), target->position,
                                       pinned_fact, engine));
}

/* A target that has been worked on before, in this run or another, goes straight to its step. */
static Plan *resume_plan(Engine *engine, const EngineTarget *target) {
    Plan *plan = plan_create(engine->search, target->position, target->nimber);
    size_t steps = least(plan_ladder_count(plan), HISTORY_STEPS);
    engine_count_work(engine);
    history_open_target(engine->history, target->position, target->nimber, steps, &engine->view);
    for (size_t i = 0; i < steps; i++)
        view_add_name(&engine->view, plan_ladder_position(plan, i));
    view_add_name(&engine->view, target->position);
    engine->loader.resumes |= engine->view.record.expansions > engine_expansions(engine);
    plan_skip(plan, engine->view.record.step);
    return plan;
}

static void begin_step(Engine *engine, const Step *step) {
    TargetRecord *record = &engine->view.record;
    uint32_t index = (uint32_t)least(step->index, record->steps);
    (void)snprintf(engine->step, sizeof engine->step, "%s", step->name);
    engine_count_work(engine);
    if (index != record->step) {
        record->step = index;
        record->step_expansions = engine->view.couples.size = 0;
    }
}

/* Stops when the engine's expansions reach `end`. */
static void follow_plan(Engine *engine, EngineTarget *target, uint64_t end) {
    Plan *plan = resume_plan(engine, target);
    TargetRecord *record = &engine->view.record;
    uint64_t began = engine_expansions(engine);
    for (Step step; plan_next(plan, engine_expansions(engine) - began, &step);) {
        begin_step(engine, &step);
        if (engine_failed(engine) || engine_expansions(engine) >= end)
            break;
        Fact fact = prove(engine, step.couple, least(step.budget, end - engine_expansions(engine)));
        if (record->step < record->steps)
            record->given_up[record->step] = !decides(fact, step.couple);
        if (decides(fact, step.couple))
            engine->view.couples.size = 0;
        if (!step.ladder && update_answer(engine, target))
            break;
        /* If the table cannot take a step's fact, as when a frozen rank has locked it, the same
         * step comes again and again with nothing to search. */
        (void)engine_serve(engine);
    }
    plan_destroy(plan);
    engine_count_work(engine);
    history_close_target(engine->history, &engine->view, update_answer(engine, target));
}

/* The search knows only the simplified lands, but users look for their own in `list` and `export`.
 */
static void store_own_lands(Engine *engine, const Position *position) {
    for (size_t i = 0; i < position->count; i++) {
        Key land = position->lands[i];
        Fact fact = answerer_land_fact(search_answerer(engine->search), land, pinned_fact, engine);
        (void)pin_and_store(engine, land, fact);
    }
}

bool engine_solve(Engine *engine, EngineTarget *target, uint64_t budget, Error *error) {
    double start = clock_now();
    uint64_t before = engine_expansions(engine);
    uint64_t end = before + least(budget, UINT64_MAX - before);
    engine->target = target;
    bool known = update_answer(engine, target);
    if (!known && engine_serve(engine) && load_begin(engine)) {
        /* A plan ends on what the table says, and another rank may push that out a moment later. */
        while (!update_answer(engine, target) && engine_expansions(engine) < end &&
               engine_serve(engine))
            follow_plan(engine, target, end);
    }
    if (engine->commits.store && !rules_misere(engine->setup.rules) &&
        !(known && engine->setup.book))
        store_own_lands(engine, target->position);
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
