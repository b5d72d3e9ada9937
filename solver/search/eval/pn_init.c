#include "search/eval/pn_init.h"

#include "search/tuning.h"

float estimate_size(const SizeFeatures *bulk) {
    return MOVES_POWER * rough_log2(bulk->moves + 1) +
           LIVES_POWER * rough_log2((float)bulk->lives) +
           CROWD_POWER * rough_log2(1 + (float)bulk->most / CROWD) + MOST_COST * (float)bulk->most +
           SLOT_COST * (float)bulk->slots;
}

void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]) {
    float total = 1; /* for the nimbers past the guesses */
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] = fact.excluded >> k & 1 ? 0 : (float)estimate->chance[k];
    float share = 1 / total;
    for (unsigned k = 0; k < GUESSES; k++)
        chances[k] *= share;
}

static float ease_of(const Estimate *estimate, unsigned heap) {
    return (float)estimate->ease[heap < GUESSES ? heap : GUESSES - 1] / EASE_UNIT;
}

ProofNumbers estimate_proof(const Estimate *estimate, unsigned heap, float chance) {
    float ease = ease_of(estimate, heap);
    float win = WIN_EASE * ease + WIN_LEAF * (rough_log2(estimate->size) - USUAL_SIZE);
    float loss = -ease - CHANCE_POWER * rough_log2(chance + LOSS_FLOOR);
    return (ProofNumbers){estimate->size * rough_exp2(win) / (1 - chance + WIN_FLOOR),
                          LOSS_COST * estimate->size * rough_exp2(loss)};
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

float estimate_unsureness(const Estimate *estimate) {
    float same = 0;
    for (unsigned k = 0; k < GUESSES; k++)
        same += (float)estimate->chance[k] * (float)estimate->chance[k];
    return 1 - same / CHANCE_SURE / CHANCE_SURE;
}

float estimate_doubt(const Estimate *estimate, Fact fact, unsigned heap) {
    float chance = estimate_chance(estimate, fact, heap);
    return -DOUBT_EASE * ease_of(estimate, heap) - DOUBT_CHANCE * rough_log2(chance + LOSS_FLOOR);
}
