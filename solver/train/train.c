#include "train/train.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "train/loss.h"
#include "train/tuning.h"

enum { LOOK_AHEAD = 4 };

/* An epoch's tasks in random order: the number of a lesson, or past those, of a decision. */
typedef struct {
    size_t *tasks;
    size_t count, capacity;
} Hand;

static void deal_task(Hand *hand, size_t task, float repeats, uint64_t *seed) {
    size_t copies = (size_t)(repeats + (float)(hash_next(seed) >> 40) / (1 << 24));
    hand->tasks = alloc_reserve(hand->tasks, &hand->capacity, hand->count + copies, sizeof task);
    for (; copies; copies--) {
        size_t other = hash_next(seed) % (hand->count + 1);
        hand->tasks[hand->count] = task;
        hand->tasks[hand->count++] = hand->tasks[other];
        hand->tasks[other] = task;
    }
}

static void deal(Learner *learner, const Decisions *decisions, Hand *hand) {
    const Samples *samples = learner->samples;
    hand->count = 0;
    for (size_t i = 0; i < samples->count; i++)
        deal_task(hand, i, samples->samples[i].repeats, &learner->seed);
    for (size_t i = 0; i < decisions->count; i++)
        deal_task(hand, samples->count + i, decision_repeats(&decisions->decisions[i]),
                  &learner->seed);
}

static void prefetch_tasks(const Samples *samples, const size_t *tasks) {
    if (tasks[2 * LOOK_AHEAD] < samples->count)
        __builtin_prefetch(&samples->samples[tasks[2 * LOOK_AHEAD]]);
    if (tasks[LOOK_AHEAD] < samples->count) {
        const uint16_t *rows = samples->rows + samples->samples[tasks[LOOK_AHEAD]].first;
        __builtin_prefetch(rows);
        __builtin_prefetch(rows + 32);
    }
}

static double run_epoch(Learner *learner, const Decisions *decisions, const Hand *hand,
                        unsigned epoch, const Training *training) {
    float pace =
        training->start ? REFINE_PACE * sqrtf(fminf((float)hand->count / REFINE_TASKS, 1)) : 1;
    double cross_entropy = 0;
    for (size_t i = 0; i < hand->count; i++) {
        if (i + 2 * LOOK_AHEAD < hand->count)
            prefetch_tasks(learner->samples, hand->tasks + i);
        double done = (epoch + (double)i / (double)hand->count) / training->epochs;
        learner->pace = pace * (float)(1 - done);
        size_t task = hand->tasks[i];
        if (task < learner->samples->count) {
            cross_entropy += loss_fact(learner, task);
        } else {
            Decision *decision = &decisions->decisions[task - learner->samples->count];
            cross_entropy += loss_decision(learner, decision, decisions->items + decision->first);
        }
    }
    return hand->count ? cross_entropy / (double)hand->count : 0;
}

Weights *train_weights(const Dataset *dataset, const Decisions *decisions,
                       const Training *training) {
    Weights *weights = alloc_zeroed(1, sizeof *weights);
    if (training->start)
        memcpy(weights->owners, training->start->owners, sizeof weights->owners);
    Samples samples = samples_create(dataset, decisions, weights);
    Learner learner = {.samples = &samples, .seed = training->seed};
    learner.model = model_create(training->start, hash_next(&learner.seed));
    Hand hand = {0};
    for (unsigned epoch = 0; epoch < training->epochs; epoch++) {
        deal(&learner, decisions, &hand);
        double cross_entropy = run_epoch(&learner, decisions, &hand, epoch, training);
        if (training->progress)
            training->progress(training->context, epoch + 1, cross_entropy);
    }
    model_export(learner.model, weights);
    weights_seal(weights);
    model_destroy(learner.model);
    free(hand.tasks);
    samples_free(&samples);
    return weights;
}
