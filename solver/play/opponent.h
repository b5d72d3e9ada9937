/* The computer's choice of a move. */
#ifndef SPROUTS_PLAY_OPPONENT_H
#define SPROUTS_PLAY_OPPONENT_H

#include "game/drawing/drawing.h"
#include "play/computer.h"

/* Picks a move in a drawing that has one, during a turn of `computer` under `rules`; `seed` decides
 * between equals. Returns what is proved:
 *
 *   OUTCOME_WIN      the move wins
 *   OUTCOME_LOSS     every move loses, and this one leaves the opponent few ways to win
 *   OUTCOME_UNKNOWN  time ran out, and the move is a guess */
Outcome opponent_choose(Computer *computer, const Drawing *drawing, Rules rules, uint64_t seed,
                        DrawingMove *move);

#endif
