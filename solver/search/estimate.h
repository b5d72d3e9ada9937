/* First guesses at an unexpanded key: how likely each nimber is, and how large a proof would be. */
#ifndef SPROUTS_SEARCH_ESTIMATE_H
#define SPROUTS_SEARCH_ESTIMATE_H

#include "search/search.h"

enum { GUESSES = 8, CHANCE_SURE = 65535, EASE_UNIT = 8 };

typedef struct {
    uint16_t chance[GUESSES]; /* of each nimber, out of CHANCE_SURE; never 0 */
    int8_t ease[GUESSES];     /* eighths of a halving of the cost of proving each */
    float size;               /* of a proof, in arbitrary units */
} Estimate;

/* The chance of each small nimber, once those that `fact` excludes are ruled out. */
void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]);
float estimate_chance(const Estimate *estimate, Fact fact, unsigned heap);

/* The proof numbers of a leaf that is a loss with that chance. */
Proof estimate_proof(const Estimate *estimate, unsigned heap, float chance);

/* The factor that a couple's first guess leaves on its loss number once it is expanded. */
float estimate_doubt(const Estimate *estimate, Fact fact, unsigned heap);

/* 2^x and log2(x), to within a few percent: a float's bits are nearly its logarithm. */
static inline float rough_exp2(float x) {
    int32_t bits = (int32_t)((x + 127) * (1 << 23));
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float rough_log2(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (float)bits / (1 << 23) - 127;
}

#endif
