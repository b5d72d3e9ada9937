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

enum { KEYS_CACHED = 1 << 14, RESTS_CACHED = 1 << 13 };

/* A cheaper fact is not worth the canonical forms of shadow_other_orders(). */
enum { ORDERS_COST = 3 };

/* The names of a key's shadows. */
typedef struct {
    ShadowNames counts;
    uint64_t land;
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
    SizeFeatures size;
    Vector rows, lands; /* the sum of its rows, not yet clamped; and of its lands' vectors */
} Rest;

/* The caches are by hash alone: a collision gives a poor guess, no more. */
struct Evaluator {
    const SearchParams *params;
    Tt *shadows;        /* NULL for none */
    RestReader *reader; /* NULL but in misere play */
    const Net *net;     /* NULL for none */
    Pooler pooler;      /* of normal play */
    EvalEntry entries[KEYS_CACHED];
    Rest rests[RESTS_CACHED];
};

Evaluator *eval_create(const EvalSetup *setup) {
    Evaluator *evaluator = alloc_zeroed(1, sizeof *evaluator);
    evaluator->params = setup->params;
    if (shadows_in_use(setup->rules, setup->without))
        evaluator->shadows = setup->table;
    if (!(setup->without & TECHNIQUE_NET))
        evaluator->net = weights_net_or_builtin(setup->weights, setup->rules);
    if (rules_misere(setup->rules))
        evaluator->reader = rest_reader_create(setup->rules, setup->weights, evaluator->net,
                                               setup->trees, setup->memory);
    evaluator->pooler.nets[0] = evaluator->net;
    evaluator->pooler.count = evaluator->net != NULL;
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
    *rest = (Rest){hash, features.nimber, features.kind, features.size, .lands = features.lands};
    if (evaluator->net) {
        uint16_t rows[REST_FEATURES_MAX];
        unsigned count = net_rows(evaluator->net, features.hashes, features.count, rows);
        evaluator->pooler.kernel->sum_rows(evaluator->net, rows, count, &rest->rows);
    }
    return rest;
}

/* From a name of the largest land to that of the sum. */
static uint64_t shadow_beside(uint64_t name, const Rest *rest) {
    return name && rest ? name ^ rest->hash << 1 : name;
}

/* `counts` and `hash` are those of the largest land. */
static Shadows shadows_of_sum(const SplitSum *split, ShadowNames counts, uint64_t hash,
                              const Rest *rest) {
    return (Shadows){{shadow_beside(counts.far, rest), shadow_beside(counts.near, rest)},
                     split->land.size && split->rest.size ? hash : 0};
}

static void note_counts(Evaluator *evaluator, Key land, const Rest *rest, Fact fact) {
    if (!land.size)
        return;
    ShadowNames own = shadow_of_counts(land, (unsigned)(land.size - pack_skeleton_size(land)));
    shadow_note(evaluator->shadows, shadow_beside(own.far, rest), fact);
    shadow_note(evaluator->shadows, shadow_beside(own.near, rest), fact);
    uint64_t others[SHADOW_ORDERS_MOST];
    for (unsigned i = fact.cost < ORDERS_COST ? 0 : shadow_other_orders(land, others); i-- > 0;) {
        if (others[i] != own.near)
            shadow_note(evaluator->shadows, shadow_beside(others[i], rest), fact);
    }
}

void eval_note(Evaluator *evaluator, Key key, Fact fact) {
    if (!evaluator->shadows)
        return;
    if (!evaluator->reader) {
        note_counts(evaluator, key, NULL, fact);
        return;
    }
    SplitSum split;
    rest_split(key, summands_largest(key), &split);
    const Rest *rest = rest_of(evaluator, split.rest);
    note_counts(evaluator, split.land, rest, fact);
    uint64_t hash = XXH3_64bits(split.land.bytes, split.land.size) | 1;
    shadow_note(evaluator->shadows, shadows_of_sum(&split, (ShadowNames){0}, hash, rest).land,
                answer_with_heap(fact, rest->nimber));
}

static void pool_sum(Evaluator *evaluator, Key key, LandPlace largest, SizeFeatures *size,
                     Vector *vector, EvalEntry *entry) {
    SplitSum split;
    rest_split(key, largest.size ? largest : summands_largest(key), &split);
    const Rest *rest = rest_of(evaluator, split.rest);
    const LandView *land = rest_view(evaluator->reader, split.land);
    *size = land->size;
    rest_add_size(&rest->size, size);
    entry->offset = (uint8_t)(land->guess.nimber ^ rest->nimber);
    entry->rest_nimber = (uint8_t)rest->nimber;
    entry->shadows = shadows_of_sum(&split, land->shadow, land->hash, rest);
    if (!evaluator->net)
        return;
    uint32_t hashes[GUESS_FEATURES];
    uint16_t rows[GUESS_FEATURES];
    rest_guess_features(land->guess, land->size.lives, rest->kind, hashes);
    unsigned count = net_rows(evaluator->net, hashes, GUESS_FEATURES, rows);
    *vector = land->vector;
    vector_add(vector, &rest->lands);
    evaluator->pooler.kernel->add_region(evaluator->net, &rest->rows, rows, count, vector);
}

