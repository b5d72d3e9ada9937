#include "cli/record/review.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "cli/record/game_moves.h"

Review review_create(const RecordedGame *game) {
    size_t count = game->replay.played + 1;
    return (Review){count, alloc_zeroed(count, sizeof(Verdict))};
}

static void judge(const Readings *readings, Oracle *oracle, Verdict *verdict) {
    bool seen[OUTCOME_LOSS + 1] = {false};
    for (size_t i = 0; i < readings->count; i++) {
        verdict->outcome = oracle_answer(oracle, &readings->positions[i]).outcome;
        seen[verdict->outcome] = true;
    }
    verdict->divided = seen[OUTCOME_WIN] && seen[OUTCOME_LOSS];
    if (verdict->divided || seen[OUTCOME_UNKNOWN])
        verdict->outcome = OUTCOME_UNKNOWN;
}

/* The proof of the win usually has the move, so the first round searches nothing. */
static void find_better(const RecordedGame *game, size_t played, Oracle *oracle, Verdict *verdict) {
    NamedMoves moves;
    if (game->replay.after[played].count > 1 || !game_moves_list(game, played, &moves))
        return;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; !verdict->better && i < moves.count; i++) {
            NamedMove *move = &moves.items[i];
            if ((round ? oracle_answer : oracle_known)(oracle, &move->child).outcome !=
                OUTCOME_LOSS)
                continue;
            verdict->better = move->text;
            verdict->better_ambiguous = move->ambiguous;
            move->text = NULL;
        }
    game_moves_free(&moves);
}

/* From the end backwards: the late positions are cheap, and a stopped run still has them. */
void review_game(const RecordedGame *game, Oracle *oracle, Review *review) {
    for (size_t played = review->count; played-- > 0;) {
        Verdict *verdict = &review->verdicts[played];
        judge(&game->replay.after[played], oracle, verdict);
        if (played + 1 == review->count)
            continue;
        Verdict *next = verdict + 1;
        next->mistake = verdict->outcome == OUTCOME_WIN && next->outcome == OUTCOME_WIN;
        if (next->mistake)
            find_better(game, played, oracle, next);
    }
}

void review_free(Review *review) {
    for (size_t i = 0; i < review->count; i++)
        free(review->verdicts[i].better);
    free(review->verdicts);
    *review = (Review){0};
}
