/* Labels: keys at a fixed size, under which the search reads and writes the table of facts. */
#ifndef SPROUTS_SEARCH_TT_TT_KEY_H
#define SPROUTS_SEARCH_TT_TT_KEY_H

#include "base/hash.h"
#include "game/position/fact.h"
#include "game/position/key.h"
#include "search/tt/tt.h"

enum { TT_KEY_SIZE = 24, TT_KEY_DIGEST = 0x7F, TT_KEY_SHADOW = 0x80 };

/* A key at a fixed size. Nearly all keys fit whole:
 *
 *   | key, padded with zeros to 23 bytes              | its size     |
 *   | first 7 bytes | 128-bit digest of a longer key  | TT_KEY_DIGEST | */
typedef union {
    uint64_t words[TT_KEY_SIZE / 8];
    uint8_t bytes[TT_KEY_SIZE];
} TtKey;

TtKey tt_key_of(Key key);

/* The same for a key whose bytes are followed by zeros up to TT_KEY_SIZE. */
static inline TtKey tt_key_of_padded(Key key) {
    if (key.size >= TT_KEY_SIZE)
        return tt_key_of(key);
    TtKey label;
    memcpy(label.words, key.bytes, TT_KEY_SIZE);
    label.words[2] |= (TtKey){.bytes[TT_KEY_SIZE - 1] = 1}.words[2] * key.size;
    return label;
}

static inline bool tt_key_equal(const TtKey *a, const TtKey *b) {
    return !((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
             (a->words[2] ^ b->words[2]));
}

static inline uint64_t tt_key_hash(const TtKey *label) {
    return hash_mix(hash_mix(label->words[0]) + hash_pair(label->words[1], label->words[2]) * 5);
}

void tt_prefetch(const Tt *table, uint64_t hash);
Fact tt_get(const Tt *table, const TtKey *label, uint64_t hash);

/* Merges `fact` with what the table holds, and leaves the result in both. On a contradiction the
 * table keeps its own, and `fact` becomes that. */
FactMerge tt_merge(Tt *table, const TtKey *label, uint64_t hash, Fact *fact);

/* Sets an entry that is a guess and no fact, under a label marked TT_KEY_SHADOW. */
void tt_replace(Tt *table, const TtKey *label, uint64_t hash, Fact fact);

#endif
