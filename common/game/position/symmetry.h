/* The ways in which a skeleton's symmetries permute its slots, the regions with untouched spots. */
#ifndef SPROUTS_GAME_POSITION_SYMMETRY_H
#define SPROUTS_GAME_POSITION_SYMMETRY_H

#include <stdbool.h>

#include "game/position/land.h"

enum { SLOTS_MAX = SPOTS_MAX, SYMMETRIES_MAX = 23 };

typedef struct {
    unsigned count; /* the identity is left out; SYMMETRIES_MAX + 1 stands for too many to list */
    uint8_t images[SYMMETRIES_MAX * SLOTS_MAX]; /* `count` permutations, one after another */
} Symmetries;

/* Adds a permutation, and all that it generates with the others. */
void symmetries_add(Symmetries *symmetries, unsigned slots, const uint8_t *image);

/* Replaces `counts` by the least of its images under `count` listed permutations. */
void symmetries_least(const uint8_t *images, unsigned count, unsigned slots, uint8_t *counts);

#endif
