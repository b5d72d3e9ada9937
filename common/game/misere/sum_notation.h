/* Sums of misere play as targets. The search keeps a small land only as its tree, so a stored sum
 * may hold trees that no longer say which land they came from. notation_write() gives such a tree
 * as its code in hexadecimal, between brackets: `[0103]+0*4.A|0.A`. */
#ifndef SPROUTS_GAME_MISERE_SUM_NOTATION_H
#define SPROUTS_GAME_MISERE_SUM_NOTATION_H

#include "game/position/notation.h"

/* As notation_parse_sum(), with trees. Only answers and searches of misere play can use the result.
 */
bool sum_notation_parse(const char *text, Position *position, Error *error);

/* Adds the lands and trees of a key to a position. False if the bytes are no sum. */
bool sum_notation_split(Key key, Position *position);

#endif
