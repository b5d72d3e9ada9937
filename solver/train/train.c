#include "train/train.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "train/loss.h"
#include "train/tuning.h"

enum { LOOK_AHEAD = 4 };

/* The rows of a new net. */
static const unsigned NEW_ROWS[RULES_COUNT] = {[RULES_NORMAL] = 57344,
                                               [RULES_MISERE] = 32768,
                                               [RULES_BLACK_WHITE] = 4096,
                                               [RULES_BLACK_WHITE_MISERE] = 4096};

/* An epoch's tasks in random order: the number of a sample, or past those, of a decision. */
typedef struct {
    size_t *tasks;
    size_t count, capacity;
} Schedule;

static void add_task(Schedule *schedule, size_t task, float repeats, uint64_t *seed) {
    size_t copies = (size_t)(repeats + (float)(hash_next(seed) >> 40) / (1 << 24));
    schedule->tasks =
        alloc_reserve(schedule->tasks, &schedule->capacity, schedule->count + copies, sizeof task);
    for (; copies; copies--) {
        size_t other = hash_next(seed) % (schedule->count + 1);
        schedule->tasks[schedule->count] = task;
        schedule->tasks[schedule->count++] = schedule->tasks[other];
        schedule->tasks[other] = task;
    }
}

static void shuffle_epoch(Learner *learner, const Decisions *decisions, Schedule *schedule) {
    const Samples *samples = learner->samples;
    schedule->count = 0;
    for (size_t i = 0; i < samples->count; i++)
        add_task(schedule, i, samples->samples[i].repeats, &learner->seed);
    for (size_t i = 0; i < decisions->count; i++)
        add_task(schedule, samples->count + i, decision_repeats(&decisions->decisions[i]),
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

static double run_epoch(Learner *learner, const Decisions *decisions, const Schedule *schedule,
                        unsigned epoch, unsigned epochs, bool refine) {
    float rate = refine ? REFINE_RATE * sqrtf(fminf((float)schedule->count / REFINE_TASKS, 1)) : 1;
    double cross_entropy = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        if (i + 2 * LOOK_AHEAD < schedule->count)
            prefetch_tasks(learner->samples, schedule->tasks + i);
        double done = (epoch + (double)i / (double)schedule->count) / epochs;
        learner->rate_scale = rate * (float)(1 - done);
        size_t task = schedule->tasks[i];
        if (task < learner->samples->count) {
            cross_entropy += loss_fact(learner, task);
        } else {
            Decision *decision = &decisions->decisions[task - learner->samples->count];
            cross_entropy += loss_decision(learner, decision, decisions->items + decision->first);
        }
    }
    return schedule->count ? cross_entropy / (double)schedule->count : 0;
}

Weights *train_weights(const Dataset *dataset, const Decisions *decisions,
                       const Training *training) {
    const Net *start = training->fresh ? NULL : weights_net(training->start, training->rules);
    Net *net = net_create(training->rules, start ? start->row_count : NEW_ROWS[training->rules]);
    if (start)
        memcpy(&net->layers, &start->layers, net_size(start->row_count) - offsetof(Net, layers));
    Samples samples = samples_create(dataset, decisions, training->start, net);
    Learner learner = {.samples = &samples, .seed = training->seed};
    learner.model = model_create(net, !start, hash_next(&learner.seed));
    Schedule schedule = {0};
    for (unsigned epoch = 0; epoch < training->epochs; epoch++) {
        shuffle_epoch(&learner, decisions, &schedule);
        double cross_entropy =
            run_epoch(&learner, decisions, &schedule, epoch, training->epochs, start);
        if (training->progress)
            training->progress(training->context, epoch + 1, cross_entropy);
    }
    Weights *weights = weights_with_net(training->start, net);
    free(net);
    model_destroy(learner.model);
    free(schedule.tasks);
    samples_free(&samples);
    return weights;
}
