#include "train/samples.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "search/eval/features.h"
#include "search/eval/pn_init.h"
#include "train/tuning.h"

enum {
    RIVALS = 64, /* features counted for each pair of rows */
    SEEN_MIN = 3,
};

typedef struct {
    unsigned regions, parity;
    float size;
    unsigned ends[SAMPLE_REGIONS_MAX];
    uint32_t hashes[FEATURES_MAX + SAMPLE_REGIONS_MAX * COUNT_FEATURES];
} Described;

static bool describe(Key key, Described *described) {
    Land land;
    Features features;
    if (!key_to_land(key, &land) || land.regions > SAMPLE_REGIONS_MAX)
        return false;
    features_of_skeleton(&land, &features);
    described->regions = land.regions;
    SizeFeatures bulk = {0};
    for (unsigned r = 0, from = 0, to = 0; r < land.regions; r++) {
        while (from < features.regions[r].end)
            described->hashes[to++] = features.hashes[from++];
        bulk.moves += features.regions[r].moves;
        if (land.untouched[r]) {
            size_features_add_spots(&bulk, features.regions[r].moves_per_spot, land.untouched[r]);
            features_of_count(&features.regions[r], land.untouched[r], described->hashes + to);
            to += COUNT_FEATURES;
        }
        described->ends[r] = to;
    }
    bulk.lives = land_lives(&land);
    described->parity = bulk.lives & 1;
    SearchParams params = params_default(RULES_NORMAL);
    described->size = estimate_size(&params, &bulk);
    return true;
}

typedef struct {
    uint16_t tags[RIVALS];
    float counts[RIVALS];
} Rivals;

/* Counts in bounded space: a newcomer with no place takes over that of the rarest, with its count,
 * so that common features stay (Metwally, Agrawal and El Abbadi, 2005). */
static void count_feature(Rivals *rivals, uint16_t tag, float weight) {
    unsigned rarest = 0;
    for (unsigned i = 0; i < RIVALS; i++) {
        if (rivals->tags[i] == tag) {
            rivals->counts[i] += weight;
            return;
        }
        rarest = rivals->counts[i] < rivals->counts[rarest] ? i : rarest;
    }
    rivals->tags[rarest] = tag;
    rivals->counts[rarest] += weight;
}

static float fact_repeats(const Example *example) {
    Fact fact = example->fact;
    if (fact_is_empty(fact))
        return 0;
    if (example->stake > 0)
        return fact.exact ? powf(example->stake, FACT_STAKE) * LOSS_REPEATS : WIN_REPEATS;
    return SIDE_REPEATS * exp2f(FACT_STAKE * (float)fact.cost + (fact.exact ? 1.0F : 0.0F));
}

float decision_repeats(const Decision *decision) {
    return DECISION_REPEATS * sqrtf(decision->stake) / (float)decision->alike;
}

/* How often an epoch will correct each example for the sake of decisions, roughly. */
static float *count_shown(const Dataset *dataset, const Decisions *decisions) {
    float *shown = alloc_zeroed(dataset->count, sizeof *shown);
    for (size_t i = 0; i < decisions->count; i++) {
        const Decision *decision = &decisions->decisions[i];
        const Item *items = decisions->items + decision->first;
        float repeats = decision_repeats(decision);
        for (uint32_t j = 0; j < decision->count; j++)
            shown[items[j].example] +=
                j < items->lands ? repeats : repeats / (float)decision->count;
    }
    return shown;
}

/* Of the examples that weigh less than `least`, a sample stands for all. Returns what one weighs
 * then: nothing, or at least that. */
static float sampled(size_t example, float weight, float least) {
    if (weight >= least)
        return weight;
    return weight * 1024 > least * (float)(hash_pair(example, 0) % 1024) ? least : 0;
}

static void assign_rows(const Dataset *dataset, const float *shown, Weights *weights) {
    Rivals *pairs = alloc_zeroed(NET_ROWS / 2, sizeof *pairs);
    Described described;
    for (size_t i = 0; i < dataset->count; i++) {
        float weight = sampled(i, shown[i] + fact_repeats(&dataset->examples[i]), 1);
        if (weight <= 0 || !describe(dataset_key(dataset, i), &described))
            continue;
        for (unsigned f = 0; f < described.ends[described.regions - 1]; f++) {
            uint32_t feature = described.hashes[f];
            count_feature(&pairs[net_first_row(feature) / 2], net_tag(feature), weight);
        }
    }
    for (unsigned row = 0; row < NET_ROWS; row++) {
        const Rivals *rivals = &pairs[row / 2];
        float most = weights->owners[row] ? INFINITY : SEEN_MIN - 1;
        for (unsigned i = 0; i < RIVALS; i++) {
            if (rivals->counts[i] > most && rivals->tags[i] != weights->owners[row ^ 1]) {
                most = rivals->counts[i];
                weights->owners[row] = rivals->tags[i];
            }
        }
    }
    free(pairs);
}

Samples samples_create(const Dataset *dataset, const Decisions *decisions, Weights *weights) {
    float *shown = count_shown(dataset, decisions);
    assign_rows(dataset, shown, weights);
    Samples samples = {alloc_zeroed(dataset->count, sizeof(Sample)), dataset->count, NULL};
    size_t used = 0;
    size_t capacity = 0;
    Described described;
    for (size_t i = 0; i < dataset->count; i++) {
        float repeats = sampled(i, fact_repeats(&dataset->examples[i]), REPEATS_LEAST);
        if (repeats + shown[i] <= 0 || !describe(dataset_key(dataset, i), &described))
            continue;
        samples.samples[i] =
            (Sample){used & 0xFFFFFFFFFFFFFF,   described.regions & 0x7F, described.parity & 1,
                     dataset->examples[i].fact, described.size,           repeats};
        samples.rows = alloc_reserve(
            samples.rows, &capacity,
            used + described.ends[described.regions - 1] + described.regions, sizeof(uint16_t));
        for (unsigned r = 0, first = 0; r < described.regions; first = described.ends[r++]) {
            used += net_rows(weights, described.hashes + first, described.ends[r] - first,
                             samples.rows + used);
            samples.rows[used++] = SAMPLE_REGION_END;
        }
    }
    free(shown);
    return samples;
}

void samples_free(Samples *samples) {
    free(samples->samples);
    free(samples->rows);
}
