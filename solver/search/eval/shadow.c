#include "search/eval/shadow.h"

#include "game/position/pack.h"

TtKey shadow_tt_key(Key land, unsigned slots) {
    uint8_t bytes[KEY_SIZE_MAX];
    memset(bytes, 0, TT_KEY_SIZE);
    memcpy(bytes, land.bytes, land.size);
    for (size_t i = land.size - slots; i < land.size; i++)
        bytes[i] %= SHADOW_PERIOD;
    return tt_key_marked(tt_key_of_padded((Key){bytes, land.size}), TT_KEY_SHADOW);
}

void shadow_note(Tt *table, Key land, Fact fact) {
    size_t skeleton = pack_skeleton_size(land);
    if (skeleton >= land.size)
        return;
    TtKey tt_key = shadow_tt_key(land, (unsigned)(land.size - skeleton));
    uint64_t hash = tt_key_hash(&tt_key);
    /* Where two lands of one shadow disagree, the later is likelier to be past the irregular
     * small counts. */
    Fact merged = fact;
    if (tt_merge(table, &tt_key, hash, &merged) == FACT_CONTRADICTS)
        tt_replace(table, &tt_key, hash, fact);
}
