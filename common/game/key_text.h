/* Any key as text, for messages and listings. */
#ifndef SPROUTS_GAME_KEY_TEXT_H
#define SPROUTS_GAME_KEY_TEXT_H

#include "game/position/notation.h"

/* Writes a land as notation_write_land() does, a misere sum with its trees, as far as it fits, and
 * any other bytes in hexadecimal. Returns the length. */
size_t key_text(Key key, char text[NOTATION_LAND_SIZE]);

#endif
