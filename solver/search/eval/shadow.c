#include "search/eval/shadow.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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
