/* Colours: numbers that names, order, rotation and mirroring do not change. They narrow the
 * choices of the canonical walk. Equal colours prove nothing, so the walk tries every tie. */
#ifndef SPROUTS_GAME_POSITION_COLOUR_H
#define SPROUTS_GAME_POSITION_COLOUR_H

#include "base/hash.h"
#include "game/position/links.h"

/* The low bits of a corner's colour are exact: CORNER_ONE, CORNER_TWO, COLOUR_PIVOT, or
 * CORNER_LETTER plus the steps to a lower-case letter's other corner. */
enum { COLOUR_BITS = 12, COLOUR_PIVOT = (1 << COLOUR_BITS) - 1 };

typedef struct {
    uint64_t corner[LINKS_MAX][2]; /* walking forwards, and backwards */
    uint64_t boundary[LINKS_MAX];  /* the high half is its region's */
} Colours;

/* A boundary's colour, from its own hash and the sum of those in its region. The top bit starts
 * the walk, and so the text, in a region with untouched spots. */
static inline uint64_t colour_boundary(uint64_t region, bool slot, uint64_t own) {
    return (uint64_t)!slot << 63 | hash_mix(region) >> 33 << 32 | own >> 33;
}

/* The high bits of a pivot's colour, from the colour of the boundary that it leads to. Shifted
 * down by COLOUR_FEEDBACK, they are then added to the colour of the pivot's own boundary. */
enum { COLOUR_FEEDBACK = 44 };
static inline uint64_t colour_beyond(uint64_t boundary) {
    return hash_mix(boundary) << COLOUR_BITS;
}

/* Colours from each region and its neighbours, which is enough for small lands. Counts of
 * untouched spots are ignored, but for being zero, unless `counted`. */
void colours_sketch(const Land *land, const Links *links, bool counted, Colours *colours);

/* Spreads the colours until they tell no more corners apart (colour refinement; see McKay and
 * Piperno, arXiv 1301.1493). */
void colours_refine(const Land *land, const Links *links, Colours *colours);

/* Makes the pivots of `boundary` unique by their `places` in the walk, and refines its group: the
 * boundaries that pivots join to it. Returns what colours_restore() needs to undo that, and
 * frees. */
typedef struct ColourUndo ColourUndo;
ColourUndo *colours_pin(const Land *land, const Links *links, unsigned boundary,
                        const uint16_t *places, Colours *colours);
void colours_restore(ColourUndo *undo, Colours *colours);

#endif
