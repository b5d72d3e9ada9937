/* A game record as the commands take it: read, given its rules, and played through. */
#ifndef SPROUTS_CLI_RECORD_GAME_H
#define SPROUTS_CLI_RECORD_GAME_H

#include "game/record/replay.h"
#include "options/options.h"

/* Owns all but `text` until game_free(). */
typedef struct {
    const char *text;
    Rules rules; /* misere by the record's sign; the rest by --rules */
    GameRecord record;
    Replay replay;
} RecordedGame;

/* An illegal move is no failure: see `replay`. On failure `error` has the column, if any, and there
 * is nothing to free. */
bool game_read(RecordedGame *game, const char *text, const Options *options,
               const WorkLimits *limits, Error *error);

/* The same for an argument, which the error then names. */
bool game_read_argument(RecordedGame *game, const char *text, const Options *options,
                        const WorkLimits *limits, Error *error);

void game_free(RecordedGame *game);

/* Move `index`, from 0, in its usual spelling. The caller frees it. */
char *game_move_text(const RecordedGame *game, size_t index);

/* The width of a column of moves once it has this one. A very long move is left to overflow. */
int game_widen(int width, const char *move);

/* Fills `error` with the illegal move and the reason, and returns false. */
bool game_explain_illegal(const RecordedGame *game, Error *error);

#endif
