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
    Dictionary seen;   /* by a position's text: its line of least depth */
    size_t path_bytes; /* of the lists of children on the path */
    Error *error;
} Builder;

/* Adds a line, of the kind LINE_CONTINUED if its moves are still to be given. */
static StrategyLine *add_line(Builder *builder, const Position *position, StrategyLine line) {
    Strategy *strategy = builder->strategy;
    size_t index = line.same_as = strategy->positions.count;
    char *text = notation_write(position);
    Definition *seen = dictionary_find(&builder->seen, text, strlen(text));
    if (!position->count && !position->heap)
        line.kind = LINE_FINAL;
    else if (line.depth == builder->request->depth)
        line.kind = LINE_CUT;
    if (!seen) {
        dictionary_add(&builder->seen, text, strlen(text), (uint32_t)index);
    } else if (strategy->lines[seen->value].depth > line.depth) {
        seen->value = (uint32_t)index;
    } else {
        line.same_as = seen->value;
        line.kind = line.kind == LINE_CONTINUED ? LINE_REPEATED : line.kind;
    }
    free(text);
    position_list_add(&strategy->positions, position_copy(position));
    strategy->lines = alloc_reserve(strategy->lines, &strategy->capacity, index + 1, sizeof line);
    strategy->lines[index] = line;
    return &strategy->lines[index];
}

static bool follow(Builder *builder, const Position *position, StrategyLine line);

static bool follow_child(Builder *builder, size_t parent, const Position *child) {
    const StrategyLine *above = &builder->strategy->lines[parent];
    StrategyLine line = {.parent = parent, .depth = above->depth + 1};
    Outcome outcome = above->answer.outcome == OUTCOME_WIN ? OUTCOME_LOSS : OUTCOME_WIN;
    if (!engine_known(builder->engine, child, &line.answer, builder->error))
        return false;
    line.answer.outcome = outcome;
    return follow(builder, child, line);
}

static bool follow(Builder *builder, const Position *position, StrategyLine line) {
    const StrategyRequest *request = builder->request;
    Strategy *strategy = builder->strategy;
    size_t index = strategy->positions.count;
    size_t bytes =
        strategy->positions.bytes + dictionary_bytes(&builder->seen) + builder->path_bytes;
    if (!work_limits_check(&request->limits, bytes, "the positions to this depth", builder->error))
        return false;
    if (add_line(builder, position, line)->kind != LINE_CONTINUED)
        return true;
    PositionList children;
    if (!children_list(position, request->rules, &request->limits, &children, builder->error))
        return false;
    builder->path_bytes += children.bytes;
    bool ok = true;
    if (line.answer.outcome == OUTCOME_WIN) {
        size_t win;
        ok = move_answers_find_win(builder->engine, &children, request->budget, &win,
                                   builder->error);
        if (ok && win < children.count)
            ok = follow_child(builder, index, &children.items[win]);
        else
            strategy->lines[index].kind = LINE_OPEN;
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
        ok = follow(&builder, target, (StrategyLine){.answer = root.answer});
    if (!strategy->positions.count)
        add_line(&builder, target, (StrategyLine){.answer = root.answer, .kind = LINE_OPEN});
    dictionary_free(&builder.seen);
    return ok;
}

void strategy_free(Strategy *strategy) {
    position_list_free(&strategy->positions);
    free(strategy->lines);
    *strategy = (Strategy){0};
}
