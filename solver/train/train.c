#include "train/train.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "train/model.h"

enum { LOOK_AHEAD = 4 };

/* Deals an epoch's lessons in random order: those of the proof, its losses several times over, and
 * a share of the others, most of which come from attempts that led nowhere. */
static void deal(const Lessons *all, uint64_t *seed, Lessons *hand, size_t *capacity) {
    hand->count = 0;
    for (size_t i = 0; i < all->count; i++) {
        unsigned copies = i >= all->core         ? hash_next(seed) % SIDE_SHARE == 0
                          : all->lessons[i].uses ? LOSS_REPEAT
                                                 : 1;
        hand->lessons =
            alloc_reserve(hand->lessons, capacity, hand->count + copies, sizeof(Lesson));
        for (; copies; copies--) {
            Lesson *other = &hand->lessons[hash_next(seed) % (hand->count + 1)];
            hand->lessons[hand->count] = all->lessons[i];
            hand->lessons[hand->count++] = *other;
            *other = all->lessons[i];
        }
    }
}

static double run_epoch(Model *model, const Lessons *lessons, unsigned epoch,
                        const Training *training) {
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
        surprise +=
            model_learn(model, &lessons->lessons[i], lessons->rows, pace * (float)(1 - done));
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
    Lessons hand = {.rows = lessons.rows};
    size_t capacity = 0;
    for (unsigned epoch = 0; epoch < training->epochs; epoch++) {
        deal(&lessons, &seed, &hand, &capacity);
        double surprise = run_epoch(model, &hand, epoch, training);
        if (training->progress)
            training->progress(training->context, epoch + 1, surprise);
    }
    model_export(model, weights);
    weights_seal(weights);
    model_destroy(model);
    free(hand.lessons);
    lessons_free(&lessons);
    return weights;
}
