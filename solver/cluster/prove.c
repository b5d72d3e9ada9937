/* Proves a couple, and a target by the steps of its plan. */
#include <math.h>
#include <stdio.h>

#include "cluster/run.h"
#include "search/plan.h"

/* A pinned fact that the table has forgotten goes back as if it had cost this much. */
enum { PIN_COST = 48 };

/* Alone, a long step is searched in slices, to show how far it is between them. Each new slice
 * chooses again from the root, with none of the patience of the last, so they are long. */
enum { SLICE = 1000000 };

static uint64_t expansions(const Cluster *cluster) {
    return search_expansions(cluster->search) +
           (cluster->master ? master_expansions(cluster->master) : 0);
}

static void count_child(void *context, const Child *child) {
    (void)child;
    ++*(size_t *)context;
}

static bool count_children(Cluster *cluster, Couple couple, Error *error) {
    cluster->open = 0;
    bool ok = search_children(cluster->search, couple, count_child, &cluster->open, error);
    if (cluster->children < cluster->open)
        cluster->children = cluster->open;
    return ok;
}

static Fact search_alone(Cluster *cluster, Couple couple, uint64_t budget) {
    Search *search = cluster->search;
    Fact fact = {0};
    Error error;
    cluster->children = cluster->open = 0;
    cluster->proof = (ProofNumbers){0};
    for (uint64_t start = search_expansions(search), spent = 0; spent < budget;) {
        uint64_t slice = budget - spent < SLICE ? budget - spent : SLICE;
        if ((spent && !count_children(cluster, couple, &error)) ||
            !search_run(search, couple, slice, &cluster->proof, &error))
            run_fail(cluster, &error);
        fact = search_fact(search, couple.key);
        if (cluster->failed || fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN)
            break;
        spent = search_expansions(search) - start;
    }
    return fact;
}

static Fact search_on_workers(Cluster *cluster, Couple couple, uint64_t budget) {
    Master *master = cluster->master;
    Error error;
    master_begin(master, couple);
    for (uint64_t start = expansions(cluster); expansions(cluster) - start < budget;) {
        if (!master_turn(master, &error))
            run_fail(cluster, &error);
        if (fact_outcome(master_fact(master), couple.heap) != OUTCOME_UNKNOWN ||
            !run_attend(cluster))
            break;
    }
    return master_fact(master);
}

static void ask_store(Cluster *cluster, Pin *pin) {
    Error error;
    if (pin->seen || !cluster->setup.store || cluster->store_failed)
        return;
    cluster->store_failed =
        !ledger_wait(&cluster->ledger, &error) ||
        !store_get(cluster->setup.store, cluster->setup.rules, pin->key, &pin->stored, &error);
    if (cluster->store_failed)
        run_fail(cluster, &error);
    else
        pin->fact = pin->stored;
}

/* Gathers all that is known of a key, and sees that the table and the database have it. */
static Fact secure(Cluster *cluster, Key key, Fact news) {
    Pin *pin = pins_find(&cluster->pins, key);
    ask_store(cluster, pin);
    (void)fact_merge(&pin->fact, news); /* the table or the store reports a contradiction */
    Fact known = search_fact(cluster->search, key);
    Fact lasting = pin->fact;
    lasting.cost = pin->seen ? PIN_COST : lasting.cost;
    if (fact_merge(&known, lasting) != FACT_SAME && !run_spread(cluster, key, lasting))
        return (Fact){0};
    pin->seen = true;
    (void)fact_merge(&pin->fact, known);
    if (fact_merge(&pin->stored, pin->fact) == FACT_GREW)
        ledger_put_urgent(&cluster->ledger, key, pin->fact);
    return pin->fact;
}

static Fact secure_lookup(void *context, Key key) {
    return secure(context, key, (Fact){0});
}

static Fact prove(Cluster *cluster, Couple couple, uint64_t budget) {
    Fact fact = secure_lookup(cluster, couple.key);
    if (fact_outcome(fact, couple.heap) != OUTCOME_UNKNOWN || !run_attend(cluster) ||
        !run_resume(cluster))
        return fact;
    cluster->searched = true;
    fact = cluster->master ? search_on_workers(cluster, couple, budget)
                           : search_alone(cluster, couple, budget);
    return secure(cluster, couple.key, fact);
}

/* No job outlives a call, so that the expansions up to its end are all counted. */
static bool end_call(Cluster *cluster, bool answered, Error *error) {
    if (cluster->master && !cluster->failed &&
        !master_drain(cluster->master, INFINITY, false, error))
        run_fail(cluster, error);
    pins_free(&cluster->pins);
    if (!cluster->failed || (answered && cluster->failure.status == STATUS_STOPPED))
        return true;
    *error = cluster->failure;
    return false;
}

bool cluster_prove(Cluster *cluster, Couple couple, Fact *fact, Error *error) {
    *fact = prove(cluster, couple, UINT64_MAX);
    return end_call(cluster, fact_outcome(*fact, couple.heap) != OUTCOME_UNKNOWN, error);
}

static bool is_answered(Cluster *cluster, const Position *target, bool nimber, Answer *answer) {
    *answer = answer_position(target, cluster->setup.rules, secure_lookup, cluster);
    return nimber ? answer->nimber >= 0 : answer->outcome != OUTCOME_UNKNOWN;
}

/* Stops when the expansions of the whole run reach `end`. */
static void follow_plan(Cluster *cluster, const Position *target, bool nimber, uint64_t end,
                        Answer *answer) {
    Plan *plan = plan_create(cluster->search, target, nimber);
    uint64_t began = expansions(cluster);
    for (Step step; !cluster->failed && expansions(cluster) < end &&
                    plan_next(plan, expansions(cluster) - began, &step);) {
        (void)snprintf(cluster->step, sizeof cluster->step, "%s", step.name);
        uint64_t left = end - expansions(cluster);
        (void)prove(cluster, step.couple, step.budget < left ? step.budget : left);
        if (!step.ladder && is_answered(cluster, target, nimber, answer))
            break;
        /* If the table cannot take a step's fact, as when a frozen rank has locked it, the same
         * step comes again and again with nothing to search. */
        (void)run_keep_up(cluster);
    }
    plan_destroy(plan);
}

bool cluster_solve(Cluster *cluster, const Position *target, bool nimber, Answer *answer,
                   Error *error) {
    uint64_t end = cluster->setup.budget ? expansions(cluster) + cluster->setup.budget : UINT64_MAX;
    /* A plan ends on what the table says, and another rank may push that out a moment later. */
    bool answered;
    while (!(answered = is_answered(cluster, target, nimber, answer)) &&
           expansions(cluster) < end && run_keep_up(cluster) && run_resume(cluster))
        follow_plan(cluster, target, nimber, end, answer);
    return end_call(cluster, answered, error) &&
           (answered ||
            error_set(error, STATUS_STOPPED, "a target was still open after its budget"));
}
