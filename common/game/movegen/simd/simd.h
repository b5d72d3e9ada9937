/* Moves in small lands, which are nearly all that a search meets. A land fits in one vector
 * register, so the many short loops of curve.c, reduce.c, colour.c and canon.c, whose ends the
 * processor cannot predict, become a few instructions each. Those files define the results, and
 * serve larger lands and other processors. */
#ifndef SPROUTS_GAME_MOVEGEN_SIMD_SIMD_H
#define SPROUTS_GAME_MOVEGEN_SIMD_SIMD_H

#include "game/movegen/curve.h"
#include "game/position/canon.h"

#if defined(__x86_64__)
#define SIMD_LANDS
#endif

enum {
    SIMD_LANES = 32,
    SIMD_CORNERS_MAX = SIMD_LANES - 1,
    SIMD_BOUNDARIES_MAX = 15,
    SIMD_REGIONS_MAX = SKETCHED_REGIONS_MAX,
};

/* The high bits of a boundary's first corner say what begins there. */
enum { SIMD_SPOT = 63, SIMD_BOUNDARY = 64, SIMD_REGION = 128, SIMD_SLOT = 192 };

/* A reduced land. The low bits of a corner are CORNER_ONE, CORNER_TWO, or CORNER_LETTER plus the
 * index of its letter's other corner. Zeros follow the last corner; a start has only zeros.
 *
 *   0*2.1A.2|A     corner    = SLOT+ONE  LETTER+3  BOUNDARY+TWO  REGION+LETTER+1  0 ...
 *                  untouched = 2         2         2             0                    */
typedef struct {
    uint8_t corner[SIMD_LANES];
    uint8_t untouched[SIMD_LANES]; /* of a corner's region */
} SimdLand;

/* A corner's home is SIMD_HOMES times its region, plus a number for its boundary. */
enum { SIMD_HOMES = 16 };

/* The corners of a MoveList's land, in the form that simd_draw() copies from. */
typedef struct {
    const MoveList *move_list;
    uint8_t name[2 * SIMD_LANES];
    uint8_t home[2 * SIMD_LANES];
} SimdMoveList;

/* An unreduced land. The corners of each home, and of each region, are together. The last region is
 * the inside of the curve, and empty after a join. */
typedef struct {
    uint8_t mate[SIMD_LANES];  /* as in Links */
    uint8_t digit[SIMD_LANES]; /* of a corner that is its own mate */
    uint8_t home[SIMD_LANES];
    uint8_t untouched[SIMD_LANES]; /* of a region */
    unsigned corners, regions;
    unsigned region; /* the outside of the curve */
} SimdRaw;

/* Whether this processor can run the functions below. The last three exist only if SIMD_LANDS is
 * defined. */
bool simd_supported(void);

/* False if a move could leave a land that is not small. `list` refers to `move_list` from now on.
 */
bool simd_list_fill(SimdMoveList *list, const MoveList *move_list);

/* As curve_draw(). */
void simd_draw(const SimdMoveList *list, const Move *move, SimdRaw *raw);

/* As land_reduce(), with these counts of untouched spots on the two sides of the curve. Returns
 * the number of lands. */
unsigned simd_reduce(const SimdRaw *raw, uint8_t outside, uint8_t inside, SimdLand *lands);

/* As canon_skeleton(), but a slot's byte in `form` is the index of a corner in its region. Returns
 * false for the rare land that it leaves to canon_skeleton(). */
bool simd_canon(const SimdLand *land, Form *form, FormKnown *known, void *context);

#endif
