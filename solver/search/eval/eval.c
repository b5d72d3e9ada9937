#include "search/eval/eval.h"

#include <math.h>

#include "game/position/pack.h"
#include "search/eval/features.h"
#include "search/eval/shadow.h"

typedef struct {
    Vector rows;
    RegionFeatures profile;
} Slot;

typedef struct {
    Vector fixed; /* the regions with no untouched spot, clamped and summed */
    float moves;
    unsigned lives, regions;
    Slot slots[];
} Accumulator;

/* What the net and the size say of a land, before its shadow has a say. */
typedef struct {
    uint64_t hash;
    int16_t outputs[NET_OUTPUTS];
    float size; /* its logarithm */
    uint16_t lives;
    uint8_t slots;
} EvalEntry;

enum { REGIONS_CACHED = 1 << 11, LANDS_CACHED = 1 << 14 };

/* Both are found by hash alone: a collision gives a poor guess, no more. */
struct EvalCache {
    uint32_t settings[REGIONS_CACHED];
    Vector regions[REGIONS_CACHED];
    EvalEntry lands[LANDS_CACHED];
};

EvalCache *eval_cache_create(void) {
    return alloc_zeroed(1, sizeof(EvalCache));
}

/* The sum of the rows of a region's features, all of which its setting determines. */
static const Vector *region_rows(const Evaluator *evaluator, const Features *features,
                                 unsigned region) {
    const RegionFeatures *profile = &features->regions[region];
    size_t place = profile->setting % REGIONS_CACHED;
    if (evaluator->cache->settings[place] != profile->setting) {
        uint16_t rows[FEATURES_MAX];
        unsigned first = region ? profile[-1].end : 0;
        unsigned count =
            net_rows(evaluator->weights, features->hashes + first, profile->end - first, rows);
        evaluator->kernel->sum_rows(evaluator->weights, rows, count,
                                    &evaluator->cache->regions[place]);
        evaluator->cache->settings[place] = profile->setting;
    }
    return &evaluator->cache->regions[place];
}

static const Accumulator *accumulate(const Evaluator *evaluator, Key key, Skeleton *skeleton) {
    Land land;
    Features features;
    (void)pack_unpack(key, &land);
    features_of_skeleton(&land, &features);
    Accumulator *accumulator =
        skeletons_take(evaluator->skeletons, sizeof *accumulator + skeleton->slots * sizeof(Slot));
    *accumulator = (Accumulator){0};
    Slot *slot = accumulator->slots;
    for (unsigned r = 0; r < land.regions; r++) {
        const RegionFeatures *region = &features.regions[r];
        accumulator->moves += region->moves;
        if (land.untouched[r])
            slot++->profile = *region;
        if (!evaluator->weights)
            continue;
        const Vector *rows = region_rows(evaluator, &features, r);
        if (land.untouched[r])
            slot[-1].rows = *rows;
        else
            evaluator->kernel->add_region(evaluator->weights, rows, NULL, 0, &accumulator->fixed);
    }
    memset(land.untouched, 0, land.regions);
    accumulator->lives = land_lives(&land);
    accumulator->regions = land.regions;
    return skeleton->note = accumulator;
}

static void run_net(const Evaluator *evaluator, const Accumulator *accumulator,
                    const uint8_t *counts, unsigned slots, int16_t outputs[NET_OUTPUTS]) {
    Vector land = accumulator->fixed;
    for (unsigned s = 0; s < slots; s++) {
        uint32_t hashes[COUNT_FEATURES];
        uint16_t rows[COUNT_FEATURES];
        features_of_count(&accumulator->slots[s].profile, counts[s], hashes);
        unsigned count = net_rows(evaluator->weights, hashes, COUNT_FEATURES, rows);
        evaluator->kernel->add_region(evaluator->weights, &accumulator->slots[s].rows, rows, count,
                                      &land);
    }
    evaluator->kernel->finish(evaluator->weights, &land, outputs);
}

static bool shadow_has(Fact shadow, unsigned nimber) {
    return shadow.exact && shadow.nimber == nimber;
}

static void set_chances(const SearchParams *params, Estimate *estimate, const int16_t *logits,
                        unsigned parity, Fact shadow) {
    int most = INT16_MIN;
    for (unsigned k = 0; k < GUESSES; k++)
        most = logits[k] > most ? logits[k] : most;
    float odds[GUESSES];
    float total = 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        int below = logits[k ^ parity] - most;
        below = below < -16 * NET_UNIT ? -16 * NET_UNIT : below;
        odds[k] =
            rough_exp2((float)below * params->inverse_temperature * (float)(M_LOG2E / NET_UNIT));
        odds[k] *= k < 4 ? 1 : k < 6 ? params->odds_high : params->odds_highest;
        odds[k] *= shadow.excluded >> k & 1 ? params->shadow_against : 1;
        odds[k] *= shadow_has(shadow, k) ? params->shadow_for : 1;
        total += odds[k];
    }
    if (shadow.exact && shadow.nimber < GUESSES) {
        odds[shadow.nimber] += total * params->shadow_share / (1 - params->shadow_share);
        total /= 1 - params->shadow_share;
    }
    float share = (CHANCE_SURE - 2) / total;
    for (unsigned k = 0; k < GUESSES; k++)
        estimate->chance[k] = (uint16_t)(1 + odds[k] * share);
}

