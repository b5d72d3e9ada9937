/* The parts of a position, counted. */
#ifndef SPROUTS_GAME_ANALYSIS_POSITION_STATS_H
#define SPROUTS_GAME_ANALYSIS_POSITION_STATS_H

#include "game/position/position.h"

typedef struct {
    unsigned lands, regions, lives;
    unsigned boundaries; /* an untouched spot is one */
    unsigned untouched;
    unsigned ones;   /* spots with two lives */
    unsigned pivots; /* spots met in two regions */
    unsigned joins;  /* the most boundaries that joining those of small regions can have hidden */
} PositionStats;

/* Unless `regions_by_spots` is NULL, adds to regions_by_spots[k] the regions that have k untouched
 * spots. */
PositionStats position_stats(const Position *position, unsigned *regions_by_spots);

#endif
