/* Positions as text, in the notation of GLOP and SPOTS; see docs/notation.md. */
#ifndef SPROUTS_GAME_POSITION_NOTATION_H
#define SPROUTS_GAME_POSITION_NOTATION_H

#include "base/error.h"
#include "game/position/position.h"

enum {
    NOTATION_LENGTH_MAX = 65536, /* characters in a position */
    NOTATION_LANDS_MAX = 1000,
    NOTATION_LAND_SIZE = 16384, /* holds the text of any land */
};

/* Reads a position in any spelling, reduces and canonizes it. Digits alone are a land here, as in
 * a .spr file. On failure `error` has the column and the cause, and `position` is empty. */
bool notation_parse(const char *text, size_t length, Position *position, Error *error);

/* The same, but one of the summands may be a heap, as in `0*4+*2`. */
bool notation_parse_sum(const char *text, size_t length, Position *position, Error *error);

/* Writes a land in the order of its arrays, each region's untouched spots first, and returns the
 * length. There is no closing dot, as in a .spr file. */
size_t notation_write_land(const Land *land, char text[NOTATION_LAND_SIZE]);

/* The canonical text, which is a valid target: `!` if empty, and with a closing dot if it would be
 * digits alone, but for its heap. The caller frees it. */
char *notation_write(const Position *position);

#endif
