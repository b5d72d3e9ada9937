#include "search/dfpn/child.h"

static ProofNumbers leaf_numbers(const Component *component, unsigned heap,
                                 const SearchParams *params) {
    return estimate_proof(params, &component->estimate, heap,
                          estimate_chance(&component->estimate, component->fact, heap));
}

ProofNumbers component_numbers(const Component *component, unsigned heap, const PnTable *numbers,
                               const SearchParams *params) {
    const ProofNumbers *searched = pn_table_get(numbers, component->hash, heap);
    return searched ? *searched : leaf_numbers(component, heap, params);
}

/* Aims a child at the next heap of one of its smaller components. Returns what the component's
 * nimber should cost, and adds the likely nimber to `likely`. */
static float aim_at(ChildEntry *child, const Component *component, const PnTable *numbers,
                    const SearchParams *params, unsigned *likely) {
    unsigned heap = fact_next_heap(component->fact);
    unsigned guess = estimate_likeliest(&component->estimate, component->fact);
    ProofNumbers proof = component_numbers(component, heap, numbers, params);
    float beyond = guess == heap
                       ? PN_INFINITY
                       : proof.win + component_numbers(component, guess, numbers, params).loss;
    child->next = (uint8_t)(component - child->components);
    child->next_heap = (uint8_t)heap;
    child->next_proof = proof;
    child->lower = beyond < proof.loss;
    *likely ^= child->lower ? guess : heap;
    return child->lower ? beyond : proof.loss;
}

/* The chance that the open components' nimbers add up to `heap`. */
static float chance_of_sum(const Component *const *open, unsigned count, unsigned heap) {
    if (heap >= GUESSES)
        return 0;
    float chances[GUESSES];
    estimate_chances(&open[0]->estimate, open[0]->fact, chances);
    if (count == 1)
        return chances[heap];
    float total = 0;
    float others[GUESSES];
    if (count == 2)
        estimate_chances(&open[1]->estimate, open[1]->fact, others);
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] *
                 (count == 2 ? others[heap ^ k] : chance_of_sum(open + 1, count - 1, heap ^ k));
    return total;
}

/* Two or more components are open: the nimbers of all but the largest come first. */
static void update_sum(ChildEntry *child, const Component *const *open, unsigned count,
                       unsigned heap, const PnTable *numbers, const SearchParams *params) {
    float cost = 0;
    unsigned likely = heap;
    for (unsigned i = count - 1; i-- > 0;)
        cost += aim_at(child, open[i], numbers, params, &likely);
    const Component *largest = open[count - 1];
    const ProofNumbers *searched = pn_table_get(numbers, largest->hash, likely);
    ProofNumbers rest = searched ? *searched
                                 : estimate_proof(params, &largest->estimate, likely,
                                                  chance_of_sum(open, count, heap));
    if (fact_outcome(largest->fact, likely) == OUTCOME_WIN)
        rest.win = 0;
    child->proof = (ProofNumbers){cost + rest.win, cost + rest.loss};
    child->last = false;
}

Outcome child_update(ChildEntry *child, const PnTable *numbers, const SearchParams *params) {
    const Component *open[UINT8_MAX];
    unsigned count = 0;
    unsigned heap = child->heap;
    for (const Component *component = child->components;
         component < child->components + child->count; component++) {
        heap ^= component->fact.nimber;
        open[count] = component;
        count += !component->fact.exact;
    }
    if (!count)
        return heap ? OUTCOME_WIN : OUTCOME_LOSS;
    if (count > 1) {
        update_sum(child, open, count, heap, numbers, params);
        child->work =
            (float)pn_table_work(numbers, child->components[child->next].hash, child->next_heap);
        return OUTCOME_UNKNOWN;
    }
    if (fact_outcome(open[0]->fact, heap) == OUTCOME_WIN)
        return OUTCOME_WIN;
    child->next = (uint8_t)(open[0] - child->components);
    child->next_heap = (uint8_t)heap;
    child->last = true;
    const ProofNumbers *searched = pn_table_get(numbers, open[0]->hash, heap);
    child->work = searched ? (float)pn_table_work(numbers, open[0]->hash, heap) : 0;
    child->proof = child->next_proof = searched ? *searched : leaf_numbers(open[0], heap, params);
    return OUTCOME_UNKNOWN;
}
