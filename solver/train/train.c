#include "train/train.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "train/model.h"

enum { LOOK_AHEAD = 4 };

static void shuffle(Lessons *lessons, uint64_t *seed) {
    for (size_t i = lessons->count; i > 1; i--) {
        Lesson *other = &lessons->lessons[hash_next(seed) % i];
        Lesson last = lessons->lessons[i - 1];
        lessons->lessons[i - 1] = *other;
        *other = last;
    }
}

static double run_epoch(Model *model, const Lessons *lessons, unsigned epoch, const Training *training) {
    /* Trained weights are adjusted gently, so that they keep what these facts do not show. */
    float pace = training->start ? 0.3F : 1;
    double surprise = 0;
    for (size_t i = 0; i < lessons->count; i++) {
        if (i + LOOK_AHEAD < lessons->count) {
            const uint16_t *rows = lessons->rows + lessons->lessons[i + LOOK_AHEAD].first;
            __builtin_prefetch(rows);
            __builtin_prefetch(rows + 32);
        }
        double done = (epoch + (double)i / (double)lessons->count) / training->epochs;
        surprise += model_learn(model, &lessons->lessons[i], lessons->rows, pace * (float)(1 - done));
    }
    return lessons->count ? surprise / (double)lessons->count : 0;
}

Weights *train_weights(const Corpus *corpus, const Training *training) {
    Weights *weights = alloc_zeroed(1, sizeof *weights);
    if (training->start)
        memcpy(weights->owners, training->start->owners, sizeof weights->owners);
    Lessons lessons = lessons_create(corpus, weights);
    uint64_t seed = training->seed;
    Model *model = model_create(training->start, hash_next(&seed));
    for (unsigned epoch = 0; epoch < training->epochs; epoch++) {
        shuffle(&lessons, &seed);
        double surprise = run_epoch(model, &lessons, epoch, training);
        if (training->progress)
            training->progress(training->context, epoch + 1, surprise);
    }
    model_export(model, weights);
    weights_seal(weights);
    model_destroy(model);
    lessons_free(&lessons);
    return weights;
}
