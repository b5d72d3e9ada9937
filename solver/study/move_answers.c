#include "study/move_answers.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_BUDGET = 16, BUDGET_FACTOR = 4 };

/* The database need not keep the cheap facts, so some answers follow only from the others. */
static void infer(MoveAnswers *moves) {
    size_t outcomes[OUTCOME_LOSS + 1] = {0};
    size_t count = moves->children->count;
    moves->open = 0;
    for (Answer *child = moves->answers; child < moves->answers + count; child++) {
        if (child->outcome == OUTCOME_UNKNOWN && moves->answer.outcome == OUTCOME_LOSS)
            child->outcome = OUTCOME_WIN;
        outcomes[child->outcome]++;
        moves->open += moves->nimber ? child->nimber < 0 : child->outcome == OUTCOME_UNKNOWN;
    }
    if (moves->answer.outcome != OUTCOME_UNKNOWN)
        return;
    if (outcomes[OUTCOME_LOSS])
        moves->answer.outcome = OUTCOME_WIN;
    else if (count && outcomes[OUTCOME_WIN] == count)
        moves->answer.outcome = OUTCOME_LOSS;
}

bool move_answers_find(Engine *engine, MoveAnswers *moves, Error *error) {
    size_t count = moves->children->count;
    EngineTarget *targets = alloc_zeroed(count + 1, sizeof *targets);
    for (size_t i = 0; i < count; i++)
        targets[i] =
            (EngineTarget){.position = &moves->children->items[i], .nimber = moves->nimber};
    EngineTarget *own = &targets[count];
    own->position = moves->position;
    /* The position's own proof makes every move cheaper. In rounds it takes its turn with them. */
    bool ok = moves->rounds || engine_solve(engine, own, moves->budget, error);
    EngineBatch batch = {.targets = targets,
                         .count = count + moves->rounds,
                         .budget = ok ? moves->budget : 0,
                         .rounds = moves->rounds};
    Error later;
    if (!engine_solve_all(engine, &batch, &later) && (ok || error->status == STATUS_STOPPED)) {
        *error = later;
        ok = false;
    }
    moves->answer = own->answer;
    moves->answers = alloc_zeroed(count, sizeof *moves->answers);
    for (size_t i = 0; i < count; i++)
        moves->answers[i] = targets[i].answer;
    free(targets);
    infer(moves);
    return ok;
}

/* Of the children that are known to be losses, takes the one with the fewest lives. */
static bool find_known_win(Engine *engine, const PositionList *children, size_t *index,
                           Error *error) {
    unsigned least = UINT32_MAX;
    for (size_t i = 0; i < children->count; i++) {
        Answer answer;
        if (!engine_known(engine, &children->items[i], &answer, error))
            return false;
        if (answer.outcome == OUTCOME_LOSS && position_lives(&children->items[i]) < least) {
            least = position_lives(&children->items[i]);
            *index = i;
        }
    }
    return true;
}

bool move_answers_find_win(Engine *engine, const PositionList *children, uint64_t budget,
                           size_t *index, Error *error) {
    size_t count = *index = children->count;
    bool ok = find_known_win(engine, children, index, error);
    EngineTarget *targets = alloc_zeroed(count, sizeof *targets);
    bool open = true;
    for (uint64_t total = 0; ok && open && *index == count;
         total = total ? total * BUDGET_FACTOR : FIRST_BUDGET) {
        uint64_t allowed = total < budget ? total : budget;
        open = false;
        for (size_t i = 0; ok && i < count && *index == count; i++) {
            EngineTarget *target = &targets[i];
            target->position = &children->items[i];
            if (!target->solved && target->expansions <= allowed)
                ok = engine_solve(engine, target, allowed - target->expansions, error);
            *index = target->answer.outcome == OUTCOME_LOSS ? i : count;
            open |= !target->solved && allowed < budget;
        }
    }
    free(targets);
    return ok;
}
