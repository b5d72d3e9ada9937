/* colours_sketch() for a small land. Only the order of colours matters to the walk, so each
 * becomes one byte. */
#ifndef SPROUTS_GAME_MOVEGEN_SIMD_SIMD_COLOUR_H
#define SPROUTS_GAME_MOVEGEN_SIMD_SIMD_COLOUR_H

#include "game/movegen/simd/lanes.h"
#include "game/movegen/simd/simd.h"

/* Digits and lower-case letters keep their exact colours. Above them come the pivots that the walk
 * has met, by their places among the symbols, and then the new ones, by what lies beyond. */
enum {
    SIMD_SYMBOLS_MAX = SIMD_CORNERS_MAX + SIMD_BOUNDARIES_MAX,
    SIMD_MET = CORNER_LETTER + SIMD_CORNERS_MAX,
    SIMD_NEW = SIMD_MET + SIMD_SYMBOLS_MAX,
};

/* All by corner. */
typedef struct {
    Lanes colour[2];     /* walking forwards, and backwards */
    Lanes rank;          /* of its boundary's colour */
    Lanes mate;          /* of a pivot; negative for the others */
    Lanes first, length; /* of its boundary */
    Lanes beyond;        /* of a pivot: `first` of its mate; negative for the others */
    Lanes region;
    uint32_t corners, slots; /* the sets of all, and of those in regions with untouched spots */
    /* The second corners of boundaries of two whose corners could change places. */
    uint32_t seconds;
} SimdColours;

/* False if the colours do not keep that order, which takes a freak of the hash. */
bool simd_colours(const SimdLand *land, SimdColours *colours);

#endif
