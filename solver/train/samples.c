#include "train/samples.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "search/eval/features.h"
#include "search/eval/rest.h"
#include "train/tuning.h"

enum {
    RIVALS = 64, /* features counted for each pair of rows */
    SEEN_MIN = 3,
    READER_MEMORY = 64 << 20,
};

/* A key as the net sees it, and what it takes to work that out. */
typedef struct {
    SearchParams params;
    RctCache trees;
    RestReader *reader; /* NULL but in misere play */
    unsigned groups, offset;
    float size;
    unsigned ends[SAMPLE_REGIONS_MAX];
    uint32_t hashes[FEATURES_MAX + REST_FEATURES_MAX + GUESS_FEATURES];
} Described;

static unsigned feature_count(const Described *described) {
    return described->groups ? described->ends[described->groups - 1] : 0;
}

/* Adds the land's regions to the groups. */
static bool describe_land(Key key, Described *described, SizeFeatures *size) {
    Land land;
    Features features;
    if (!key_to_land(key, &land) || described->groups + land.regions >= SAMPLE_REGIONS_MAX)
        return false;
    features_of_skeleton(&land, &features);
    if (feature_count(described) + features.regions[land.regions - 1].end +
            land.regions * COUNT_FEATURES >
        FEATURES_MAX)
        return false;
    for (unsigned r = 0, from = 0, to = feature_count(described); r < land.regions; r++) {
        while (from < features.regions[r].end)
            described->hashes[to++] = features.hashes[from++];
        size->moves += features.regions[r].moves;
        if (land.untouched[r]) {
            size_features_add_spots(size, features.regions[r].moves_per_spot, land.untouched[r]);
            features_of_count(&features.regions[r], land.untouched[r], described->hashes + to);
            to += COUNT_FEATURES;
        }
        described->ends[described->groups++] = to;
    }
    size->regions = land.regions;
    size->lives = land_lives(&land);
    described->offset = size->lives & 1;
    return true;
}

static bool describe_sum(Key key, Described *described, SizeFeatures *size) {
    SplitSum split;
    RestFeatures rest;
    rest_split(key, summands_largest(key), &split);
    for (Summand summand; summands_take(&key, &summand) && summand.lives;) {
        if (!describe_land(summand.key, described, &(SizeFeatures){0}))
            return false;
    }
    rest_features(described->reader, split.rest, &rest);
    unsigned first = feature_count(described);
    memcpy(described->hashes + first, rest.hashes, rest.count * sizeof *rest.hashes);
    const LandView *land = rest_view(described->reader, split.land);
    *size = land->size;
    rest_guess_features(land->guess, size->lives, rest.kind,
                        described->hashes + first + rest.count);
    described->ends[described->groups++] = first + rest.count + GUESS_FEATURES;
    described->offset = land->guess.nimber ^ rest.nimber;
    rest_add_size(&rest.size, size);
    return true;
}

static bool describe(Key key, Described *described) {
    SizeFeatures size = {0};
    described->groups = described->offset = 0;
    if (!(described->reader ? describe_sum : describe_land)(key, described, &size))
        return false;
    described->size = estimate_size(&described->params, &size);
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

static float fact_repeats(const Example *example, Rules rules) {
    Fact fact = example->fact;
    if (fact_is_empty(fact))
        return 0;
    if (example->stake > 0)
        return powf(example->stake, FACT_STAKE) * (fact.exact ? LOSS_REPEATS : WIN_REPEATS);
    return (rules_misere(rules) ? MISERE_SIDE_REPEATS : SIDE_REPEATS) *
           exp2f(FACT_STAKE * (float)fact.cost + (fact.exact ? 1.0F : 0.0F));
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

static void assign_rows(const Dataset *dataset, const float *shown, Described *described,
                        Net *net) {
    Rivals *pairs = alloc_zeroed(net->row_count / 2, sizeof *pairs);
    for (size_t i = 0; i < dataset->count; i++) {
        float weight = sampled(i, shown[i] + fact_repeats(&dataset->examples[i], net->rules), 1);
        if (weight <= 0 || !describe(dataset_key(dataset, i), described))
            continue;
        for (unsigned f = 0; f < feature_count(described); f++) {
            uint32_t feature = described->hashes[f];
            count_feature(&pairs[net_first_row(net, feature) / 2], net_tag(feature), weight);
        }
    }
    uint16_t *owners = net_owners(net);
    for (unsigned row = 0; row < net->row_count; row++) {
        const Rivals *rivals = &pairs[row / 2];
        float most = owners[row] ? INFINITY : SEEN_MIN - 1;
        for (unsigned i = 0; i < RIVALS; i++) {
            if (rivals->counts[i] > most && rivals->tags[i] != owners[row ^ 1]) {
                most = rivals->counts[i];
                owners[row] = rivals->tags[i];
            }
        }
    }
    free(pairs);
}

Samples samples_create(const Dataset *dataset, const Decisions *decisions, const Weights *weights,
                       Net *net) {
    Described described = {.params = params_default(net->rules),
                           .trees = rct_cache_create(net->rules)};
    if (rules_misere(net->rules))
        described.reader =
            rest_reader_create(net->rules, weights, NULL, &described.trees, READER_MEMORY);
    float *shown = count_shown(dataset, decisions);
    assign_rows(dataset, shown, &described, net);
    Samples samples = {alloc_zeroed(dataset->count, sizeof(Sample)), dataset->count, NULL};
    size_t used = 0;
    size_t capacity = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        float repeats = sampled(i, fact_repeats(&dataset->examples[i], net->rules), REPEATS_LEAST);
        if (repeats + shown[i] <= 0 || !describe(dataset_key(dataset, i), &described))
            continue;
        samples.samples[i] = (Sample){used & 0x3FFFFFFFFFFFFF,
                                      described.groups & 0x7F,
                                      described.offset & 7,
                                      dataset->examples[i].fact,
                                      dataset->examples[i].costs,
                                      described.size,
                                      repeats};
        samples.rows =
            alloc_reserve(samples.rows, &capacity,
                          used + feature_count(&described) + described.groups, sizeof(uint16_t));
        for (unsigned r = 0, first = 0; r < described.groups; first = described.ends[r++]) {
            used += net_rows(net, described.hashes + first, described.ends[r] - first,
                             samples.rows + used);
            samples.rows[used++] = SAMPLE_REGION_END;
        }
    }
    free(shown);
    rest_reader_destroy(described.reader);
    rct_cache_destroy(&described.trees);
    return samples;
}

void samples_free(Samples *samples) {
    free(samples->samples);
    free(samples->rows);
}
