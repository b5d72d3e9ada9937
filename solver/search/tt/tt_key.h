/* Keys at the fixed size under which the transposition table holds them. */
#ifndef SPROUTS_SEARCH_TT_TT_KEY_H
#define SPROUTS_SEARCH_TT_TT_KEY_H

#include "base/hash.h"
#include "game/position/key.h"

enum { TT_KEY_SIZE = 24, TT_KEY_DIGEST = 0x7F, TT_KEY_SHADOW = 0x80, TT_KEY_CLAIM = 0x40 };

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
    TtKey tt_key;
    memcpy(tt_key.words, key.bytes, TT_KEY_SIZE);
    tt_key.words[2] |= (TtKey){.bytes[TT_KEY_SIZE - 1] = 1}.words[2] * key.size;
    return tt_key;
}

static inline bool tt_key_equal(const TtKey *a, const TtKey *b) {
    return !((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
             (a->words[2] ^ b->words[2]));
}

static inline uint64_t tt_key_hash(const TtKey *tt_key) {
    return hash_mix(hash_mix(tt_key->words[0]) + hash_pair(tt_key->words[1], tt_key->words[2]) * 5);
}

/* Where a guess about a key is kept: `mark` is TT_KEY_SHADOW or TT_KEY_CLAIM. No key's own last
 * byte has that form, so a guess is never read as a fact. */
static inline TtKey tt_key_marked(TtKey tt_key, uint8_t mark) {
    tt_key.bytes[TT_KEY_SIZE - 1] ^= mark;
    return tt_key;
}

#endif
