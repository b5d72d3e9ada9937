#include "search/eval/pn_init.h"

float estimate_size(const SearchParams *params, const SizeFeatures *features) {
    return params->size_moves * rough_log2(features->moves + 1) +
           params->size_lives *
               rough_log2((float)(features->lives + features->other_lives + !features->lives)) +
           params->size_spots * rough_log2(1 + (float)features->most / params->size_spots_unit) +
           params->size_per_spot * (float)features->most +
           params->size_per_slot * (float)features->slots +
           params->size_per_region * ((float)features->regions - 4) +
           params->size_per_other_land * (float)features->other_lands +
           params->size_per_tree * (float)features->trees +
           params->size_per_other_life * (float)features->other_lives;
}

void estimate_take_claim(Estimate *estimate, Fact claim) {
    for (unsigned k = 0; k < GUESSES; k++) {
        Outcome outcome = fact_outcome(claim, k);
        if (outcome == OUTCOME_WIN)
            estimate->chance[k] = 1;
        if (outcome == OUTCOME_LOSS) {
            estimate->chance[k] = CHANCE_SURE - GUESSES;
            estimate->policy[k] = INT8_MAX;
        }
    }
}

void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]) {
    float total = 1; /* for the nimbers past the guesses */
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] = (float)(estimate->chance[k] & ((fact.excluded >> k & 1) - 1));
    float share = 1 / total;
    for (unsigned k = 0; k < GUESSES; k++)
        chances[k] *= share;
}

static float policy_of(const Estimate *estimate, unsigned heap) {
    return (float)estimate->policy[heap < GUESSES ? heap : GUESSES - 1] / POLICY_UNIT;
}

ProofNumbers estimate_proof(const SearchParams *params, const Estimate *estimate, unsigned heap,
                            float chance) {
    float policy = policy_of(estimate, heap);
    float win = (float)estimate->win_cost[heap < GUESSES ? heap : GUESSES - 1] / POLICY_UNIT +
                params->win_policy * policy +
                params->win_leaf_slope * (rough_log2(estimate->size) - params->size_baseline);
    float loss = -policy - params->loss_chance * rough_log2(chance + params->loss_floor);
    return (ProofNumbers){estimate->size * rough_exp2(win) / (1 - chance + params->win_floor),
                          params->loss_factor * estimate->size * rough_exp2(loss)};
}

float estimate_chance(const Estimate *estimate, Fact fact, unsigned heap) {
    if (heap >= GUESSES || fact.excluded >> heap & 1)
        return 0;
    unsigned total = 1;
    for (unsigned k = 0; k < GUESSES; k++)
        total += estimate->chance[k] & ((fact.excluded >> k & 1) - 1);
    return (float)estimate->chance[heap] / (float)total;
}

unsigned estimate_likeliest(const Estimate *estimate, Fact fact) {
    unsigned best = fact_next_heap(fact);
    for (unsigned k = best + 1; k < GUESSES; k++) {
        if (!(fact.excluded >> k & 1) && estimate->chance[k] > estimate->chance[best])
            best = k;
    }
    return best;
}

float estimate_uncertainty(const Estimate *estimate) {
    float same = 0;
    for (unsigned k = 0; k < GUESSES; k++)
        same += (float)estimate->chance[k] * (float)estimate->chance[k];
    return 1 - same / CHANCE_SURE / CHANCE_SURE;
}

float estimate_prior_penalty(const SearchParams *params, const Estimate *estimate, Fact fact,
                             unsigned heap) {
    float chance = estimate_chance(estimate, fact, heap);
    return -params->prior_policy * policy_of(estimate, heap) -
           params->prior_chance * rough_log2(chance + params->loss_floor);
}
