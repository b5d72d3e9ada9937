#include "search/eval/shadow.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "game/misere/summands.h"
#include "game/position/canon.h"

uint64_t shadow_of_counts(Key land, unsigned slots) {
    uint64_t phases = 0;
    for (size_t i = land.size - slots; i < land.size; i++)
        phases = phases * SHADOW_PERIOD + land.bytes[i] % SHADOW_PERIOD;
    return slots ? hash_pair(XXH3_64bits(land.bytes, land.size - slots), phases) | 1 : 0;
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
    uint8_t *most = land.untouched;
    for (unsigned r = 1; r < land.regions; r++)
        most = land.untouched[r] > *most ? &land.untouched[r] : most;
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
