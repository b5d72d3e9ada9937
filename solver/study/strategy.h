/* The top of a proof as a strategy: one winning move wherever the winner is to move, and every move
 * wherever the loser is. */
#ifndef SPROUTS_STUDY_STRATEGY_H
#define SPROUTS_STUDY_STRATEGY_H

#include "engine/engine.h"
#include "game/position/position_list.h"

typedef enum {
    LINE_CONTINUED, /* the lines after it give its moves */
    LINE_CUT,       /* it is at the depth that was asked for */
    LINE_REPEATED,  /* an earlier line, `same_as`, has its position and gives its moves */
    LINE_FINAL,     /* no move is left */
    LINE_OPEN,      /* its winning move was not found within the budget */
} LineKind;

/* A position of the strategy. Lines are named by their index, and the target is line 0. */
typedef struct {
    size_t parent;
    unsigned depth; /* moves from the target */
    Answer answer;
    LineKind kind;
    size_t same_as; /* the first line with this position, or the one that gives its moves */
} StrategyLine;

/* Lines come depth first, each before those that follow from it. */
typedef struct {
    PositionList positions; /* of the lines */
    StrategyLine *lines;
    size_t capacity;
} Strategy;

typedef struct {
    Rules rules; /* the engine's */
    unsigned depth;
    uint64_t budget; /* for each position that it must prove */
    WorkLimits limits;
} StrategyRequest;

/* If the target's outcome is not found, that is the only line. After an error the strategy is cut
 * short. Either way the caller frees it. */
bool strategy_find(Engine *engine, const Position *target, const StrategyRequest *request,
                   Strategy *strategy, Error *error);

void strategy_free(Strategy *strategy);

#endif
