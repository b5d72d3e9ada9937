/* Reviews a game: who is winning after each move, and which moves threw a win away. */
#ifndef SPROUTS_CLI_RECORD_REVIEW_H
#define SPROUTS_CLI_RECORD_REVIEW_H

#include "cli/io/oracle.h"
#include "cli/record/game.h"

/* Of the position after a move, and of that move. */
typedef struct {
    Outcome outcome; /* for the player to move next; unknown if stopped, or if `divided` */
    bool divided;    /* the record's readings have different outcomes */
    bool mistake;    /* its player was winning before it, and is losing after it */
    char *better;    /* for a mistake, a winning move; NULL if stopped or the position is unclear */
    bool better_ambiguous;
} Verdict;

/* A verdict for the start and for each move played; all unknown until review_game(). */
typedef struct {
    size_t count;
    Verdict *verdicts;
} Review;

Review review_create(const RecordedGame *game);
void review_game(const RecordedGame *game, Oracle *oracle, Review *review);
void review_free(Review *review);

#endif
