/* What the net is to learn from a fact and from a decision. Both return the cross-entropy, in nats.
 */
#ifndef SPROUTS_TRAIN_LOSS_H
#define SPROUTS_TRAIN_LOSS_H

#include "train/model.h"

typedef struct {
    Model *model;
    const Samples *samples;
    uint64_t seed;
    float rate_scale;
} Learner;

float loss_fact(Learner *learner, size_t example);
float loss_decision(Learner *learner, Decision *decision, Item *items);

#endif
