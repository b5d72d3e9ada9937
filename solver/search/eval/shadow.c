#include "search/eval/shadow.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "game/misere/summands.h"
#include "game/position/canon.h"
#include "game/position/pack.h"

ShadowNames shadow_of_counts(Key land, unsigned slots) {
    uint64_t far = 0;
    uint64_t near = 0;
    bool periodic = false;
    for (size_t i = land.size - slots; i < land.size; i++) {
        unsigned phase = land.bytes[i] % SHADOW_PERIOD;
        bool large = land.bytes[i] >= SHADOW_PERIOD;
        far = far * SHADOW_PERIOD + phase;
        near = (near * SHADOW_PERIOD + phase) * 2 + large;
        periodic |= large;
    }
    if (!slots)
        return (ShadowNames){0};
    uint64_t skeleton = XXH3_64bits(land.bytes, land.size - slots);
    return (ShadowNames){hash_pair(skeleton, far) | 1,
                         periodic ? hash_pair(skeleton, ~near) | 1 : 0};
}

static uint8_t *largest_count(Land *land) {
    uint8_t *most = land->untouched;
    for (unsigned r = 1; r < land->regions; r++)
        most = land->untouched[r] > *most ? &land->untouched[r] : most;
    return most;
}

unsigned shadow_other_orders(Key key, uint64_t names[SHADOW_ORDERS_MOST]) {
    unsigned slots = (unsigned)(key.size - pack_skeleton_size(key));
    unsigned large = 0;
    for (size_t i = key.size - slots; i < key.size; i++)
        large += key.bytes[i] >= SHADOW_PERIOD;
    Land land;
    if (large < 2 || !key_to_land(key, &land))
        return 0;
    unsigned above = (*largest_count(&land) / SHADOW_PERIOD + 1U) * SHADOW_PERIOD;
    unsigned count = 0;
    for (unsigned r = 0; r < land.regions && count < SHADOW_ORDERS_MOST; r++) {
        uint8_t spots = land.untouched[r];
        if (spots < SHADOW_PERIOD || above + SHADOW_PERIOD > UINT8_MAX)
            continue;
        Form form;
        land.untouched[r] = (uint8_t)(above + spots % SHADOW_PERIOD);
        names[count++] = shadow_of_counts(canon_key(&land, &form), slots).near;
        land.untouched[r] = spots;
    }
    return count;
}

void shadow_note(Tt *table, uint64_t name, Fact fact) {
    TtKey key = shadow_tt_key(name);
    uint64_t hash = tt_key_hash(&key);
    /* Where two keys disagree, the later is likelier to be past the irregular small counts. */
    Fact merged = fact;
    if (name && tt_merge(table, &key, hash, &merged) == FACT_CONTRADICTS)
        tt_replace(table, &key, hash, fact);
}

Position shadow_below(Answerer *answerer, Key key, unsigned least) {
    LandPlace largest = summands_largest(key);
    Land land;
    if (!largest.size || !key_to_land((Key){key.bytes + largest.at, largest.size}, &land))
        return (Position){0};
    uint8_t *most = largest_count(&land);
    if (*most < least)
        return (Position){0};
    *most -= SHADOW_PERIOD;
    Form form;
    Position sum = {0};
    position_add(&sum, canon_key(&land, &form));
    Summand summand;
    for (Key rest = key; summands_take(&rest, &summand);) {
        if (summand.key.bytes != key.bytes + largest.at)
            position_add(&sum, summand.key);
    }
    Position keys = answerer_keys(answerer, &sum);
    position_free(&sum);
    return keys;
}
