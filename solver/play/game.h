/* A game as the page sends it, checked move by move; docs/board.md shows the JSON. */
#ifndef SPROUTS_PLAY_GAME_H
#define SPROUTS_PLAY_GAME_H

#include <jansson.h>

#include "game/drawing/drawing.h"

/* More spots than this leave no room to draw. */
enum { GAME_SPOTS_MAX = 60, GAME_MOVES_MAX = 3 * GAME_SPOTS_MAX };

typedef struct {
    Rules rules;
    unsigned spots;
    size_t count;
    DrawingMove moves[GAME_MOVES_MAX];
    Drawing drawing; /* after the last move */
} BoardGame;

/* Fails with STATUS_NEGATIVE at an illegal move, and STATUS_USAGE if `json` is no game. */
bool game_from_json(json_t *json, BoardGame *game, Error *error);

/* Fails unless the board can show a game of so many spots. */
bool game_check_spots(long long spots, Error *error);

/* The caller owns what these return. */
json_t *game_corner_json(unsigned corner);
json_t *game_move_json(const DrawingMove *move);

#endif
