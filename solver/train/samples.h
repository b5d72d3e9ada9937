/* A dataset as the net sees it: for each land, the rows of each region's features. */
#ifndef SPROUTS_TRAIN_SAMPLES_H
#define SPROUTS_TRAIN_SAMPLES_H

#include "search/eval/weights.h"
#include "train/decisions.h"

enum { SAMPLE_REGIONS_MAX = 32, SAMPLE_REGION_END = 0xFFFF };

typedef struct {
    uint64_t first : 54;  /* among the rows, where each region ends in SAMPLE_REGION_END */
    uint64_t regions : 7; /* 0 if the sample is left out */
    uint64_t offset : 3;  /* as in search/eval/eval.h */
    Fact fact;
    Costs costs;
    float size;    /* its logarithm, as estimate_size() */
    float repeats; /* how often an epoch should show its fact */
} Sample;

/* One sample for each example. */
typedef struct {
    Sample *samples;
    size_t count;
    uint16_t *rows;
} Samples;

/* How often an epoch should show a decision. */
float decision_repeats(const Decision *decision);

/* Gives the rows of `net` that have no owner to the features that will be shown most often, and
 * turns the dataset into samples. `weights` guess the lands of misere sums, and may be NULL. */
Samples samples_create(const Dataset *dataset, const Decisions *decisions, const Weights *weights,
                       Net *net);
void samples_free(Samples *samples);

#endif
