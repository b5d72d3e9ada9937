/* The curves that can be drawn in a land, and the unreduced land that each leaves. */
#ifndef SPROUTS_GAME_MOVEGEN_CURVE_H
#define SPROUTS_GAME_MOVEGEN_CURVE_H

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

/* A land with its curves. Of boundaries that could change places (twins), only the first are used
 * as ends, and divisions only count how many go to each side. */
typedef struct {
    Land land;
    Links links;
    uint16_t twin[LINKS_MAX];  /* of a boundary: the first of its twins */
    uint16_t rank[LINKS_MAX];  /* of a boundary among its twins */
    uint16_t twins[LINKS_MAX]; /* of the first: how many they are */
    bool by_counts;            /* which are twins may depend on the counts of untouched spots */
    BoundarySymmetry turns[LINKS_MAX];
    unsigned free_letter;
    Curve *curves; /* owned; released with free() */
    size_t count, capacity;
} MoveList;

/* Lists the curves of `sheet->land`, which is canonical, as if each region with untouched spots had
 * enough of them. */
void curves_list(MoveList *move_list, bool black_white);

/* Lists the boundaries that a division of a split encloses, ascending, and returns how many. */
unsigned curve_divide(const MoveList *move_list, const Curve *curve, uint64_t division,
                      uint16_t *enclosed);

/* Draws a move. Every region keeps its number and its count of untouched spots, which the caller
 * corrects; the side that a split encloses becomes the last region. */
void curve_draw(const MoveList *move_list, const Move *move, Land *raw);

#endif
