/* A game as the page sends it, checked move by move; docs/board.md shows the JSON. */
#ifndef SPROUTS_PLAY_GAME_H
#define SPROUTS_PLAY_GAME_H

#include <jansson.h>

#include "game/drawing/drawing.h"
#include "game/position/position.h"

/* More spots than this leave no room to draw. */
enum { GAME_SPOTS_MAX = 60 };

typedef struct {
    Rules rules;
    unsigned spots;
    size_t setup; /* the first so many moves only draw the position that play starts from */
    size_t count;
    DrawingMove moves[DRAWING_MOVES_MAX];
    Drawing drawing; /* after the last move */
} BoardGame;

/* Fails with STATUS_NEGATIVE at an illegal move, and STATUS_USAGE if `json` is no game. */
bool game_from_json(json_t *json, BoardGame *game, Error *error);

/* These fail unless the board has room for a game of so many spots, or from that position. */
bool game_check_spots(long long spots, Error *error);
bool game_check_lives(const Position *position, Error *error);

/* The drawing after the first `count` moves, those of the setup included. */
void game_drawing_after(const BoardGame *game, size_t count, Drawing *drawing);

/* The caller owns what these return. */
json_t *game_json(const BoardGame *game);
json_t *game_corner_json(unsigned corner);
json_t *game_move_json(const DrawingMove *move);

#endif
