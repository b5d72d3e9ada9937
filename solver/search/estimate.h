/* First guesses at an unexpanded key: how likely each nimber is, and how large a proof would be. */
#ifndef SPROUTS_SEARCH_ESTIMATE_H
#define SPROUTS_SEARCH_ESTIMATE_H

#include "search/search.h"

enum { GUESSES = 8, CHANCE_SURE = 65535 };

typedef struct {
    uint16_t chance[GUESSES]; /* of each nimber, out of CHANCE_SURE; never 0 */
    float size;               /* of a proof, in arbitrary units */
} Estimate;

/* The chance of each small nimber, once those that `fact` excludes are ruled out. */
void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]);

/* The proof numbers of a leaf that is a loss with that chance. */
Proof estimate_proof(float size, float chance);

#endif
