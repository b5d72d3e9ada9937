/* Solves several targets, one after another or in rounds. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "engine/internal.h"

/* The total that a target may have had by the end of the first round, and how that grows. */
enum { FIRST_BUDGET = 64, BUDGET_FACTOR = 4 };

/* After a stop, the remaining targets of all batches are looked up for so long at most. */
#define LOOK_UP_SECONDS 0.3

typedef struct {
    uint32_t lives, index;
} Turn;

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left;
    const Turn *b = right;
    if (a->lives != b->lives)
        return a->lives < b->lives ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

typedef struct {
    Engine *engine;
    const EngineBatch *batch;
    Turn *open; /* the smallest first: they are the cheapest, and their facts help the others */
    size_t open_count;
    bool ended; /* by a stop or a failure */
    Error *error;
} Rounds;

static void tell(const Rounds *rounds, size_t index, bool last) {
    if (rounds->batch->after_turn)
        rounds->batch->after_turn(rounds->batch->context, index, last);
}

/* Returns whether the target is to have another turn. */
static bool take_turn(Rounds *rounds, EngineTarget *target, uint64_t total) {
    Error error;
    uint64_t budget = total > target->expansions ? total - target->expansions : 0;
    /* Targets that are known take no search, and so would never come to a poll. */
    bool ok = engine_solve(rounds->engine, target, budget, &error) &&
              (engine_poll(rounds->engine) || engine_end_call(rounds->engine, &error));
    if (ok) {
        rounds->engine->stopped_at = 0;
        return !target->solved && total < rounds->batch->budget;
    }
    bool worse = !error.too_large && error.status != STATUS_STOPPED;
    if (worse || rounds->error->status == STATUS_OK)
        *rounds->error = error;
    rounds->ended = !error.too_large;
    return !target->solved && rounds->ended;
}

static void go_round(Rounds *rounds, uint64_t total) {
    size_t kept = 0;
    for (size_t i = 0; i < rounds->open_count; i++) {
        size_t index = rounds->open[i].index;
        bool again = true;
        if (!rounds->ended) {
            again = take_turn(rounds, &rounds->batch->targets[index], total);
            tell(rounds, index, !again);
        }
        if (again)
            rounds->open[kept++] = rounds->open[i];
    }
    rounds->open_count = kept;
}

/* Returns whether all of them turn out to be solved. */
static bool look_up_rest(const Rounds *rounds) {
    bool solved = true;
    if (rounds->ended && rounds->engine->stopped_at == 0)
        rounds->engine->stopped_at = clock_now();
    double end = rounds->engine->stopped_at + LOOK_UP_SECONDS;
    for (size_t i = 0; i < rounds->open_count; i++) {
        EngineTarget *target = &rounds->batch->targets[rounds->open[i].index];
        Error error;
        if (clock_now() < end && !engine_look_up(rounds->engine, target, &error) &&
            rounds->error->status == STATUS_STOPPED)
            *rounds->error = error;
        solved &= target->solved;
        tell(rounds, rounds->open[i].index, true);
    }
    return solved;
}

bool engine_solve_all(Engine *engine, const EngineBatch *batch, Error *error) {
    Rounds rounds = {engine, batch, alloc_zeroed(batch->count + 1, sizeof(Turn)), batch->count,
                     .error = error};
    *error = (Error){0};
    for (size_t i = 0; i < batch->count; i++) {
        EngineTarget *target = &batch->targets[i];
        if (!target->solved)
            target->answer = (Answer){OUTCOME_UNKNOWN, -1};
        rounds.open[i] = (Turn){position_lives(target->position), (uint32_t)i};
    }
    qsort(rounds.open, batch->count, sizeof(Turn), compare_turns);
    for (uint64_t total = FIRST_BUDGET; rounds.open_count && !rounds.ended;
         total *= BUDGET_FACTOR) {
        bool last = !batch->rounds || rounds.open_count == 1 || total > batch->budget / 2;
        go_round(&rounds, last ? batch->budget : total);
    }
    bool stopped_late = look_up_rest(&rounds) && error->status == STATUS_STOPPED;
    if (stopped_late)
        *error = (Error){0};
    free(rounds.open);
    return error->status == STATUS_OK;
}
