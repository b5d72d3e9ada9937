#include "search/eval/eval.h"

#include <math.h>

#include "game/position/pack.h"
#include "search/eval/features.h"
#include "search/eval/shadow.h"
#include "search/tuning.h"

typedef struct {
    Vector rows;
    RegionFeatures profile;
} Slot;

typedef struct {
    Vector fixed; /* the regions with no untouched spot, clamped and summed */
    float moves;
    unsigned lives, regions;
    Slot slots[];
} Note;

/* What the net and the size say of a land, before its shadow has a say. */
typedef struct {
    uint64_t hash;
    int16_t outputs[NET_OUTPUTS];
    float size; /* its logarithm */
    uint16_t lives;
    uint8_t slots;
} Verdict;

enum { REGIONS_RECALLED = 1 << 11, LANDS_RECALLED = 1 << 14 };

/* Both are found by hash alone: a collision gives a poor guess, no more. */
struct EvalCache {
    uint32_t settings[REGIONS_RECALLED];
    Vector regions[REGIONS_RECALLED];
    Verdict lands[LANDS_RECALLED];
};

EvalCache *eval_cache_create(void) {
    return alloc_zeroed(1, sizeof(EvalCache));
}

/* The sum of the rows of a region's features, all of which its setting determines. */
static const Vector *region_rows(const Evaluator *evaluator, const Features *features,
                                 unsigned region) {
    const RegionFeatures *profile = &features->regions[region];
    size_t place = profile->setting % REGIONS_RECALLED;
    if (evaluator->recall->settings[place] != profile->setting) {
        uint16_t rows[FEATURES_MAX];
        unsigned first = region ? profile[-1].end : 0;
        unsigned count =
            net_rows(evaluator->weights, features->hashes + first, profile->end - first, rows);
        evaluator->kernel->sum_rows(evaluator->weights, rows, count,
                                    &evaluator->recall->regions[place]);
        evaluator->recall->settings[place] = profile->setting;
    }
    return &evaluator->recall->regions[place];
}

static const Note *note_skeleton(const Evaluator *evaluator, Key key, Skeleton *skeleton) {
    Land land;
    Features features;
    (void)pack_unpack(key, &land);
    features_of_skeleton(&land, &features);
    Note *note =
        skeletons_take(evaluator->skeletons, sizeof *note + skeleton->slots * sizeof(Slot));
    *note = (Note){0};
    Slot *slot = note->slots;
    for (unsigned r = 0; r < land.regions; r++) {
        const RegionFeatures *region = &features.regions[r];
        note->moves += region->moves;
        if (land.untouched[r])
            slot++->profile = *region;
        if (!evaluator->weights)
            continue;
        const Vector *rows = region_rows(evaluator, &features, r);
        if (land.untouched[r])
            slot[-1].rows = *rows;
        else
            evaluator->kernel->add_region(evaluator->weights, rows, NULL, 0, &note->fixed);
    }
    memset(land.untouched, 0, land.regions);
    note->lives = land_lives(&land);
    note->regions = land.regions;
    return skeleton->note = note;
}

static void run_net(const Evaluator *evaluator, const Note *note, const uint8_t *counts,
                    unsigned slots, int16_t outputs[NET_OUTPUTS]) {
    Vector land = note->fixed;
    for (unsigned s = 0; s < slots; s++) {
        uint32_t hashes[COUNT_FEATURES];
        uint16_t rows[COUNT_FEATURES];
        features_of_count(&note->slots[s].profile, counts[s], hashes);
        unsigned count = net_rows(evaluator->weights, hashes, COUNT_FEATURES, rows);
        evaluator->kernel->add_region(evaluator->weights, &note->slots[s].rows, rows, count, &land);
    }
    evaluator->kernel->finish(evaluator->weights, &land, outputs);
}

static bool shadow_has(Fact shadow, unsigned nimber) {
    return shadow.exact && shadow.nimber == nimber;
}

static void set_chances(Estimate *estimate, const int16_t *logits, unsigned parity, Fact shadow) {
    int most = INT16_MIN;
    for (unsigned k = 0; k < GUESSES; k++)
        most = logits[k] > most ? logits[k] : most;
    float odds[GUESSES];
    float total = 0;
    for (unsigned k = 0; k < GUESSES; k++) {
        int below = logits[k ^ parity] - most;
        below = below < -16 * NET_UNIT ? -16 * NET_UNIT : below;
        odds[k] = rough_exp2((float)below * TRUST * (float)(M_LOG2E / NET_UNIT));
        odds[k] *= k < 4 ? 1 : k < 6 ? HIGH_ODDS : HIGHEST_ODDS;
        odds[k] *= shadow.excluded >> k & 1 ? SHADOW_AGAINST : 1;
        odds[k] *= shadow_has(shadow, k) ? SHADOW_FOR : 1;
        total += odds[k];
    }
    if (shadow.exact && shadow.nimber < GUESSES) {
        odds[shadow.nimber] += total * SHADOW_MIX / (1 - SHADOW_MIX);
        total /= 1 - SHADOW_MIX;
    }
    float share = (CHANCE_SURE - 2) / total;
    for (unsigned k = 0; k < GUESSES; k++)
        estimate->chance[k] = (uint16_t)(1 + odds[k] * share);
}

