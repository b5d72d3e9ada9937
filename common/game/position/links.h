/* How the corners of a land refer to each other. */
#ifndef SPROUTS_GAME_POSITION_LINKS_H
#define SPROUTS_GAME_POSITION_LINKS_H

#include <stdbool.h>

#include "game/position/land.h"

enum { LINKS_MAX = LAND_CORNERS_MAX + LAND_SLACK };

typedef struct {
    uint16_t mate[LINKS_MAX];     /* of a corner: its letter's other corner, else itself */
    uint16_t boundary[LINKS_MAX]; /* of a corner */
    uint16_t region[LINKS_MAX];   /* of a boundary */
} Links;

/* The land's letters must be below LINKS_MAX, and each met twice. */
static inline void links_find(const Land *land, Links *links) {
    uint16_t first[LINKS_MAX];
    unsigned corners = land_corners(land);
    for (unsigned c = corners; c-- > 0;)
        first[land->corner[c]] = (uint16_t)c;
    unsigned b = 0;
    unsigned c = 0;
    for (unsigned r = 0; r < land->regions; r++) {
        for (; b < land->first_boundary[r + 1]; b++) {
            links->region[b] = (uint16_t)r;
            for (; c < land->first_corner[b + 1]; c++) {
                unsigned mate = land->corner[c] >= CORNER_LETTER ? first[land->corner[c]] : c;
                links->boundary[c] = (uint16_t)b;
                links->mate[c] = (uint16_t)mate;
                links->mate[mate] = (uint16_t)c;
            }
        }
    }
}

/* Whether a corner's spot is also met in another region. */
static inline bool links_pivot(const Links *links, unsigned corner) {
    return links->boundary[links->mate[corner]] != links->boundary[corner];
}

/* The representative of an item's set, in a forest where `parent[root] == root`. */
static inline unsigned links_root(uint16_t *parent, unsigned item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

#endif
