#include "search/eval/misere_features.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/hash.h"
#include "search/eval/features.h"

/* Larger caches are slower to touch than they are worth. */
enum { MEMORY_MAX = 16 << 20 };

FeatureCache feature_cache_create(const Weights *weights, Skeletons *skeletons, RctCache *rct_cache,
                                  size_t memory) {
    size_t count = 1 + (memory < MEMORY_MAX ? memory : MEMORY_MAX) / sizeof(SummandFeatures);
    SearchParams *params = alloc_zeroed(1, sizeof *params);
    *params = params_default(RULES_NORMAL);
    return (FeatureCache){.params = params,
                          .evaluator = {.params = params,
                                        .weights = weights,
                                        .kernel = net_kernel(0),
                                        .skeletons = skeletons,
                                        .cache = eval_cache_create()},
                          .rct_cache = rct_cache,
                          .items = alloc_map(count * sizeof(SummandFeatures)),
                          .count = count};
}

void feature_cache_destroy(FeatureCache *looks) {
    free(looks->evaluator.cache);
    free(looks->params);
    alloc_unmap(looks->items, looks->count * sizeof(SummandFeatures));
}

static void add_features(SummandFeatures *look, const uint32_t *hashes, unsigned count) {
    uint8_t *end = &look->ends[look->groups - 1];
    for (unsigned i = 0; i < count && *end < LOOK_FEATURES; i++)
        look->features[(*end)++] = (uint16_t)(hashes[i] >> 16);
}

/* Past the last group that fits, features join that one. */
static void begin_group(SummandFeatures *look) {
    if (look->groups == LOOK_GROUPS)
        return;
    look->ends[look->groups] = (uint8_t)look_features(look);
    look->groups++;
}

static void look_at_land(FeatureCache *looks, const Summand *summand, SummandFeatures *look) {
    Land land;
    Features features;
    if (!key_to_land(summand->key, &land))
        return;
    features_of_skeleton(&land, &features);
    for (unsigned r = 0, first = 0; r < land.regions; first = features.regions[r++].end) {
        const RegionFeatures *region = &features.regions[r];
        begin_group(look);
        if (land.untouched[r]) {
            uint32_t counted[COUNT_FEATURES];
            features_of_count(region, land.untouched[r], counted);
            add_features(look, counted, COUNT_FEATURES);
        }
        add_features(look, features.hashes + first, region->end - first);
        look->moves += region->moves + region->moves_per_spot * (float)land.untouched[r];
    }
    look->lives = (uint16_t)summand->lives;
    look->parity = summand->lives & 1;
    Estimate normal = eval_key(&looks->evaluator, summand->key);
    for (unsigned k = 0; k < GUESSES; k++)
        look->normal[(k ^ look->parity) % LOOK_NIMBERS] += (float)normal.chance[k] / CHANCE_SURE;
}

static unsigned kind_of(const RctNode *trunk) {
    return trunk->nimber % 8U * 8 + trunk->value % 8U;
}

static void look_at_tree(FeatureCache *looks, Key code, SummandFeatures *look) {
    RctId tree = rct_cache_tree(looks->rct_cache, code);
    const RctPool *pool = &looks->rct_cache->pool;
    const RctNode *trunk = &pool->nodes[tree];
    RctOptions options = rct_options(pool, tree);
    uint64_t kinds = 0;
    for (size_t i = 0; i < options.count; i++)
        kinds |= 1ULL << kind_of(&pool->nodes[options.trees[i]]);
    uint32_t hashes[] = {(uint32_t)trunk->shape, (uint32_t)hash_pair(1, kind_of(trunk)),
                         (uint32_t)hash_pair(2, kinds),
                         (uint32_t)hash_pair(3, kind_of(trunk) * 256 + trunk->height)};
    begin_group(look);
    add_features(look, hashes, sizeof hashes / sizeof *hashes);
    look->moves = (float)options.count;
    look->lives = trunk->height;
    look->parity = trunk->nimber & 1;
    look->normal[(trunk->nimber ^ look->parity) % LOOK_NIMBERS] = 1;
}

const SummandFeatures *feature_cache_at(FeatureCache *looks, const Summand *summand) {
    uint64_t hash = XXH3_64bits(summand->key.bytes, summand->key.size) | 1;
    SummandFeatures *look = &looks->items[(hash >> 32) * looks->count >> 32];
    if (look->hash == hash)
        return look;
    memset(look, 0, offsetof(SummandFeatures, ends));
    look->hash = hash;
    if (summand->key.bytes[0] <= CODE_NODES_MAX)
        look_at_tree(looks, summand->key, look);
    else
        look_at_land(looks, summand, look);
    return look;
}
