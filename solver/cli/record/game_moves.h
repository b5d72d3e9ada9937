/* The moves at a point of a game, in the notation of records. */
#ifndef SPROUTS_CLI_RECORD_GAME_MOVES_H
#define SPROUTS_CLI_RECORD_GAME_MOVES_H

#include "cli/record/game.h"
#include "game/position/position_list.h"

typedef struct {
    char *text;
    bool ambiguous; /* it leads there on some drawings that the record allows, but not on all */
} MoveName;

/* What the commands print after an ambiguous move. */
#define GAME_AMBIGUOUS_MOVE " (on some of the drawings that the record allows)"

/* One move to each distinct child, sorted by child. Owns them until game_moves_free(). */
typedef struct {
    PositionList children;
    MoveName *names; /* one for each child; may be NULL */
} NamedMoves;

/* Lists the moves after the first `played`, where the position must have one reading. Fails, with
 * nothing to free, past the limits or if the drawing has more than CHILDREN_MAX. */
bool game_moves_list(const RecordedGame *game, size_t played, const WorkLimits *limits,
                     NamedMoves *moves, Error *error);

/* The moves after the last one; also fails if the game is illegal or ambiguous. */
bool game_moves_at_end(const RecordedGame *game, const Options *options, const WorkLimits *limits,
                       NamedMoves *moves, Error *error);

void game_moves_free(NamedMoves *moves);

#endif
