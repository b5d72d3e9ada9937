#include "search/shadow.h"

#include "game/position/pack.h"

Label shadow_label(Key land, unsigned slots) {
    uint8_t bytes[KEY_SIZE_MAX];
    memset(bytes, 0, LABEL_SIZE);
    memcpy(bytes, land.bytes, land.size);
    for (size_t i = land.size - slots; i < land.size; i++)
        bytes[i] %= SHADOW_PERIOD;
    Label label = label_of_padded((Key){bytes, land.size});
    label.bytes[LABEL_SIZE - 1] |= LABEL_SHADOW;
    return label;
}

void shadow_note(Table *table, Key land, Fact fact) {
    size_t skeleton = pack_skeleton_size(land);
    if (skeleton >= land.size)
        return;
    Label label = shadow_label(land, (unsigned)(land.size - skeleton));
    uint64_t hash = label_hash(&label);
    /* Where two lands of one shadow disagree, the later is likelier to be past the irregular
     * small counts. */
    Fact merged = fact;
    if (table_merge(table, &label, hash, &merged) == FACT_CONTRADICTS)
        table_replace(table, &label, hash, fact);
}
