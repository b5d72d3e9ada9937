/* Reviews a game: who is winning after each move, and which moves threw a win away. */
#ifndef SPROUTS_CLI_RECORD_REVIEW_H
#define SPROUTS_CLI_RECORD_REVIEW_H

#include "cli/record/game.h"
#include "engine/engine.h"

/* Of the position after a move, and of that move. */
typedef struct {
    Outcome outcome; /* for the player to move next; unknown if stopped, or if `divided` */
    bool divided;    /* the record's readings have different outcomes */
    bool mistake;    /* its player was winning before it, and is losing after it */
    char *better;    /* for a mistake, a winning move; NULL if stopped or the position is unclear */
    bool better_ambiguous;
} Verdict;

/* A game, with a verdict for its start and for each move played. */
typedef struct {
    RecordedGame game; /* with its own text, and only the positions of its replay */
    Verdict *verdicts; /* all unknown until review_games() */
} Review;

/* Takes `game` over, and returns about the memory that it keeps. */
size_t review_begin(Review *review, RecordedGame *game);

/* The game with its record again, which the caller frees with record_free(). */
RecordedGame review_game(const Review *review);

/* Reviews those of the games that are played under the engine's `rules`. With `rounds` it goes
 * round their positions with growing budgets. After an error the verdicts have what is known. */
bool review_games(Engine *engine, Rules rules, Review *reviews, size_t count, bool rounds,
                  const WorkLimits *limits, Error *error);

void review_free(Review *review);

#endif
