/* Positions from random play, as targets for training and benchmarks. */
#ifndef SPROUTS_TRAIN_SAMPLE_H
#define SPROUTS_TRAIN_SAMPLE_H

#include "game/position/position.h"
#include "game/position/rules.h"

/* Plays up to `moves` moves from `from`, each chosen evenly among the distinct ones, and advances
 * `seed`. It stops early at the game's end, or where there are too many moves to list. */
Position sample_position(const Position *from, unsigned moves, Rules rules, uint64_t *seed);

#endif
