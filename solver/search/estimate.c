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

static float ease_of(const Estimate *estimate, unsigned heap) {
    return (float)estimate->ease[heap < GUESSES ? heap : GUESSES - 1] / EASE_UNIT;
}

Proof estimate_proof(const Estimate *estimate, unsigned heap, float chance) {
    float loss = LOSS_COST * rough_exp2(-ease_of(estimate, heap)) * estimate->size;
    return (Proof){estimate->size / (1 - chance + WIN_FLOOR), loss / (chance + LOSS_FLOOR)};
}

float estimate_chance(const Estimate *estimate, Fact fact, unsigned heap) {
    float chances[GUESSES];
    estimate_chances(estimate, fact, chances);
    return heap < GUESSES ? chances[heap] : 0;
}

float estimate_doubt(const Estimate *estimate, Fact fact, unsigned heap) {
    float chance = estimate_chance(estimate, fact, heap);
    return rough_exp2(-DOUBT_POWER * (ease_of(estimate, heap) + rough_log2(chance + LOSS_FLOOR)));
}
