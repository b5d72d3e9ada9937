/* From a drawing to its reduced, canonical position and its lands. */
#ifndef SPROUTS_GAME_DRAWING_DRAWING_POSITION_H
#define SPROUTS_GAME_DRAWING_DRAWING_POSITION_H

#include "game/drawing/drawing.h"
#include "game/position/position.h"

enum { DRAWING_NO_LAND = -1 };

/* The caller frees the position. */
Position drawing_position(const Drawing *drawing);

bool drawing_same_position(const Drawing *a, const Drawing *b);

/* Returns the position, and gives each region the index of its land in the position, or
 * DRAWING_NO_LAND if no move is left in it. */
Position drawing_lands(const Drawing *drawing, int land_of[DRAWING_REGION_LIMIT]);

/* What has become of the regions that `land_of` assigns to `land` once `move` is played in one of
 * them: the lands that replace it. The caller frees the position. */
Position drawing_land_after(const Drawing *drawing, const int land_of[DRAWING_REGION_LIMIT],
                            int land, const DrawingMove *move);

#endif
