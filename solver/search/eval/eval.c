#include "search/eval/eval.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/vectors.h"
#include "game/answer.h"
#include "game/position/pack.h"
#include "search/eval/rest.h"
#include "search/eval/shadow.h"

enum { KEYS_CACHED = 1 << 14, RESTS_CACHED = 1 << 12 };

/* The names of a key's shadows. */
typedef struct {
    uint64_t counts, land;
} Shadows;

/* What the net and the size say of a key, before its shadows have a say. */
typedef struct {
    uint64_t hash;
    int16_t outputs[NET_OUTPUTS];
    Shadows shadows;
    float size; /* its logarithm */
    uint16_t lives;
    uint8_t offset, rest_nimber;
} EvalEntry;

typedef struct {
    uint64_t hash;
    unsigned nimber, kind;
    Pooled pooled; /* the sum of its rows, not yet clamped */
} Rest;

/* The caches are by hash alone: a collision gives a poor guess, no more. */
struct Evaluator {
    const SearchParams *params;
    Tt *shadows;        /* NULL for none */
    RestReader *reader; /* NULL but in misere play */
    Pooler pooler;
    EvalEntry entries[KEYS_CACHED];
    Rest rests[RESTS_CACHED];
};

Evaluator *eval_create(const EvalSetup *setup) {
    Evaluator *evaluator = alloc_zeroed(1, sizeof *evaluator);
    evaluator->params = setup->params;
    /* Black-and-White nimbers do not follow the period. */
    if (!(setup->without & TECHNIQUE_SHADOW) && setup->rules != RULES_BLACK_WHITE)
        evaluator->shadows = setup->table;
    if (rules_misere(setup->rules))
        evaluator->reader =
            rest_reader_create(setup->rules, setup->weights, setup->trees, setup->memory);
    if (!(setup->without & TECHNIQUE_NET))
        evaluator->pooler.net = weights_net_or_builtin(setup->weights, setup->rules);
    evaluator->pooler.kernel = net_kernel(0);
    for (unsigned i = 0; setup->without & TECHNIQUE_VECTORS && net_kernel(i); i++)
        evaluator->pooler.kernel = net_kernel(i);
    evaluator->pooler.skeletons = setup->skeletons;
    return evaluator;
}

void eval_destroy(Evaluator *evaluator) {
    rest_reader_destroy(evaluator->reader);
    free(evaluator);
}

static const Rest *rest_of(Evaluator *evaluator, Key key) {
    uint64_t hash = XXH3_64bits(key.bytes, key.size) | 1;
    Rest *rest = &evaluator->rests[(hash >> 8) % RESTS_CACHED];
    if (rest->hash == hash)
        return rest;
    RestFeatures features;
    rest_features(evaluator->reader, key, &features);
    *rest = (Rest){hash, features.nimber, features.kind, {.size = features.size}};
    const Pooler *pooler = &evaluator->pooler;
    if (pooler->net) {
        uint16_t rows[REST_FEATURES_MAX];
        unsigned count = net_rows(pooler->net, features.hashes, features.count, rows);
        pooler->kernel->sum_rows(pooler->net, rows, count, &rest->pooled.vector);
    }
    return rest;
}

static Shadows shadows_of_sum(const SplitSum *split, const Rest *rest) {
    Key land = split->land.key;
    uint64_t counts = shadow_of_counts(land, split->land.slots);
    return (Shadows){counts ? counts ^ rest->hash << 1 : 0,
                     land.size && split->rest.size ? XXH3_64bits(land.bytes, land.size) : 0};
}

void eval_note(Evaluator *evaluator, Key key, Fact fact) {
    if (!evaluator->shadows)
        return;
    if (!evaluator->reader) {
        size_t skeleton = pack_skeleton_size(key);
        if (skeleton < key.size)
            shadow_note(evaluator->shadows, shadow_of_counts(key, (unsigned)(key.size - skeleton)),
                        fact);
        return;
    }
    SplitSum split;
    rest_split(key, &split);
    const Rest *rest = rest_of(evaluator, split.rest);
    Shadows shadows = shadows_of_sum(&split, rest);
    shadow_note(evaluator->shadows, shadows.counts, fact);
    shadow_note(evaluator->shadows, shadows.land, answer_with_heap(fact, rest->nimber));
}

