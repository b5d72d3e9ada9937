#include "certify/gaps.h"

#include <stdlib.h>

#include "certify/expand.h"
#include "certify/guide.h"
#include "game/key_text.h"

enum { FACTS_AN_EXPANSION = 16, CHILDREN_A_POLL = 1024, BYTES_A_CHILD = 128, BUDGET_GROWTH = 4 };

static bool begin_search(Proof *proof) {
    Error error;
    if (proof->failed)
        return false;
    proof->counts.gaps++;
    if (proof->engine)
        return true;
    proof->engine = proof->setup->engine(proof->setup->context, &error);
    return proof->engine || proof_fail(proof, &error);
}

/* The engine's table shows what the searches found, until it forgets. So after much work, and once
 * the engine has brought an older database up to date, the guide reads the store anew. */
static bool end_searches(Proof *proof, bool first) {
    if (!proof->engine || proof->failed)
        return !proof->failed;
    uint64_t expansions = engine_report(proof->engine).expansions;
    bool much = expansions - proof->filter_expansions > proof->stored / FACTS_AN_EXPANSION;
    if (!first && !much && (!proof->engine_store || engine_idle_store(proof->engine)))
        return true;
    Error error;
    if (!engine_commit(proof->engine, JOB_RUNNING, &error))
        return proof_fail(proof, &error);
    proof->filter_expansions = expansions;
    Store *store = engine_idle_store(proof->engine);
    proof->engine_store = store != NULL;
    return guide_use_store(proof, store ? store : proof->setup->store);
}

bool gaps_solve_targets(Proof *proof, EngineTarget *targets, size_t count) {
    size_t open = 0;
    for (size_t i = 0; i < count; i++)
        open += !targets[i].solved;
    if (!open)
        return true;
    EngineTarget *batch = alloc_zeroed(open, sizeof *batch);
    for (size_t i = 0, at = 0; i < count; i++) {
        if (!targets[i].solved)
            batch[at++] = targets[i];
    }
    Error error;
    if (begin_search(proof) &&
        !engine_solve_all(
            proof->engine,
            &(EngineBatch){.targets = batch, .count = open, .budget = ENGINE_NO_BUDGET}, &error))
        proof_fail(proof, &error);
    for (size_t i = 0, at = 0; i < count; i++) {
        if (!targets[i].solved)
            targets[i] = batch[at++];
    }
    free(batch);
    return end_searches(proof, true);
}

static void out_of_budget(Proof *proof, Key key) {
    char text[NOTATION_LAND_SIZE];
    key_text(key, text);
    Error error;
    error_set(&error, STATUS_NEGATIVE, "what it needs of %s does not follow from the rest", text);
    proof_fail(proof, &error);
}

/* What is known of a couple's key after up to `budget` expansions. */
static Fact search_for(Proof *proof, Couple couple, uint64_t budget) {
    Fact fact = guide_fact(proof, couple.key);
    if (fact_outcome(fact, couple.heap) == OUTCOME_UNKNOWN && budget && !proof->failed) {
        uint64_t spent = engine_report(proof->engine).expansions;
        uint64_t left = proof->gap_budget > spent ? proof->gap_budget - spent : 0;
        Error error;
        if (!engine_prove(proof->engine, couple, budget < left ? budget : left, &fact, &error))
            proof_fail(proof, &error);
        else if (budget >= left && fact_outcome(fact, couple.heap) == OUTCOME_UNKNOWN)
            out_of_budget(proof, couple.key);
    }
    if (fact.exact)
        guide_add(proof, couple.key, fact.nimber);
    return fact;
}

/* NO_NIMBER if some heap takes more than `budget` expansions. */
static int search_nimber(Proof *proof, Key key, uint64_t budget) {
    Fact fact = {0};
    for (unsigned heap = 0; !fact.exact; heap = fact_next_heap(fact)) {
        (void)fact_merge(&fact, search_for(proof, (Couple){key, heap}, budget));
        if (fact_outcome(fact, heap) == OUTCOME_UNKNOWN || heap == NIMBER_LIMIT - 1)
            return fact.exact ? fact.nimber : NO_NIMBER;
    }
    return fact.nimber;
}

/* Searches for the nimbers of a sum's keys but the last, and gives the couple that is then left.
 * With `all` the last has its nimber found too. False if the budget does not do. */
