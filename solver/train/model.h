/* The net of search/eval/net.h in floating point, learning one lesson at a time: its rows by
 * Adagrad, and its dense layers by Adam over batches. */
#ifndef SPROUTS_TRAIN_MODEL_H
#define SPROUTS_TRAIN_MODEL_H

#include "train/samples.h"

typedef struct Model Model;

/* A model that goes on from `start`, or with NULL starts at random. */
Model *model_create(const Weights *start, uint64_t seed);
void model_destroy(Model *model);

/* The net's outputs for a lesson, valid until the next run. */
const float *model_run(Model *model, const Sample *sample, const uint16_t *rows);

/* Steps against the gradient of the outputs of the lesson just run, at a `pace` from 1 to 0. */
void model_correct(Model *model, const Sample *sample, const uint16_t *rows,
                   const float gradient[NET_OUTPUTS], float pace);

/* Rounds the model into `weights`, whose owners stay. */
void model_export(const Model *model, Weights *weights);

#endif
