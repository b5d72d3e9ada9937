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

Proof estimate_proof(float size, float chance) {
    return (Proof){size / (1 - chance + WIN_FLOOR), LOSS_COST * size / (chance + LOSS_FLOOR)};
}
