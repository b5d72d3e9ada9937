/* Turns a position into curves that draw it, so that the board can show and play any position. */
#ifndef SPROUTS_PLAY_SETUP_H
#define SPROUTS_PLAY_SETUP_H

#include "play/game.h"

/* Makes `game` one with no move played, whose spots and setup draw `position`. Leaves its rules.
 * Fails, with the reason, if no plane holds the position or it is too large for the board. */
bool setup_game(const Position *position, BoardGame *game, Error *error);

#endif
