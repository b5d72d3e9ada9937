/* The moves at a point of a game, in the notation of records. */
#ifndef SPROUTS_CLI_RECORD_GAME_MOVES_H
#define SPROUTS_CLI_RECORD_GAME_MOVES_H

#include "cli/record/game.h"

typedef struct {
    Position child;
    char *text;
    bool ambiguous; /* it leads there on some drawings that the record allows, but not on all */
} NamedMove;

/* What the commands print after an ambiguous move. */
#define GAME_AMBIGUOUS_MOVE " (on some of the drawings that the record allows)"

/* One move to each distinct child, sorted by child. Owns them until game_moves_free(). */
typedef struct {
    size_t count, capacity;
    NamedMove *items;
} NamedMoves;

enum { GAME_MOVES_MAX = 1000000 };

/* Lists the moves after the first `played`, where the position must have one reading. False, with
 * nothing to free, if the drawing has more than GAME_MOVES_MAX. */
bool game_moves_list(const RecordedGame *game, size_t played, NamedMoves *moves);

/* The moves after the last one, or an error if the game is illegal, ambiguous or too large. */
bool game_moves_at_end(const RecordedGame *game, const Options *options, NamedMoves *moves,
                       Error *error);

void game_moves_free(NamedMoves *moves);

#endif
