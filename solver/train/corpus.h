/* The facts that the net learns from: one for each land. */
#ifndef SPROUTS_TRAIN_CORPUS_H
#define SPROUTS_TRAIN_CORPUS_H

#include "game/movegen/movegen.h"
#include "game/position/fact.h"

typedef struct {
    uint64_t place : 48; /* of the key, among the bytes */
    uint64_t size : 16;
    Fact fact;
    /* Set by proofs_mark(): */
    uint32_t goal;
    float stake; /* its share of the proof's goals, those below it included; 0 if it has none */
} Example;

/* Most lands that are sought are absent, which the hash shows without reading a key. */
typedef struct {
    uint32_t hash;
    uint32_t example; /* + 1, or 0 in a free slot */
} Slot;

/* Zeroed, it is empty. */
typedef struct {
    Example *examples;
    size_t count, capacity;
    uint8_t *bytes;
    size_t used, bytes_capacity;
    Slot *index;
    size_t mask;
} Corpus;

void corpus_free(Corpus *corpus);

/* Adds a fact to what the corpus has on a land, and returns the land's example. Contradictions are
 * passed over. */
size_t corpus_add(Corpus *corpus, Key land, Fact fact);

/* The land's example, or CORPUS_NONE. */
#define CORPUS_NONE SIZE_MAX
size_t corpus_find(const Corpus *corpus, Key land);

/* Visits the moves of an example's land. The visitor may add to the corpus. */
void corpus_visit_moves(const Corpus *corpus, Movegen *movegen, size_t example, MoveVisitor *visit,
                        void *context);

static inline Key corpus_key(const Corpus *corpus, size_t example) {
    return (Key){corpus->bytes + corpus->examples[example].place, corpus->examples[example].size};
}

#endif
