#include "search/dfpn/child.h"

ProofNumbers component_numbers(const Component *part, unsigned heap, const PnTable *numbers) {
    const ProofNumbers *searched = pn_table_get(numbers, part->hash, heap);
    if (searched)
        return *searched;
    return estimate_proof(&part->estimate, heap,
                          estimate_chance(&part->estimate, part->fact, heap));
}

/* Aims a branch at the next heap of one of its smaller parts. Returns what the part's nimber should
 * cost, and adds the likely nimber to `likely`. */
static float aim_at(ChildEntry *branch, const Component *part, const PnTable *numbers,
                    unsigned *likely) {
    unsigned heap = fact_next_heap(part->fact);
    unsigned guess = estimate_likeliest(&part->estimate, part->fact);
    ProofNumbers proof = component_numbers(part, heap, numbers);
    float beyond =
        guess == heap ? PN_INFINITY : proof.win + component_numbers(part, guess, numbers).loss;
    branch->next = (uint8_t)(part - branch->parts);
    branch->next_heap = (uint8_t)heap;
    branch->next_proof = proof;
    branch->lower = beyond < proof.loss;
    *likely ^= branch->lower ? guess : heap;
    return branch->lower ? beyond : proof.loss;
}

/* The chance that the open parts' nimbers add up to `heap`. */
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

/* Two or more parts are open: the nimbers of all but the largest come first. */
static void weigh_sum(ChildEntry *branch, const Component *const *open, unsigned count,
                      unsigned heap, const PnTable *numbers) {
    float cost = 0;
    unsigned likely = heap;
    for (unsigned i = count - 1; i-- > 0;)
        cost += aim_at(branch, open[i], numbers, &likely);
    const Component *largest = open[count - 1];
    const ProofNumbers *searched = pn_table_get(numbers, largest->hash, likely);
    ProofNumbers rest =
        searched ? *searched
                 : estimate_proof(&largest->estimate, likely, chance_of_sum(open, count, heap));
    if (fact_outcome(largest->fact, likely) == OUTCOME_WIN)
        rest.win = 0;
    branch->proof = (ProofNumbers){cost + rest.win, cost + rest.loss};
    branch->last = false;
}

Outcome child_update(ChildEntry *branch, const PnTable *numbers) {
    const Component *open[UINT8_MAX];
    unsigned count = 0;
    unsigned heap = branch->heap;
    for (const Component *part = branch->parts; part < branch->parts + branch->count; part++) {
        heap ^= part->fact.nimber;
        open[count] = part;
        count += !part->fact.exact;
    }
    if (!count)
        return heap ? OUTCOME_WIN : OUTCOME_LOSS;
    if (count > 1) {
        weigh_sum(branch, open, count, heap, numbers);
        branch->work =
            (float)pn_table_work(numbers, branch->parts[branch->next].hash, branch->next_heap);
        return OUTCOME_UNKNOWN;
    }
    if (fact_outcome(open[0]->fact, heap) == OUTCOME_WIN)
        return OUTCOME_WIN;
    branch->next = (uint8_t)(open[0] - branch->parts);
    branch->next_heap = (uint8_t)heap;
    branch->last = true;
    branch->work = (float)pn_table_work(numbers, open[0]->hash, heap);
    branch->proof = branch->next_proof = component_numbers(open[0], heap, numbers);
    return OUTCOME_UNKNOWN;
}