static void set_policy(const SearchParams *params, Estimate *estimate, const int16_t *logits,
                       unsigned parity, Fact shadow) {
    for (unsigned k = 0; k < GUESSES; k++) {
        float least = shadow_has(shadow, k) ? params->shadow_policy : params->policy_least;
        float choice = (float)logits[k ^ parity] / NET_UNIT;
        choice = choice > params->policy_most ? params->policy_most : choice;
        choice = choice < least ? least : choice;
        choice -= shadow_has(shadow, k) ? params->shadow_cost * (float)shadow.cost : 0;
        estimate->policy[k] =
            (int8_t)(POLICY_UNIT * params->policy_weight * (choice - POLICY_BASELINE));
    }
}

static EvalEntry *entry_of(const Evaluator *evaluator, uint64_t hash) {
    return &evaluator->cache->lands[hash >> 8 & (LANDS_CACHED - 1)];
}

void eval_prefetch(const Evaluator *evaluator, uint64_t hash, const Skeleton *skeleton) {
    __builtin_prefetch(entry_of(evaluator, hash));
    size_t size = skeleton->note ? sizeof(Accumulator) + skeleton->slots * sizeof(Slot) : 0;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const uint8_t *)skeleton->note + at);
}

static void evaluate(const Evaluator *evaluator, Key land, Skeleton *skeleton, EvalEntry *entry) {
    const Accumulator *accumulator =
        skeleton->note ? skeleton->note : accumulate(evaluator, land, skeleton);
    const uint8_t *counts = land.bytes + skeleton->size;
    SizeFeatures features = {.moves = accumulator->moves, .lives = accumulator->lives};
    for (unsigned s = 0; s < skeleton->slots; s++)
        size_features_add_spots(&features, accumulator->slots[s].profile.moves_per_spot, counts[s]);
    if (evaluator->weights)
        run_net(evaluator, accumulator, counts, skeleton->slots, entry->outputs);
    entry->lives = (uint16_t)features.lives;
    entry->size = estimate_size(evaluator->params, &features) +
                  evaluator->params->size_per_region * ((float)accumulator->regions - 4);
}

static void set_size(const SearchParams *params, Estimate *estimate, const EvalEntry *entry,
                     bool trained) {
    float high_nimbers = 0;
    for (unsigned k = 2; trained && k < GUESSES; k++)
        high_nimbers += (k < 4 ? params->size_middle_nimber : params->size_high_nimber) *
                        (float)estimate->chance[k];
    float size = entry->size + high_nimbers / CHANCE_SURE * (float)entry->lives +
                 params->size_uncertainty * estimate_uncertainty(estimate);
    estimate->size = rough_exp2(size < SIZE_LOG_MAX ? size : SIZE_LOG_MAX);
}

Estimate eval_land(const Evaluator *evaluator, Key land, uint64_t hash, Skeleton *skeleton) {
    EvalEntry *entry = entry_of(evaluator, hash);
    bool cached = entry->hash == hash && entry->lives && entry->slots < land.size;
    if (!cached) {
        if ((!skeleton || !skeleton->note) &&
            (!skeletons_reserve(evaluator->skeletons, 0) || !skeleton))
            skeleton = skeletons_of_key(evaluator->skeletons, land);
        *entry = (EvalEntry){.hash = hash, .slots = skeleton->slots};
    }
    bool shadowed = evaluator->shadows && entry->slots;
    TtKey tt_key = shadowed ? shadow_tt_key(land, entry->slots) : (TtKey){0};
    uint64_t shadow_hash = tt_key_hash(&tt_key);
    if (shadowed)
        tt_prefetch(evaluator->shadows, shadow_hash);
    if (!cached)
        evaluate(evaluator, land, skeleton, entry);
    Fact shadow = shadowed ? tt_get(evaluator->shadows, &tt_key, shadow_hash) : (Fact){0};
    Estimate estimate;
    set_chances(evaluator->params, &estimate, entry->outputs, entry->lives & 1U, shadow);
    set_policy(evaluator->params, &estimate, entry->outputs + GUESSES, entry->lives & 1U, shadow);
    set_size(evaluator->params, &estimate, entry, evaluator->weights);
    return estimate;
}

Estimate eval_key(const Evaluator *evaluator, Key land) {
    TtKey tt_key = tt_key_of(land);
    return eval_land(evaluator, land, tt_key_hash(&tt_key), NULL);
}
