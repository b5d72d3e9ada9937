/* The curves that can be drawn in a land, and the unreduced land that each leaves. */
#ifndef SPROUTS_GAME_MOVEGEN_CURVE_H
#define SPROUTS_GAME_MOVEGEN_CURVE_H

#include "game/movegen/boundary_orbits.h"
#include "game/movegen/boundary_symmetry.h"
#include "game/movegen/moves.h"
#include "game/position/links.h"

/* A pair of ends. A split stands for one move for each division of the region's other boundaries
 * and each division of its untouched spots. */
typedef struct {
    uint16_t region, from, to; /* as in Move */
    bool split, new_spot;
    /* The two sides of the split are alike, so a division and its reverse give one child. */
    bool even;
    uint8_t used;       /* untouched spots among the ends */
    uint64_t divisions; /* of the boundaries; number d is the reverse of divisions - 1 - d */
} Curve;

/* A land with its curves. Of an orbit of boundaries only the first two are used as ends, and a
 * division only counts how many go to each side. */
typedef struct {
    Land land;
    Links links;
    BoundaryOrbits orbits;
    BoundarySymmetry symmetry[LINKS_MAX]; /* of a boundary */
    unsigned free_letter;
    Curve *curves; /* owned; released with free() */
    size_t count, capacity;
    size_t skipped, total; /* the land's curves before those listed, and all of them */
} MoveList;

/* A long boundary has over a million curves, so they are listed in batches. */
enum { CURVES_MAX = 1 << 16 };

/* Finds the links, orbits and symmetries of `move_list->land`, which is canonical, and lists its
 * first curves, as if each region with untouched spots had enough of them. */
void curves_list(MoveList *move_list, bool black_white);

/* Lists the next batch in place of the last. False if there is none. */
bool curves_list_more(MoveList *move_list, bool black_white);

/* Lists the boundaries that a division of a split encloses, ascending, and returns how many. */
unsigned curve_divide(const MoveList *move_list, const Curve *curve, uint64_t division,
                      uint16_t *enclosed);

/* Draws a move. Every region keeps its number and its count of untouched spots, which the caller
 * corrects; the side that a split encloses becomes the last region. */
void curve_draw(const MoveList *move_list, const Move *move, Land *raw);

#endif
