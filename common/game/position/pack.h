/* The bytes of a key: the skeleton in half bytes, high half first, then one byte for each region
 * that has untouched spots (a slot), with their count.
 *
 *   0*5.1aAa|2A      8 1 3 5 4 7 9 2 0 0    05
 *                    |       | | |   |      count of the first slot
 *                    |       | | |   end, and padding
 *                    |       | | the oldest pivot met once so far
 *                    |       | a region with no untouched spot
 *                    |       closes the last open lower-case letter
 *                    a region with untouched spots */
#ifndef SPROUTS_GAME_POSITION_PACK_H
#define SPROUTS_GAME_POSITION_PACK_H

#include "game/position/key.h"

enum {
    SYMBOL_END,
    SYMBOL_ONE,
    SYMBOL_TWO,
    SYMBOL_OPEN, /* lower-case letters nest like brackets */
    SYMBOL_CLOSE,
    SYMBOL_PIVOT, /* met for the first time */
    SYMBOL_BOUNDARY,
    SYMBOL_REGION,
    SYMBOL_SLOT,
    SYMBOL_AGAIN,    /* + n: the nth oldest of the pivots met once so far, for n up to 5 */
    SYMBOL_FAR = 15, /* the same with n in the next three half bytes */
    /* Before packing, a symbol may be one of these instead: */
    SYMBOL_COUNTED = 16, /* + count: a slot */
    SYMBOL_MET = 512,    /* + the index of the pivot's first symbol */
};

/* Packs a skeleton's symbols and returns the number of bytes. */
size_t pack_skeleton(const uint16_t *symbols, unsigned count, uint8_t *bytes);

/* The length of the skeleton at the start of a land's key; the counts follow. */
size_t pack_skeleton_size(Key key);

/* key_to_land() without the limit on lives, for counts that are only labels. */
bool pack_unpack(Key key, Land *land);

#endif
