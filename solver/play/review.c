#include "play/review.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_position.h"
#include "play/opponent.h"

enum { FIRST_BUDGET = 256, BUDGET_FACTOR = 4 };

/* `before[i]` is the position before move i. Returns whether nothing is left open. */
static bool judge_moves(Computer *computer, const BoardGame *game, const EngineTarget *before,
                        ReviewStep *steps) {
    bool complete = true;
    for (size_t i = game->count - game->setup; i-- > 0;) {
        ReviewStep *step = &steps[i];
        Outcome player = before[i].answer.outcome;
        Outcome next = before[i + 1].answer.outcome;
        step->mistake = player == OUTCOME_WIN && next == OUTCOME_WIN;
        if (step->mistake && !step->has_better && computer_has_time(computer)) {
            Drawing drawing;
            game_drawing_after(game, game->setup + i, &drawing);
            step->has_better =
                opponent_choose(computer, &drawing, game->rules, 0, &step->better) == OUTCOME_WIN;
        }
        complete &= player == OUTCOME_LOSS || next == OUTCOME_LOSS || step->has_better;
    }
    return complete;
}

/* In rounds, so that a hard opening does not take the time of the later mistakes. */
bool review_board_game(Computer *computer, const BoardGame *game, ReviewStep *steps) {
    size_t count = game->count - game->setup + 1;
    Position *positions = alloc_zeroed(count, sizeof *positions);
    EngineTarget *targets = alloc_zeroed(count, sizeof *targets);
    Drawing drawing;
    game_drawing_after(game, game->setup, &drawing);
    for (size_t i = 0; i < count; i++) {
        if (i)
            drawing_play(&drawing, &game->moves[game->setup + i - 1]);
        positions[i] = drawing_position(&drawing);
        targets[i].position = &positions[i];
    }
    bool complete = false;
    uint64_t budget = FIRST_BUDGET;
    do {
        computer_solve_all(computer, targets, count, budget);
        complete = judge_moves(computer, game, targets, steps);
        budget *= BUDGET_FACTOR;
    } while (!complete && budget && computer_has_time(computer));
    for (size_t i = 0; i < count; i++)
        position_free(&positions[i]);
    free(positions);
    free(targets);
    return complete;
}
