/* A drawing: a position as it stands on paper, with numbered spots and nothing reduced. It serves
 * game records, the board and the tests, and is too slow for the search. A Drawing owns no memory,
 * so assignment copies it. */
#ifndef SPROUTS_GAME_DRAWING_DRAWING_H
#define SPROUTS_GAME_DRAWING_DRAWING_H

#include <stdint.h>

#include "base/error.h"
#include "game/position/land.h"
#include "game/position/rules.h"

/* Spots are numbered from 1 in order of creation, and regions from 0. Neither is ever renumbered.
 * The limits are sizes for arrays indexed by those numbers. */
enum {
    DRAWING_MOVES_MAX = 3 * SPOTS_MAX,
    DRAWING_SPOT_LIMIT = SPOTS_MAX + DRAWING_MOVES_MAX + 1,
    DRAWING_CORNER_LIMIT = 3 * DRAWING_SPOT_LIMIT,
    DRAWING_REGION_LIMIT = DRAWING_MOVES_MAX + 1,
};

/* Walk along a boundary with its region on the left. Corner k of a spot is where that walk arrives
 * along the spot's k-th curve end, so it is the angle clockwise from that end to the next one. Ends
 * count from 0 in the order drawn; within a move, the end at `from` comes first, and at the new
 * spot the end that leads to `from`. An untouched spot has corner 0 alone, which is its own next.
 *
 *              corner 0 of 3          corner 0 of 2
 *        (1) ---------------> (3) ---------------> (2)       after 1(3)2
 *            <---------------     <---------------
 *    corner 0 of 1          corner 1 of 3 */
typedef struct {
    unsigned spots;   /* the highest number so far */
    unsigned regions; /* dead ones included */
    unsigned moves;
    uint8_t ends[DRAWING_SPOT_LIMIT];      /* curve ends at each spot */
    uint16_t next[DRAWING_CORNER_LIMIT];   /* each corner's successor on its boundary */
    uint16_t region[DRAWING_CORNER_LIMIT]; /* the region that each corner is in */
} Drawing;

/* A curve between two corners of a region. If they are on one boundary it splits the region: the
 * side on the right of the curve, going from `from` to `to`, becomes a new region with the next
 * number. That side has the old boundary's stretch from `from` to `to` (nothing if they are the
 * same corner), and each other boundary of the region that has a spot marked in `enclosed`. The
 * plane counts as a sphere, so on paper either side may be the inner one. */
typedef struct {
    unsigned from, to;
    bool new_spot;                     /* false only in Black-and-White play */
    bool enclosed[DRAWING_SPOT_LIMIT]; /* marks on spots of no such boundary are ignored */
} DrawingMove;

static inline unsigned drawing_corner(unsigned spot, unsigned k) {
    return 3 * spot + k;
}

static inline unsigned drawing_spot(unsigned corner) {
    return corner / 3;
}

static inline unsigned drawing_lives(const Drawing *drawing, unsigned spot) {
    return 3U - drawing->ends[spot];
}

/* How many corners a spot has. */
static inline unsigned drawing_corners(const Drawing *drawing, unsigned spot) {
    return drawing->ends[spot] ? drawing->ends[spot] : 1U;
}

/* The other corner of a spot with one life. */
static inline unsigned drawing_twin(unsigned corner) {
    return corner % 3 ? corner - 1 : corner + 1;
}

/* `spots` untouched spots in region 0; at most SPOTS_MAX. */
void drawing_start(Drawing *drawing, unsigned spots);

/* A corner of the spot in the region, or 0 if it has none there. */
unsigned drawing_corner_in(const Drawing *drawing, unsigned spot, unsigned region);

/* The least corner of a live spot above `corner`, or 0 if there is none. Start from 0. */
unsigned drawing_next_live(const Drawing *drawing, unsigned corner);

/* Marks every spot on the boundary that `corner` is on, or clears the marks. */
void drawing_mark_boundary(const Drawing *drawing, unsigned corner, bool mark,
                           bool spots[DRAWING_SPOT_LIMIT]);

/* Lists the least corner of each boundary of a region, in rising order, and returns how many. */
unsigned drawing_boundaries(const Drawing *drawing, unsigned region, unsigned first[SPOTS_MAX]);

/* The same for the boundaries that have a live spot, each by its least live corner. */
unsigned drawing_live_boundaries(const Drawing *drawing, unsigned region,
                                 unsigned first[SPOTS_MAX]);

/* The least corner of the boundary that `corner` is on: equal exactly for corners of one. */
unsigned drawing_boundary(const Drawing *drawing, unsigned corner);

/* The lives of the spots in each region, a spot counting once in each region that it touches. */
void drawing_region_lives(const Drawing *drawing, unsigned lives[DRAWING_REGION_LIMIT]);

bool drawing_has_move(const Drawing *drawing);

/* Whether a curve may end at these two spots, as far as their numbers and lives go. If not,
 * `error` has STATUS_NEGATIVE and a reason fit for a player. Any numbers are safe to pass. */
bool drawing_check_spots(const Drawing *drawing, unsigned from, unsigned to, Error *error);

/* The same for a whole move. Any move is safe to pass. */
bool drawing_check(const Drawing *drawing, const DrawingMove *move, Rules rules, Error *error);

/* Whether a legal move splits its region. */
bool drawing_splits(const Drawing *drawing, const DrawingMove *move);

/* Plays a legal move. */
void drawing_play(Drawing *drawing, const DrawingMove *move);

#endif
