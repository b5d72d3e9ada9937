/* Trains a net in place, one sample at a time: its rows by Adagrad, and its dense layers by Adam
 * over batches. The weights are kept in floating point, and rounded into the net as they change, so
 * that most of the work is done by the search's own integer code. */
#ifndef SPROUTS_TRAIN_MODEL_H
#define SPROUTS_TRAIN_MODEL_H

#include "train/samples.h"

typedef struct Model Model;

/* Goes on from the net's weights, or first makes them random. The net must outlive the model. */
Model *model_create(Net *net, bool random, uint64_t seed);
void model_destroy(Model *model);

/* The net's outputs for a sample, valid until the next run. */
const float *model_run(Model *model, const Sample *sample, const uint16_t *rows);

/* Steps against a gradient of a sample's outputs, at `rate_scale` times the usual rate. */
void model_correct(Model *model, const Sample *sample, const uint16_t *rows,
                   const float gradient[NET_OUTPUTS], float rate_scale);

#endif
