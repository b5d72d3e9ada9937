#include "search/guess.h"

#include <math.h>

#include "search/features.h"
#include "search/shadow.h"
#include "search/tuning.h"

typedef struct {
    Vector rows;
    Profile profile;
} Slot;

typedef struct {
    Vector fixed; /* the regions with no untouched spot, clamped and summed */
    float moves;
    unsigned lives;
    Slot slots[];
} Note;

static const Note *note_skeleton(const Guesser *guesser, Key key, Skeleton *skeleton) {
    Land land;
    Features features;
    uint16_t rows[FEATURES_MAX];
    (void)key_to_land(key, &land);
    features_of_skeleton(&land, &features);
    Note *note = skeletons_take(guesser->skeletons, sizeof *note + skeleton->slots * sizeof(Slot));
    *note = (Note){.lives = land_lives(&land)};
    Slot *slot = note->slots;
    for (unsigned r = 0, first = 0; r < land.regions; first = features.regions[r++].end) {
        const Profile *region = &features.regions[r];
        note->moves += region->moves;
        note->lives -= 3U * land.untouched[r];
        if (land.untouched[r])
            slot++->profile = *region;
        if (!guesser->weights)
            continue;
        unsigned count =
            net_rows(guesser->weights, features.hashes + first, region->end - first, rows);
        if (land.untouched[r])
            guesser->kernel->sum_rows(guesser->weights, rows, count, &slot[-1].rows);
        else
            guesser->kernel->add_region(guesser->weights, &(Vector){0}, rows, count, &note->fixed);
    }
    return skeleton->note = note;
}

static void run_net(const Guesser *guesser, const Note *note, const uint8_t *counts, unsigned slots,
                    int16_t outputs[NET_OUTPUTS]) {
    Vector land = note->fixed;
    for (unsigned s = 0; s < slots; s++) {
        uint32_t hashes[COUNT_FEATURES];
        uint16_t rows[COUNT_FEATURES];
        features_of_count(&note->slots[s].profile, counts[s], hashes);
        unsigned count = net_rows(guesser->weights, hashes, COUNT_FEATURES, rows);
        guesser->kernel->add_region(guesser->weights, &note->slots[s].rows, rows, count, &land);
    }
    guesser->kernel->finish(guesser->weights, &land, outputs);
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
        estimate->ease[k] = (int8_t)(EASE_UNIT * CHOICE_POWER * (choice - CHOICE_USUAL));
    }
}

void guess_prefetch(const Skeleton *skeleton) {
    size_t size = skeleton->note ? sizeof(Note) + skeleton->slots * sizeof(Slot) : 0;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const uint8_t *)skeleton->note + at);
}

Estimate guess_land(const Guesser *guesser, Key land, Skeleton *skeleton) {
    if (!skeleton || !skeleton->note) {
        if (!skeletons_reserve(guesser->skeletons, 0) || !skeleton)
            skeleton = skeletons_of_key(guesser->skeletons, land);
    }
    bool shadowed = guesser->shadows && skeleton->slots;
    Label shadow = shadowed ? shadow_label(land, skeleton->slots) : (Label){0};
    uint64_t hash = label_hash(&shadow);
    if (shadowed)
        table_prefetch(guesser->shadows, hash);

    const Note *note = skeleton->note ? skeleton->note : note_skeleton(guesser, land, skeleton);
    const uint8_t *counts = land.bytes + skeleton->size;
    float moves = note->moves;
    unsigned lives = note->lives;
    unsigned most = 0;
    for (unsigned s = 0; s < skeleton->slots; s++) {
        moves += note->slots[s].profile.moves_per_spot * (float)counts[s];
        lives += 3U * counts[s];
        most = counts[s] > most ? counts[s] : most;
    }
    int16_t outputs[NET_OUTPUTS] = {0};
    if (guesser->weights)
        run_net(guesser, note, counts, skeleton->slots, outputs);
    Estimate estimate;
    Fact shadow_fact = shadowed ? table_get(guesser->shadows, &shadow, hash) : (Fact){0};
    set_chances(&estimate, outputs, lives & 1, shadow_fact);
    set_ease(&estimate, outputs + GUESSES, lives & 1, shadow_fact);
    estimate.size =
        rough_exp2(MOVES_POWER * rough_log2(moves + 1) + LIVES_POWER * rough_log2((float)lives) +
                   rough_log2(1 + (float)most / CROWD));
    return estimate;
}
