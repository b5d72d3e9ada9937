/* Learns the weights that order the search from a dataset of facts. */
#ifndef SPROUTS_TRAIN_TRAIN_H
#define SPROUTS_TRAIN_TRAIN_H

#include "search/eval/weights.h"
#include "train/decisions.h"

typedef struct {
    Rules rules;
    /* Training goes on from their net of the rule set, and keeps their other nets. If they have
     * none, or with `fresh`, it starts at random. */
    const Weights *start;
    bool fresh;
    unsigned epochs;
    uint64_t seed;
    /* Called, if set, after each epoch with the mean cross-entropy of its samples, in nats. */
    void (*progress)(void *context, unsigned epoch, double cross_entropy);
    void *context;
} Training;

/* Returns weights that the caller frees. */
Weights *train_weights(const Dataset *dataset, const Decisions *decisions,
                       const Training *training);

#endif
