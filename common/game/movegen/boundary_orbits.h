/* The orbits of a region's boundaries: those that could change places, with all that hangs from
 * them, and leave the land as it is. */
#ifndef SPROUTS_GAME_MOVEGEN_BOUNDARY_ORBITS_H
#define SPROUTS_GAME_MOVEGEN_BOUNDARY_ORBITS_H

#include "game/position/links.h"

typedef struct {
    uint16_t first[LINKS_MAX]; /* of a boundary: the first of its orbit */
    uint16_t rank[LINKS_MAX];  /* of a boundary, in its orbit */
    uint16_t size[LINKS_MAX];  /* of the first boundary of an orbit: how many it has */
    bool by_counts;            /* the orbits may depend on the counts of untouched spots */
} BoundaryOrbits;

/* Fills in one region. It may split an orbit where that costs few moves, but never joins two. */
void boundary_orbits_find(const Land *land, const Links *links, unsigned region,
                          BoundaryOrbits *orbits);

#endif