static void pool_sum(Evaluator *evaluator, Key key, Pooled *pooled, EvalEntry *entry) {
    SplitSum split;
    rest_split(key, &split);
    const Rest *rest = rest_of(evaluator, split.rest);
    Pooler *pooler = &evaluator->pooler;
    NormalGuess guess = {0};
    *pooled = (Pooled){0};
    if (split.land.key.size)
        pool_land(pooler, split.land.key, NULL, pooled);
    if (pooler->net) {
        uint32_t hashes[GUESS_FEATURES];
        uint16_t rows[GUESS_FEATURES];
        if (split.land.key.size)
            guess = rest_guess(evaluator->reader, split.land.key);
        rest_guess_features(guess, split.land.lives, rest->kind, hashes);
        unsigned count = net_rows(pooler->net, hashes, GUESS_FEATURES, rows);
        pooler->kernel->add_region(pooler->net, &rest->pooled.vector, rows, count, &pooled->vector);
    }
    entry->offset = (uint8_t)(guess.nimber ^ rest->nimber);
    rest_add_size(&rest->pooled.size, &pooled->size);
    entry->rest_nimber = (uint8_t)rest->nimber;
    entry->shadows = shadows_of_sum(&split, rest);
}

static void evaluate(Evaluator *evaluator, Key key, Skeleton *skeleton, EvalEntry *entry) {
    Pooled pooled;
    if (evaluator->reader) {
        pool_sum(evaluator, key, &pooled, entry);
    } else {
        pool_land(&evaluator->pooler, key, skeleton, &pooled);
        entry->offset = pooled.size.lives & 1;
        entry->shadows.counts = shadow_of_counts(key, pooled.size.slots);
    }
    if (evaluator->shadows) {
        shadow_prefetch(evaluator->shadows, entry->shadows.counts);
        shadow_prefetch(evaluator->shadows, entry->shadows.land);
    } else {
        entry->shadows = (Shadows){0};
    }
    if (evaluator->pooler.net)
        evaluator->pooler.kernel->finish(evaluator->pooler.net, &pooled.vector, entry->outputs);
    entry->lives = (uint16_t)pooled.size.lives;
    entry->size = estimate_size(evaluator->params, &pooled.size);
}

