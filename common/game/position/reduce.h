/* The reductions that keep the game tree the same; see docs/notation.md. */
#ifndef SPROUTS_GAME_POSITION_REDUCE_H
#define SPROUTS_GAME_POSITION_REDUCE_H

#include "game/position/land.h"

/* Gets a reduced land, valid during the call. */
typedef void LandVisitor(void *context, const Land *land);

/* Reduces `raw` and visits each land that it falls into. `raw` has no dead spots, and each of its
 * letters is met twice; boundaries may be empty. Counts of untouched spots pass through unchanged,
 * and only whether they are zero matters. */
void land_reduce(const Land *raw, LandVisitor *visit, void *context);

#endif
