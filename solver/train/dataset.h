/* The facts that the net learns from: one for each land. */
#ifndef SPROUTS_TRAIN_DATASET_H
#define SPROUTS_TRAIN_DATASET_H

#include "game/key_children.h"
#include "game/position/fact.h"
#include "search/eval/net.h"

/* By heap, what the couple's goal costs the proof: 1 + COST_UNIT x the binary logarithm of its
 * share, or 0 if it has no goal there. */
enum { COST_UNIT = 8 };
typedef struct {
    uint8_t at[GUESSES];
} Costs;

typedef struct {
    uint64_t place : 48; /* of the key, among the bytes */
    uint64_t size : 16;
    Fact fact;
    /* Set by proofs_mark(): */
    uint32_t goal;
    float stake; /* its share of the proof's goals, those below it included; 0 if it has none */
    Costs costs;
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
} Dataset;

void dataset_free(Dataset *dataset);

/* Adds a fact to what the dataset has on a land, and returns the land's example. Contradictions are
 * passed over. */
size_t dataset_add(Dataset *dataset, Key land, Fact fact);

/* The land's example, or DATASET_NONE. */
#define DATASET_NONE SIZE_MAX
size_t dataset_find(const Dataset *dataset, Key land);

/* Visits the children of an example's key. The visitor may add to the dataset. */
void dataset_visit_children(const Dataset *dataset, KeyChildren *children, size_t example,
                            KeyChildVisitor *visit, void *context);

static inline Key dataset_key(const Dataset *dataset, size_t example) {
    return (Key){dataset->bytes + dataset->examples[example].place,
                 dataset->examples[example].size};
}

#endif
