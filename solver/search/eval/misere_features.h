/* What the pupil sees of each land or tree of a sum, in a cache where a newcomer takes the place
 * of another. Looks only order the search, so they go by a hash alone. */
#ifndef SPROUTS_SEARCH_EVAL_MISERE_FEATURES_H
#define SPROUTS_SEARCH_EVAL_MISERE_FEATURES_H

#include "game/misere/rct_cache.h"
#include "search/eval/eval.h"

enum { LOOK_NIMBERS = 4, LOOK_GROUPS = 16, LOOK_FEATURES = 104 };

/* A group of features for each region, as far as they fit, or one for a tree. */
typedef struct {
    uint64_t hash;
    float normal[LOOK_NIMBERS]; /* the chances of its nimber in normal play, XOR `parity` */
    float moves;
    uint16_t lives; /* a tree's height */
    uint8_t parity, groups;
    uint8_t ends[LOOK_GROUPS];
    uint16_t features[LOOK_FEATURES];
} SummandFeatures;

typedef struct {
    Evaluator evaluator;
    SearchParams *params;
    RctCache *rct_cache;
    SummandFeatures *items;
    size_t count;
} FeatureCache;

/* It borrows the grove, and the skeletons, whose era a look may end. */
FeatureCache feature_cache_create(const Weights *weights, Skeletons *skeletons, RctCache *rct_cache,
                                  size_t memory);
void feature_cache_destroy(FeatureCache *looks);

/* Valid until the next call. */
const SummandFeatures *feature_cache_at(FeatureCache *looks, const Summand *summand);

static inline unsigned look_features(const SummandFeatures *look) {
    return look->groups ? look->ends[look->groups - 1] : 0;
}

#endif
