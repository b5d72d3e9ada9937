#include "search/plan.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/notation.h"
#include "search/dfpn/state.h"
#include "search/ladder.h"

/* A position being solved, with copies of its keys' facts, as the table may forget them. */
typedef struct {
    const Position *position;
    Position keys; /* as answerer_keys() gives them */
    Fact *facts;
} Goal;

struct Plan {
    Search *search;
    bool nimber;
    Goal target, step;
    Ladder ladder;
    size_t passed;    /* steps done or given up */
    uint64_t give_up; /* the work at which the present one is */
    char name[64];
};

static void goal_free(Goal *goal) {
    position_free(&goal->keys);
    free(goal->facts);
}

static void goal_set(Goal *goal, const Position *position, Search *search) {
    goal_free(goal);
    *goal = (Goal){.position = position, .keys = answerer_keys(search->answerer, position)};
    goal->facts = alloc_zeroed(goal->keys.count, sizeof(Fact));
}

static Fact goal_fact(void *context, Key land) {
    const Goal *goal = context;
    size_t i = 0;
    while (i < goal->keys.count && !key_equal(goal->keys.lands[i], land))
        i++;
    return i < goal->keys.count ? goal->facts[i] : (Fact){0};
}

static Answer goal_answer(Goal *goal, Search *search) {
    for (size_t i = 0; i < goal->keys.count; i++)
        (void)fact_merge(&goal->facts[i], search_fact(search, goal->keys.lands[i]));
    return answer_keys(&goal->keys, search->setup.rules, goal_fact, goal);
}

/* The next couple of an open goal: the nimbers of its lands, smallest first, but for an outcome
 * the largest need only be tried against the others' sum. */
static Couple goal_couple(const Goal *goal, Search *search, bool nimber) {
    const Position *position = &goal->keys;
    size_t smallest = 0;
    float least = PN_INFINITY;
    unsigned open = 0;
    unsigned heap = position->heap;
    for (size_t i = 0; i < position->count; i++) {
        if (i + 1 < position->count && key_equal(position->lands[i], position->lands[i + 1])) {
            i++;
            continue;
        }
        heap ^= goal->facts[i].nimber;
        if (goal->facts[i].exact)
            continue;
        float size = expander_estimate(search->expander, position->lands[i]).size;
        if (!open++ || size < least) {
            least = size;
            smallest = i;
        }
    }
    Key land = position->lands[smallest];
    if (open == 1 && !nimber)
        return (Couple){land, heap};
    Error ignored; /* a contradiction shows again when the couple is searched */
    (void)search_add_fact(search, land, goal->facts[smallest], &ignored);
    return (Couple){land, fact_next_heap(goal->facts[smallest])};
}

/* Claims on a target come with those of its proof, which guide better than a ladder does. */
static bool is_claimed(const Goal *goal, const Search *search) {
    bool claimed = true;
    for (size_t i = 0; i < goal->keys.count; i++) {
        TtKey tt_key = tt_key_of(goal->keys.lands[i]);
        claimed &= !fact_is_empty(tt_claim(search->table, &tt_key));
    }
    return claimed;
}

Plan *plan_create(Search *search, const Position *target, bool nimber) {
    Plan *plan = alloc_zeroed(1, sizeof *plan);
    plan->search = search;
    plan->nimber = nimber && !rules_misere(search->setup.rules);
    goal_set(&plan->target, target, search);
    if (!(search->setup.without & TECHNIQUE_LADDER) && !is_claimed(&plan->target, search))
        plan->ladder = ladder_build(target, search->setup.rules, &search->params);
    return plan;
}

void plan_destroy(Plan *plan) {
    if (!plan)
        return;
    ladder_free(&plan->ladder);
    goal_free(&plan->target);
    goal_free(&plan->step);
    free(plan);
}

void plan_skip(Plan *plan, size_t index) {
    plan->passed = index < plan->ladder.count ? index : plan->ladder.count;
}

size_t plan_ladder_count(const Plan *plan) {
    return plan->ladder.count;
}

const Position *plan_ladder_position(const Plan *plan, size_t index) {
    return &plan->ladder.steps[index].position;
}

Answer plan_answer(Plan *plan) {
    return goal_answer(&plan->target, plan->search);
}

static void name_step(Plan *plan, const Position *position) {
    unsigned spots = position->count == 1 ? position_start_spots(position->lands[0]) : 0;
    char *text = notation_write(position);
    if (spots)
        (void)snprintf(plan->name, sizeof plan->name, "%u spot%s", spots, spots == 1 ? "" : "s");
    else
        (void)snprintf(plan->name, sizeof plan->name, "%.40s%s", text,
                       strlen(text) > 40 ? "..." : "");
    free(text);
}

static bool is_solved_start(Search *search, unsigned spots) {
    Position start = position_start(spots);
    bool solved = spots && fact_outcome(search_fact(search, start.lands[0]), 0) != OUTCOME_UNKNOWN;
    position_free(&start);
    return solved;
}

static uint64_t give_up_at(const SearchParams *params, StepBudget budget, uint64_t work) {
    if (budget == BUDGET_UNLIMITED)
        return UINT64_MAX;
    return work + (budget == BUDGET_PROBE
                       ? 1
                       : (uint64_t)params->step_budget +
                             (uint64_t)(params->step_budget_share * (float)work));
}

/* Passes over the steps that are known or have had their allowance. False above the last. */
static bool find_step(Plan *plan, uint64_t work) {
    for (; plan->passed < plan->ladder.count; plan->passed++) {
        const LadderStep *next = &plan->ladder.steps[plan->passed];
        if (plan->step.position != &next->position) {
            goal_set(&plan->step, &next->position, plan->search);
            plan->give_up = give_up_at(&plan->search->params, next->budget, work);
        }
        if (work < plan->give_up && !is_solved_start(plan->search, next->serves) &&
            goal_answer(&plan->step, plan->search).outcome == OUTCOME_UNKNOWN)
            return true;
    }
    return false;
}

bool plan_next(Plan *plan, uint64_t work, Step *step) {
    Answer answer = plan_answer(plan);
    if (plan->nimber ? answer.nimber >= 0 : answer.outcome != OUTCOME_UNKNOWN)
        return false;
    bool ladder = find_step(plan, work);
    const Goal *goal = ladder ? &plan->step : &plan->target;
    name_step(plan, goal->position);
    *step = (Step){goal_couple(goal, plan->search, plan->nimber && !ladder), ladder,
                   ladder ? plan->give_up - work : UINT64_MAX, plan->name, plan->passed};
    return true;
}

bool plan_run(Plan *plan, uint64_t budget, Error *error) {
    Search *search = plan->search;
    uint64_t began = search->expansions;
    for (Step step; search->expansions - began < budget &&
                    plan_next(plan, search->expansions - began, &step);) {
        uint64_t left = budget - (search->expansions - began);
        ProofNumbers proof;
        if (!search_run(search, step.couple, left < step.budget ? left : step.budget, &proof,
                        error))
            return false;
        if (search->stopped && search->expansions < search->deadline)
            break;
    }
    return true;
}