static void evaluate(Evaluator *evaluator, Key key, KeyHint hint, EvalEntry *entry) {
    SizeFeatures size;
    Vector vector;
    if (evaluator->reader) {
        pool_sum(evaluator, key, hint.largest, &size, &vector, entry);
    } else {
        pool_land(&evaluator->pooler, key, hint.skeleton, &size, &vector);
        entry->offset = size.lives & 1;
        entry->shadows.counts = shadow_of_counts(key, size.slots);
    }
    if (evaluator->shadows) {
        shadow_prefetch(evaluator->shadows, entry->shadows.counts.far);
        shadow_prefetch(evaluator->shadows, entry->shadows.counts.near);
        shadow_prefetch(evaluator->shadows, entry->shadows.land);
    } else {
        entry->shadows = (Shadows){.land = 0};
    }
    if (evaluator->net)
        evaluator->pooler.kernel->finish(evaluator->net, &vector, entry->outputs);
    entry->lives = (uint16_t)size.lives;
    entry->size = estimate_size(evaluator->params, &size);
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
    ShadowMasks near;
    ShadowMasks land;
    mask_shadow(evaluator, entry->shadows.counts.far, 0, &shadow);
    mask_shadow(evaluator, entry->shadows.counts.near, 0, &near);
    mask_shadow(evaluator, entry->shadows.land, entry->rest_nimber, &land);
    Ints own = NIMBERS ^ entry->rest_nimber;
    Ints values;
    Ints policies;
    Ints win_costs;
    Ints loss_costs;
    int most = INT16_MIN;
    for (unsigned k = 0; k < GUESSES; k++) {
        const int16_t *outputs = entry->outputs + (k ^ entry->offset);
        values[k] = outputs[HEAD_VALUE];
        policies[k] = outputs[HEAD_POLICY];
        win_costs[k] = outputs[HEAD_WIN_COST];
        loss_costs[k] = outputs[HEAD_LOSS_COST];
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
    odds *= CHOOSE(near.excludes, params->near_against, 1.0F);
    odds += CHOOSE(near.has, SUM(odds) * params->near_for, 0.0F);
    Floats chances = odds / SUM(odds);

    Floats policy = __builtin_convertvector(policies, Floats) / NET_UNIT;
    Floats least = CHOOSE(shadow.has, params->shadow_policy, params->policy_least);
    least = CHOOSE(near.has, params->near_policy, least);
    policy = CLAMP(policy, least, params->policy_most);
    policy -= CHOOSE(shadow.has, params->shadow_cost * (float)shadow.cost, 0.0F);
    policy += CHOOSE(land.has, params->land_shadow_policy, 0.0F);
    policy = (policy - POLICY_BASELINE) * (POLICY_UNIT * params->policy_weight);
    policy -= __builtin_convertvector(loss_costs, Floats) *
              (params->loss_cost_weight * POLICY_UNIT / NET_UNIT);
    Floats win_cost = __builtin_convertvector(win_costs, Floats) *
                      (params->win_cost_weight * POLICY_UNIT / NET_UNIT);
    win_cost += params->shadow_win_cost * POLICY_UNIT * (float)shadow.cost;
    Ints penalties =
        __builtin_convertvector(CLAMP(win_cost, (float)INT8_MIN, (float)INT8_MAX), Ints);
    Ints bonuses = __builtin_convertvector(CLAMP(policy, (float)INT8_MIN, (float)INT8_MAX), Ints);
    Ints shares = __builtin_convertvector(1 + chances * (CHANCE_SURE - 2), Ints);
    for (unsigned k = 0; k < GUESSES; k++) {
        estimate->chance[k] = (uint16_t)shares[k];
        estimate->policy[k] = (int8_t)bonuses[k];
        estimate->win_cost[k] = (int8_t)penalties[k];
    }

    /* Lands whose nimbers are high or uncertain cost far more than their moves and lives say. */
    Floats per_life =
        chances * CHOOSE(own < 2, 0.0F,
                         CHOOSE(own < 4, params->size_middle_nimber, params->size_high_nimber));
    Floats extra = per_life * (float)(evaluator->net ? entry->lives : 0) +
                   chances * (1 - chances) * params->size_uncertainty;
    float size = entry->size + SUM(extra);
    estimate->size = rough_exp2(size < 0 ? 0 : size < SIZE_LOG_MAX ? size : SIZE_LOG_MAX);
}

static size_t place_of(uint64_t hash) {
    return (hash >> 8) % KEYS_CACHED;
}

void eval_prefetch(const Evaluator *evaluator, Key key, uint64_t hash, KeyHint hint) {
    const EvalEntry *entry = &evaluator->entries[place_of(hash)];
    __builtin_prefetch(entry);
    __builtin_prefetch(&entry->offset);
    if (hint.skeleton)
        pool_prefetch(hint.skeleton);
    if (hint.largest.size)
        rest_prefetch(evaluator->reader, (Key){key.bytes + hint.largest.at, hint.largest.size});
}

Estimate eval_key(Evaluator *evaluator, Key key, uint64_t hash, KeyHint hint) {
    EvalEntry *entry = &evaluator->entries[place_of(hash)];
    if (entry->hash != hash) {
        *entry = (EvalEntry){.hash = hash};
        evaluate(evaluator, key, hint, entry);
    }
    Estimate estimate;
    make_estimate(evaluator, entry, &estimate);
    return estimate;
}
