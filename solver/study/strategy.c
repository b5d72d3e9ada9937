#include "study/strategy.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/dictionary.h"
#include "game/movegen/children.h"
#include "game/position/notation.h"
#include "study/move_answers.h"

typedef struct {
    Engine *engine;
    const StrategyRequest *request;
    Strategy *strategy;
    Dictionary seen;   /* by a position's text: its step of least depth */
    size_t path_bytes; /* of the lists of children on the path */
    Error *error;
} Builder;

/* Adds a step, of the kind STEP_CONTINUED if its moves are still to be given. */
static StrategyStep *add_step(Builder *builder, const Position *position, StrategyStep step) {
    Strategy *strategy = builder->strategy;
    size_t index = step.same_as = strategy->positions.count;
    char *text = notation_write(position);
    Definition *seen = dictionary_find(&builder->seen, text, strlen(text));
    if (!position->count && !position->heap)
        step.kind = STEP_FINAL;
    else if (step.depth == builder->request->depth)
        step.kind = STEP_CUT;
    if (!seen) {
        dictionary_add(&builder->seen, text, strlen(text), (uint32_t)index);
    } else if (strategy->steps[seen->value].depth > step.depth) {
        seen->value = (uint32_t)index;
    } else {
        step.same_as = seen->value;
        step.kind = step.kind == STEP_CONTINUED ? STEP_REPEATED : step.kind;
    }
    free(text);
    position_list_add(&strategy->positions, position_copy(position));
    strategy->steps = alloc_reserve(strategy->steps, &strategy->capacity, index + 1, sizeof step);
    strategy->steps[index] = step;
    return &strategy->steps[index];
}

static bool follow(Builder *builder, const Position *position, StrategyStep step);

static bool follow_child(Builder *builder, size_t parent, const Position *child) {
    const StrategyStep *above = &builder->strategy->steps[parent];
    StrategyStep step = {.parent = parent, .depth = above->depth + 1};
    Outcome outcome = above->answer.outcome == OUTCOME_WIN ? OUTCOME_LOSS : OUTCOME_WIN;
    if (!engine_known(builder->engine, child, &step.answer, builder->error))
        return false;
    step.answer.outcome = outcome;
    return follow(builder, child, step);
}

static bool follow(Builder *builder, const Position *position, StrategyStep step) {
    const StrategyRequest *request = builder->request;
    Strategy *strategy = builder->strategy;
    size_t index = strategy->positions.count;
    size_t bytes =
        strategy->positions.bytes + dictionary_bytes(&builder->seen) + builder->path_bytes;
    if (!work_limits_check(&request->limits, bytes, "the positions to this depth", builder->error))
        return false;
    if (add_step(builder, position, step)->kind != STEP_CONTINUED)
        return true;
    PositionList children;
    if (!children_list(position, request->rules, &request->limits, &children, builder->error))
        return false;
    builder->path_bytes += children.bytes;
    bool ok = true;
    if (step.answer.outcome == OUTCOME_WIN) {
        size_t win;
        ok = move_answers_find_win(builder->engine, &children, request->budget, &win,
                                   builder->error);
        if (ok && win < children.count)
            ok = follow_child(builder, index, &children.items[win]);
        else
            strategy->steps[index].kind = STEP_OPEN;
    } else {
        for (size_t i = 0; ok && i < children.count; i++)
            ok = follow_child(builder, index, &children.items[i]);
    }
    builder->path_bytes -= children.bytes;
    position_list_free(&children);
    return ok;
}

bool strategy_find(Engine *engine, const Position *target, const StrategyRequest *request,
                   Strategy *strategy, Error *error) {
    *strategy = (Strategy){0};
    Builder builder = {.engine = engine, .request = request, .strategy = strategy, .error = error};
    EngineTarget root = {.position = target};
    bool ok = engine_solve(engine, &root, request->budget, error);
    if (ok && root.solved)
        ok = follow(&builder, target, (StrategyStep){.answer = root.answer});
    if (!strategy->positions.count)
        add_step(&builder, target, (StrategyStep){.answer = root.answer, .kind = STEP_OPEN});
    dictionary_free(&builder.seen);
    return ok;
}

void strategy_free(Strategy *strategy) {
    position_list_free(&strategy->positions);
    free(strategy->steps);
    *strategy = (Strategy){0};
}
