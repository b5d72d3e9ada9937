/* Sorts a region's boundaries into groups that are alike: exchanging two of a group, with all that
 * lies behind them, leaves the position the same. */
#ifndef SPROUTS_GAME_DRAWING_DRAWING_ALIKE_H
#define SPROUTS_GAME_DRAWING_DRAWING_ALIKE_H

#include "game/drawing/drawing.h"

typedef struct {
    unsigned groups;
    unsigned start[SPOTS_MAX + 1]; /* group g is corner[start[g]] up to corner[start[g + 1]] */
    unsigned corner[SPOTS_MAX];    /* a live corner of each boundary that has one */
} AlikeBoundaries;

/* Groups, and the boundaries in each, come in order of their least live spot. Boundaries that only
 * the reductions make alike may fall in different groups. */
void drawing_alike(const Drawing *drawing, unsigned region, AlikeBoundaries *alike);

#endif