/* One number for each nimber. Shadows come in no predictable order, so nothing branches on them. */
typedef float Floats __attribute__((vector_size(GUESSES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(GUESSES * sizeof(int32_t))));

/* Macros, as passing vectors to functions would depend on the instruction set. */
#define FLOATS(value) ((Floats){0} + (value))
#define CHOOSE(condition, then, otherwise)                                                         \
    ((Floats)(((condition) & (Ints)FLOATS(then)) | (~(condition) & (Ints)FLOATS(otherwise))))
#define CLAMP(value, least, most)                                                                  \
    CHOOSE((value) < (least), least, CHOOSE((value) > (most), most, value))
#define SUM(v) ((((v)[0] + (v)[4]) + ((v)[1] + (v)[5])) + (((v)[2] + (v)[6]) + ((v)[3] + (v)[7])))

static const Ints NIMBERS = {0, 1, 2, 3, 4, 5, 6, 7};

/* The nimbers that a shadow has, and those that it excludes. */
typedef struct {
    Ints has, excludes;
    unsigned cost;
} ShadowMasks;

INLINED void mask_shadow(const Evaluator *evaluator, uint64_t name, unsigned offset,
                         ShadowMasks *masks) {
    Fact fact = shadow_get(evaluator->shadows, name);
    Ints nimbers = NIMBERS ^ (int)offset;
    masks->has = nimbers == (fact.exact ? fact.nimber : -1);
    masks->excludes = -(((Ints){0} + (int)(fact.excluded & UINT8_MAX)) >> nimbers & 1);
    masks->cost = fact.cost;
}

VECTORIZED static void make_estimate(const Evaluator *evaluator, const EvalEntry *entry,
                                     Estimate *estimate) {
    const SearchParams *params = evaluator->params;
    ShadowMasks shadow;
    ShadowMasks land;
    mask_shadow(evaluator, entry->shadows.counts, 0, &shadow);
    mask_shadow(evaluator, entry->shadows.land, entry->rest_nimber, &land);
    Ints own = NIMBERS ^ entry->rest_nimber;
    Ints values;
    Ints policies;
    int most = INT16_MIN;
    for (unsigned k = 0; k < GUESSES; k++) {
        values[k] = entry->outputs[k ^ entry->offset];
        policies[k] = entry->outputs[GUESSES + (k ^ entry->offset)];
        most = values[k] > most ? values[k] : most;
    }

    /* A softmax, by rough_exp2(). */
    Floats logits = __builtin_convertvector(values - most, Floats) / NET_UNIT;
    logits = CHOOSE(logits < -16, -16.0F, logits) * (params->inverse_temperature * (float)M_LOG2E);
    Floats odds = (Floats) __builtin_convertvector((logits + 127) * (1 << 23), Ints);
    odds *= CHOOSE(own < 4, 1.0F, CHOOSE(own < 6, params->odds_high, params->odds_highest));
    odds *= CHOOSE(shadow.has, params->shadow_for,
                   CHOOSE(shadow.excludes, params->shadow_against, 1.0F));
    odds *= CHOOSE(land.has, params->land_shadow_for,
                   CHOOSE(land.excludes, params->land_shadow_against, 1.0F));
    odds += CHOOSE(shadow.has, SUM(odds) * params->shadow_share / (1 - params->shadow_share), 0.0F);
    Floats chances = odds / SUM(odds);

    Floats policy = __builtin_convertvector(policies, Floats) / NET_UNIT;
    Floats least = CHOOSE(shadow.has, params->shadow_policy, params->policy_least);
    policy = CLAMP(policy, least, params->policy_most);
    policy -= CHOOSE(shadow.has, params->shadow_cost * (float)shadow.cost, 0.0F);
    policy += CHOOSE(land.has, params->land_shadow_policy, 0.0F);
    policy = (policy - POLICY_BASELINE) * (POLICY_UNIT * params->policy_weight);
    Ints bonuses = __builtin_convertvector(CLAMP(policy, (float)INT8_MIN, (float)INT8_MAX), Ints);
    Ints shares = __builtin_convertvector(1 + chances * (CHANCE_SURE - 2), Ints);
    for (unsigned k = 0; k < GUESSES; k++) {
        estimate->chance[k] = (uint16_t)shares[k];
        estimate->policy[k] = (int8_t)bonuses[k];
    }

    /* Lands whose nimbers are high or uncertain cost far more than their moves and lives say. */
    Floats per_life =
        chances * CHOOSE(own < 2, 0.0F,
                         CHOOSE(own < 4, params->size_middle_nimber, params->size_high_nimber));
    Floats extra = per_life * (float)(evaluator->pooler.net ? entry->lives : 0) +
                   chances * (1 - chances) * params->size_uncertainty;
    float size = entry->size + SUM(extra);
    estimate->size = rough_exp2(size < 0 ? 0 : size < SIZE_LOG_MAX ? size : SIZE_LOG_MAX);
}

static size_t place_of(uint64_t hash) {
    return (hash >> 8) % KEYS_CACHED;
}

void eval_prefetch(const Evaluator *evaluator, uint64_t hash, const Skeleton *skeleton) {
    __builtin_prefetch(&evaluator->entries[place_of(hash)]);
    if (skeleton)
        pool_prefetch(skeleton);
}

Estimate eval_key(Evaluator *evaluator, Key key, uint64_t hash, Skeleton *skeleton) {
    EvalEntry *entry = &evaluator->entries[place_of(hash)];
    if (entry->hash != hash) {
        *entry = (EvalEntry){.hash = hash};
        evaluate(evaluator, key, skeleton, entry);
    }
    Estimate estimate;
    make_estimate(evaluator, entry, &estimate);
    return estimate;
}
