/* A land as flat arrays: regions hold boundaries, and boundaries hold corners, the places where a
 * walk along the boundary meets a spot. Untouched spots are only counted. */
#ifndef SPROUTS_GAME_POSITION_LAND_H
#define SPROUTS_GAME_POSITION_LAND_H

#include <stdint.h>

/* Every move uses up a life, so a land within the limit on lives stays within all of these. */
enum {
    SPOTS_MAX = 250,
    LAND_LIVES_MAX = 3 * SPOTS_MAX,
    LAND_REGIONS_MAX = LAND_LIVES_MAX,
    LAND_CORNERS_MAX = 2 * LAND_LIVES_MAX,
    LAND_SLACK = 24, /* for a move's corners before reduction, and copies in whole blocks */
};

/* A corner is one of these, or CORNER_LETTER + n: a spot with one life that is met twice. */
enum { CORNER_ONE = 1, CORNER_TWO = 2, CORNER_LETTER = 3 };

/*   0*2.1A.2|0.A      untouched      = 2 1
 *                     first_boundary = 0 2 3
 *                     first_corner   = 0 2 3 4
 *                     corner         = ONE LETTER TWO LETTER */
typedef struct {
    unsigned regions;
    uint8_t untouched[LAND_REGIONS_MAX + LAND_SLACK];
    uint16_t first_boundary[LAND_REGIONS_MAX + LAND_SLACK];
    uint16_t first_corner[LAND_CORNERS_MAX + LAND_SLACK];
    uint16_t corner[LAND_CORNERS_MAX + LAND_SLACK];
} Land;

static inline unsigned land_boundaries(const Land *land) {
    return land->first_boundary[land->regions];
}

static inline unsigned land_corners(const Land *land) {
    return land->first_corner[land_boundaries(land)];
}

unsigned land_lives(const Land *land);

#endif
