/* Finds the moves of a game that threw a win away, and a winning move for each. */
#ifndef SPROUTS_PLAY_REVIEW_H
#define SPROUTS_PLAY_REVIEW_H

#include "play/computer.h"
#include "play/game.h"

typedef struct {
    bool mistake; /* it is proved that its player was winning before it, and losing after it */
    bool has_better;
    DrawingMove better;
} ReviewStep;

/* Fills a zeroed step for each move after the setup, during a turn of `computer`. Returns whether
 * the time was enough to judge them all. */
bool review_board_game(Computer *computer, const BoardGame *game, ReviewStep *steps);

#endif
