/* Heuristic initialisation of proof numbers, from an estimate of an unexpanded key: how likely each
 * nimber is, and how large a proof would be. */
#ifndef SPROUTS_SEARCH_EVAL_PN_INIT_H
#define SPROUTS_SEARCH_EVAL_PN_INIT_H

#include "game/position/fact.h"
#include "search/eval/net.h"
#include "search/params.h"
#include "search/types.h"

/* The logarithm of a size is kept low enough for sums of numbers to stay finite. */
static const float SIZE_LOG_MAX = 64;

/* The policy logit that earns no bonus. Training keeps those of chosen moves near it. */
static const float POLICY_BASELINE = -2;

enum { CHANCE_SURE = 65535, POLICY_UNIT = 8 };

typedef struct {
    uint16_t chance[GUESSES]; /* of each nimber, out of CHANCE_SURE; never 0 */
    int8_t policy[GUESSES];   /* the policy bonus of each: eighths of a halving of its cost */
    int8_t win_cost[GUESSES]; /* eighths of a doubling of the cost of excluding each */
    float size;               /* of a proof, in arbitrary units */
} Estimate;

/* What makes a land large. */
typedef struct {
    float moves;
    unsigned lives, regions;
    unsigned slots, most;        /* the regions with untouched spots, and their largest count */
    unsigned other_lands, trees; /* in the rest of a misere sum, */
    unsigned other_lives;        /* whose trees count by their heights */
} SizeFeatures;

/* Adds a region's untouched spots. */
static inline void size_features_add_spots(SizeFeatures *features, float moves_per_spot,
                                           unsigned count) {
    features->moves += moves_per_spot * (float)count;
    features->lives += 3 * count;
    features->slots++;
    features->most = count > features->most ? count : features->most;
}

/* The binary logarithm of a land's size. */
float estimate_size(const SearchParams *params, const SizeFeatures *features);

/* Makes an estimate expect what a claim says. */
void estimate_take_claim(Estimate *estimate, Fact claim);

/* The chance of each small nimber, once those that `fact` excludes are ruled out. */
void estimate_chances(const Estimate *estimate, Fact fact, float chances[GUESSES]);
float estimate_chance(const Estimate *estimate, Fact fact, unsigned heap);

/* The proof numbers of a leaf that is a loss with that chance. */
ProofNumbers estimate_proof(const SearchParams *params, const Estimate *estimate, unsigned heap,
                            float chance);

/* The likeliest nimber that `fact` does not exclude. */
unsigned estimate_likeliest(const Estimate *estimate, Fact fact);

/* The chance that two draws of the nimber would differ. */
float estimate_uncertainty(const Estimate *estimate);

/* How many doublings a couple's first guess leaves on its loss number once it is expanded. */
float estimate_prior_penalty(const SearchParams *params, const Estimate *estimate, Fact fact,
                             unsigned heap);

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
