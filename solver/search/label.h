/* Labels: keys at a fixed size, under which the search reads and writes the table of facts. */
#ifndef SPROUTS_SEARCH_LABEL_H
#define SPROUTS_SEARCH_LABEL_H

#include "base/hash.h"
#include "game/position/fact.h"
#include "game/position/key.h"
#include "search/table.h"

enum { LABEL_SIZE = 24, LABEL_DIGEST = 0x7F, LABEL_SHADOW = 0x80 };

/* A key at a fixed size. Nearly all keys fit whole:
 *
 *   | key, padded with zeros to 23 bytes              | its size     |
 *   | first 7 bytes | 128-bit digest of a longer key  | LABEL_DIGEST | */
typedef union {
    uint64_t words[LABEL_SIZE / 8];
    uint8_t bytes[LABEL_SIZE];
} Label;

Label label_of(Key key);

/* The same for a key whose bytes are followed by zeros up to LABEL_SIZE. */
static inline Label label_of_padded(Key key) {
    if (key.size >= LABEL_SIZE)
        return label_of(key);
    Label label;
    memcpy(label.words, key.bytes, LABEL_SIZE);
    label.words[2] |= (Label){.bytes[LABEL_SIZE - 1] = 1}.words[2] * key.size;
    return label;
}

static inline bool label_equal(const Label *a, const Label *b) {
    return !((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
             (a->words[2] ^ b->words[2]));
}

static inline uint64_t label_hash(const Label *label) {
    return hash_mix(hash_mix(label->words[0]) + hash_pair(label->words[1], label->words[2]) * 5);
}

void table_prefetch(const Table *table, uint64_t hash);
Fact table_get(const Table *table, const Label *label, uint64_t hash);

/* Merges `fact` with what the table holds, and leaves the result in both. On a contradiction the
 * table keeps its own, and `fact` becomes that. */
FactMerge table_merge(Table *table, const Label *label, uint64_t hash, Fact *fact);

/* Sets an entry that is a guess and no fact, under a label marked LABEL_SHADOW. */
void table_replace(Table *table, const Label *label, uint64_t hash, Fact fact);

#endif
