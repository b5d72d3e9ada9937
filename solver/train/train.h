/* Learns the weights that order the search from a corpus of facts. */
#ifndef SPROUTS_TRAIN_TRAIN_H
#define SPROUTS_TRAIN_TRAIN_H

#include "search/eval/weights.h"
#include "train/decisions.h"

typedef struct {
    const Weights *start; /* weights to go on from; NULL starts at random */
    unsigned epochs;
    uint64_t seed;
    /* Called, if set, after each epoch with the mean surprise of its lessons, in nats. */
    void (*progress)(void *context, unsigned epoch, double cross_entropy);
    void *context;
} Training;

/* Returns sealed weights, which the caller frees. */
Weights *train_weights(const Dataset *dataset, const Decisions *decisions,
                       const Training *training);

#endif
