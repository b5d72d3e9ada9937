/* The net of search/net.h in floating point, learning one lesson at a time: its rows by Adagrad,
 * and its dense layers by Adam over batches. */
#ifndef SPROUTS_TRAIN_MODEL_H
#define SPROUTS_TRAIN_MODEL_H

#include "train/lessons.h"

typedef struct Model Model;

/* A model that goes on from `start`, or with NULL starts at random. */
Model *model_create(const Weights *start, uint64_t seed);
void model_destroy(Model *model);

/* Learns a lesson at `pace`, from 1 down to 0, and returns its surprise before, in nats. */
float model_learn(Model *model, const Lesson *lesson, const uint16_t *rows, float pace);

/* Rounds the model into `weights`, whose owners stay. */
void model_export(const Model *model, Weights *weights);

#endif