static bool search_keys(Proof *proof, const Position *sum, bool all, uint64_t budget,
                        Couple *left) {
    int *nimbers = alloc_zeroed(sum->count, sizeof *nimbers);
    size_t unknown = 0;
    size_t last = expand_last_key(proof, sum->lands, sum->count, nimbers, &unknown);
    *left = (Couple){sum->lands[last], sum->heap};
    bool found = true;
    for (size_t i = 0; found && i < sum->count; i++) {
        if (nimbers[i] == NO_NIMBER && (all || i != last))
            found = (nimbers[i] = search_nimber(proof, sum->lands[i], budget)) != NO_NIMBER;
        if (found && nimbers[i] != NO_NIMBER)
            guide_add(proof, sum->lands[i], (unsigned)nimbers[i]);
        left->heap ^= i == last ? 0 : (unsigned)nimbers[i];
    }
    free(nimbers);
    return found;
}

bool gaps_close_sum(Proof *proof, const Position *sum, bool loss) {
    bool first = !proof->engine;
    Couple left;
    if (sum->count && begin_search(proof))
        (void)search_keys(proof, sum, loss, ENGINE_NO_BUDGET, &left);
    return end_searches(proof, first);
}

/* The children of a couple that have keys, with its heap added to theirs. */
typedef struct {
    Proof *proof;
    unsigned heap;
    Position *items;
    size_t count, capacity;
} Children;

static bool add_child(void *context, const KeyChild *child) {
    Children *children = context;
    if (!child->count)
        return true;
    children->items =
        alloc_reserve(children->items, &children->capacity, children->count + 1, sizeof(Position));
    Position *sum = &children->items[children->count++];
    *sum = (Position){0};
    for (size_t i = 0; i < child->count; i++)
        position_add(sum, child->keys[i]);
    sum->heap = child->heap ^ children->heap;
    return children->count % CHILDREN_A_POLL ||
           (proof_poll(children->proof) &&
            proof_has_room(children->proof, children->count * BYTES_A_CHILD));
}

/* Goes round the children with growing budgets until one is a loss. */
static void find_losing_child(Proof *proof, Couple couple, const Children *children) {
    for (uint64_t budget = 0; !proof->failed; budget = budget ? budget * BUDGET_GROWTH : 1) {
        bool open = false;
        for (size_t i = 0; i < children->count && !proof->failed; i++) {
            Couple left;
            Outcome outcome = search_keys(proof, &children->items[i], false, budget, &left)
                                  ? fact_outcome(search_for(proof, left, budget), left.heap)
                                  : OUTCOME_UNKNOWN;
            if (outcome == OUTCOME_LOSS)
                return;
            open |= outcome == OUTCOME_UNKNOWN;
        }
        if (!open)
            proof_refuted(proof, couple, false);
    }
}

static void close_gap(Proof *proof, const Goal *goal) {
    Couple couple = {statement_key(&goal->says), goal->says.heap};
    bool loss = goal->says.loss;
    if (!loss &&
        fact_outcome(search_for(proof, couple, ENGINE_NO_BUDGET), couple.heap) == OUTCOME_LOSS)
        proof_refuted(proof, couple, false);
    Children children = {.proof = proof, .heap = couple.heap};
    for (unsigned smaller = 0; smaller < couple.heap; smaller++)
        add_child(&children, &(KeyChild){&couple.key, 1, .heap = smaller ^ couple.heap});
    if (!proof->failed)
        (void)key_children_visit(proof_children(proof, 0), couple.key, add_child, &children);
    for (size_t i = 0; loss && i < children.count && !proof->failed; i++) {
        Couple left;
        if (!search_keys(proof, &children.items[i], false, ENGINE_NO_BUDGET, &left))
            out_of_budget(proof, couple.key);
    }
    if (!loss)
        find_losing_child(proof, couple, &children);
    while (children.count)
        position_free(&children.items[--children.count]);
    free(children.items);
}

bool gaps_close(Proof *proof, const Numbers *goals) {
    bool first = !proof->engine;
    for (size_t i = 0; i < goals->count && proof_poll(proof) && begin_search(proof); i++)
        close_gap(proof, graph_goal(&proof->graph, goals->at[i]));
    return end_searches(proof, first);
}
