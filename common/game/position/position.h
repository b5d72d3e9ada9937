/* A position: a sum of canonical lands in a fixed order, equal lands included. A zeroed Position
 * is the empty one; it owns its keys until position_free(). */
#ifndef SPROUTS_GAME_POSITION_POSITION_H
#define SPROUTS_GAME_POSITION_POSITION_H

#include "game/position/key.h"

typedef struct {
    size_t count;
    Key *lands;
    unsigned heap; /* a heap of Nim beside the lands, below NIMBER_LIMIT; only targets have one */
} Position;

void position_free(Position *position);

/* Adds a copy of a land's key, in its place. */
void position_add(Position *position, Key land);

/* These return a new position. `spots` is at most SPOTS_MAX. */
Position position_copy(const Position *position);
Position position_start(unsigned spots);

/* A new position, in which `lands` take the place of the land at `index`: a move's result. */
Position position_replace(const Position *position, size_t index, const Key *lands, size_t count);

/* The number of spots if `land` is a start's key, else 0. */
unsigned position_start_spots(Key land);

/* A total order; 0 exactly for equal positions. */
int position_compare(const Position *a, const Position *b);

unsigned position_lives(const Position *position);

#endif
