#include "search/estimate.h"

#include "search/tuning.h"

void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]) {
    float total = 1; /* for the nimbers past the guesses */
    for (unsigned k = 0; k < GUESSES; k++)
        total += chances[k] = fact.excluded >> k & 1 ? 0 : (float)estimate->chance[k];
    float share = 1 / total;
    for (unsigned k = 0; k < GUESSES; k++)
        chances[k] *= share;
}

Proof estimate_proof(const Estimate *estimate, unsigned heap, float chance) {
    float size = estimate->size;
    float effort = rough_exp2((float)estimate->ease[heap < GUESSES ? heap : GUESSES - 1] / -8);
    return (Proof){size / (1 - chance + WIN_FLOOR),
                   (LOSS_COST + HEAP_COST * (float)heap) * effort * size *
                       rough_exp2(LOSS_POWER * (rough_log2(size) - 8)) / (chance + LOSS_FLOOR)};
}

float estimate_doubt(const Estimate *estimate, Fact fact, unsigned heap) {
    float chances[GUESSES];
    estimate_chances(estimate, fact, chances);
    float chance = heap < GUESSES ? chances[heap] : 0;
    float ease = (float)estimate->ease[heap < GUESSES ? heap : GUESSES - 1] / 8;
    return rough_exp2(-DOUBT_POWER * (ease + rough_log2(chance + LOSS_FLOOR)));
}
