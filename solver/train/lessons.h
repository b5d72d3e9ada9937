/* A corpus as the net sees it: for each land, the rows of each region's features. */
#ifndef SPROUTS_TRAIN_LESSONS_H
#define SPROUTS_TRAIN_LESSONS_H

#include "search/net.h"
#include "train/corpus.h"

enum {
    LESSON_REGIONS_MAX = 32,
    LESSON_REGION_END = 0xFFFF,
    /* The net is too small to learn every fact. Against a win of the proof, a loss that it moves to
     * counts LOSS_REPEAT times, and a fact outside it once in SIDE_SHARE. */
    LOSS_REPEAT = 4,
    SIDE_SHARE = 8,
};

typedef struct {
    uint64_t first : 56; /* among the rows, where each region ends in LESSON_REGION_END */
    uint64_t regions : 7;
    uint64_t parity : 1; /* of the lives */
    Fact fact;
    uint16_t uses; /* as in Example */
    uint8_t passed;
} Lesson;

typedef struct {
    Lesson *lessons;
    size_t count;
    size_t core; /* the first so many are of lands that the proof has, or passes over */
    uint16_t *rows;
} Lessons;

/* Gives the rows of `weights` that have no owner to the corpus's commonest features, and turns the
 * corpus into lessons. Lands with too many regions, which are rare, are left out. */
Lessons lessons_create(const Corpus *corpus, Weights *weights);
void lessons_free(Lessons *lessons);

#endif
