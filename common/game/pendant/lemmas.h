/* Lemmas: each says that a pendant plays as a smaller one plus a heap, in every context. `make
 * pendants` computes them (solver/lemmas) into configs/pendants.table, which is built in. */
#ifndef SPROUTS_GAME_PENDANT_LEMMAS_H
#define SPROUTS_GAME_PENDANT_LEMMAS_H

#include "game/position/key.h"
#include "game/position/rules.h"

/* Rises whenever the table changes, or the misere key of any position does. Stored facts stay true,
 * but are then found under other keys. */
enum { PENDANT_VERSION = 1 };

enum { LEMMA_KEY_SIZE = 19 };

/* A replacement has an entry too, which is its own replacement. */
typedef struct {
    uint8_t pendant[LEMMA_KEY_SIZE]; /* its marked land's key, padded with zeros */
    uint8_t size;
    uint32_t replacement : 24; /* an index */
    uint32_t heap : 8;
} Lemma;

/* Those of one rule set, sorted by `pendant`. The file has one after another, little-endian. */
typedef struct {
    uint32_t count;
    uint32_t lives; /* the most that any pendant has */
    Lemma lemmas[];
} LemmaTable;

const LemmaTable *lemma_table(Rules rules);

#define LEMMA_NONE UINT32_MAX

/* The index of the lemma that replaces the pendant of a marked land, or LEMMA_NONE. */
uint32_t lemma_find(const LemmaTable *table, Key marked);

static inline Key lemma_key(const LemmaTable *table, uint32_t lemma) {
    return (Key){table->lemmas[lemma].pendant, table->lemmas[lemma].size};
}

/* Indices are below this. */
size_t lemma_count(Rules rules);

/* In the usual notation, with the pivots to the context named X and Y and met once. */
typedef struct {
    char pendant[64], replacement[64];
    unsigned heap;
} LemmaText;

LemmaText lemma_text(Rules rules, uint32_t lemma);

#endif
