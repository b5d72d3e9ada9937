#include "train/lessons.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "search/features.h"

enum {
    RIVALS = 64, /* features counted for each pair of rows */
    SEEN_MIN = 3,
};

typedef struct {
    unsigned regions, parity;
    unsigned ends[LESSON_REGIONS_MAX];
    uint32_t hashes[FEATURES_MAX + LESSON_REGIONS_MAX * COUNT_FEATURES];
} Described;

static bool describe(Key key, Described *described) {
    Land land;
    Features features;
    if (!key_to_land(key, &land) || land.regions > LESSON_REGIONS_MAX)
        return false;
    features_of_skeleton(&land, &features);
    described->regions = land.regions;
    described->parity = land_lives(&land) & 1;
    for (unsigned r = 0, from = 0, to = 0; r < land.regions; r++) {
        while (from < features.regions[r].end)
            described->hashes[to++] = features.hashes[from++];
        if (land.untouched[r]) {
            features_of_count(&features.regions[r], land.untouched[r], described->hashes + to);
            to += COUNT_FEATURES;
        }
        described->ends[r] = to;
    }
    return true;
}

typedef struct {
    uint16_t tags[RIVALS];
    uint32_t counts[RIVALS];
} Rivals;

/* Counts in bounded space: a newcomer with no place takes one from all the others, so that common
 * features stay (Misra and Gries, 1982). */
static void count_feature(Rivals *rivals, uint16_t tag) {
    unsigned vacant = RIVALS;
    for (unsigned i = 0; i < RIVALS; i++) {
        if (rivals->tags[i] == tag) {
            rivals->counts[i]++;
            return;
        }
        vacant = vacant == RIVALS && !rivals->counts[i] ? i : vacant;
    }
    if (vacant < RIVALS) {
        rivals->tags[vacant] = tag;
        rivals->counts[vacant] = 1;
    }
    for (unsigned i = 0; i < RIVALS && vacant == RIVALS; i++)
        rivals->counts[i]--;
}

static bool is_core(const Example *example) {
    return example->proving || example->passed;
}

static void assign_rows(const Corpus *corpus, Weights *weights) {
    Rivals *pairs = alloc_zeroed(NET_ROWS / 2, sizeof *pairs);
    Described described;
    for (size_t i = 0; i < corpus->count; i++) {
        bool counted = is_core(&corpus->examples[i]) || i % SIDE_SHARE == 0;
        if (!counted || !describe(corpus_key(corpus, i), &described))
            continue;
        unsigned count = described.ends[described.regions - 1];
        for (unsigned f = 0; f < count * (corpus->examples[i].uses ? LOSS_REPEAT : 1); f++) {
            uint32_t feature = described.hashes[f % count];
            count_feature(&pairs[net_first_row(feature) / 2], net_tag(feature));
        }
    }
    for (unsigned row = 0; row < NET_ROWS; row++) {
        const Rivals *rivals = &pairs[row / 2];
        uint32_t most = weights->owners[row] ? UINT32_MAX : SEEN_MIN - 1;
        for (unsigned i = 0; i < RIVALS; i++) {
            if (rivals->counts[i] > most && rivals->tags[i] != weights->owners[row ^ 1]) {
                most = rivals->counts[i];
                weights->owners[row] = rivals->tags[i];
            }
        }
    }
    free(pairs);
}

Lessons lessons_create(const Corpus *corpus, Weights *weights) {
    assign_rows(corpus, weights);
    Lessons lessons = {.lessons = alloc_zeroed(corpus->count, sizeof(Lesson))};
    size_t used = 0;
    size_t capacity = 0;
    Described described;
    for (size_t i = 0; i < corpus->count; i++) {
        if (!describe(corpus_key(corpus, i), &described))
            continue;
        lessons.lessons[lessons.count++] = (Lesson){
            used & 0xFFFFFFFFFFFFFF,  described.regions & 0x7F, described.parity & 1,
            corpus->examples[i].fact, corpus->examples[i].uses, corpus->examples[i].passed};
        if (is_core(&corpus->examples[i])) {
            Lesson other = lessons.lessons[lessons.core];
            lessons.lessons[lessons.core++] = lessons.lessons[lessons.count - 1];
            lessons.lessons[lessons.count - 1] = other;
        }
        lessons.rows = alloc_reserve(
            lessons.rows, &capacity,
            used + described.ends[described.regions - 1] + described.regions, sizeof(uint16_t));
        for (unsigned r = 0, first = 0; r < described.regions; first = described.ends[r++]) {
            used += net_rows(weights, described.hashes + first, described.ends[r] - first,
                             lessons.rows + used);
            lessons.rows[used++] = LESSON_REGION_END;
        }
    }
    return lessons;
}

void lessons_free(Lessons *lessons) {
    free(lessons->lessons);
    free(lessons->rows);
}