static void set_ease(Estimate *estimate, const int16_t *logits, unsigned parity, Fact shadow) {
    for (unsigned k = 0; k < GUESSES; k++) {
        float least = shadow_has(shadow, k) ? SHADOW_CHOICE : CHOICE_LEAST;
        float choice = (float)logits[k ^ parity] / NET_UNIT;
        choice = choice > CHOICE_MOST ? CHOICE_MOST : choice;
        choice = choice < least ? least : choice;
        choice -= shadow_has(shadow, k) ? SHADOW_TOLL * (float)shadow.cost : 0;
        estimate->ease[k] = (int8_t)(EASE_UNIT * CHOICE_POWER * (choice - CHOICE_USUAL));
    }
}

static Verdict *verdict_place(const Evaluator *evaluator, uint64_t hash) {
    return &evaluator->recall->lands[hash >> 8 & (LANDS_RECALLED - 1)];
}

void eval_prefetch(const Evaluator *evaluator, uint64_t hash, const Skeleton *skeleton) {
    __builtin_prefetch(verdict_place(evaluator, hash));
    size_t size = skeleton->note ? sizeof(Note) + skeleton->slots * sizeof(Slot) : 0;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const uint8_t *)skeleton->note + at);
}

static void judge(const Evaluator *evaluator, Key land, Skeleton *skeleton, Verdict *verdict) {
    const Note *note = skeleton->note ? skeleton->note : note_skeleton(evaluator, land, skeleton);
    const uint8_t *counts = land.bytes + skeleton->size;
    SizeFeatures bulk = {.moves = note->moves, .lives = note->lives};
    for (unsigned s = 0; s < skeleton->slots; s++)
        size_features_add_spots(&bulk, note->slots[s].profile.moves_per_spot, counts[s]);
    if (evaluator->weights)
        run_net(evaluator, note, counts, skeleton->slots, verdict->outputs);
    verdict->lives = (uint16_t)bulk.lives;
    verdict->size = estimate_size(&bulk) + REGION_COST * ((float)note->regions - 4);
}

static void set_size(Estimate *estimate, const Verdict *verdict, bool trained) {
    float chaos = 0;
    for (unsigned k = 2; trained && k < GUESSES; k++)
        chaos += (k < 4 ? MIDDLE_COST : HIGH_COST) * (float)estimate->chance[k];
    float size = verdict->size + chaos / CHANCE_SURE * (float)verdict->lives +
                 UNSURE_COST * estimate_unsureness(estimate);
    estimate->size = rough_exp2(size < SIZE_LOG_MAX ? size : SIZE_LOG_MAX);
}

Estimate eval_land(const Evaluator *evaluator, Key land, uint64_t hash, Skeleton *skeleton) {
    Verdict *verdict = verdict_place(evaluator, hash);
    bool recalled = verdict->hash == hash && verdict->lives && verdict->slots < land.size;
    if (!recalled) {
        if ((!skeleton || !skeleton->note) &&
            (!skeletons_reserve(evaluator->skeletons, 0) || !skeleton))
            skeleton = skeletons_of_key(evaluator->skeletons, land);
        *verdict = (Verdict){.hash = hash, .slots = skeleton->slots};
    }
    bool shadowed = evaluator->shadows && verdict->slots;
    TtKey label = shadowed ? shadow_label(land, verdict->slots) : (TtKey){0};
    uint64_t shadow_hash = tt_key_hash(&label);
    if (shadowed)
        tt_prefetch(evaluator->shadows, shadow_hash);
    if (!recalled)
        judge(evaluator, land, skeleton, verdict);
    Fact shadow = shadowed ? tt_get(evaluator->shadows, &label, shadow_hash) : (Fact){0};
    Estimate estimate;
    set_chances(&estimate, verdict->outputs, verdict->lives & 1U, shadow);
    set_ease(&estimate, verdict->outputs + GUESSES, verdict->lives & 1U, shadow);
    set_size(&estimate, verdict, evaluator->weights);
    return estimate;
}

Estimate eval_key(const Evaluator *evaluator, Key land) {
    TtKey label = tt_key_of(land);
    return eval_land(evaluator, land, tt_key_hash(&label), NULL);
}
