/* The top of a proof as a strategy: one winning move wherever the winner is to move, and every move
 * wherever the loser is. */
#ifndef SPROUTS_STUDY_STRATEGY_H
#define SPROUTS_STUDY_STRATEGY_H

#include "engine/engine.h"
#include "game/position/position_list.h"

typedef enum {
    STEP_CONTINUED, /* the steps after it give its moves */
    STEP_CUT,       /* it is at the depth that was asked for */
    STEP_REPEATED,  /* an earlier step, `same_as`, has its position and gives its moves */
    STEP_FINAL,     /* no move is left */
    STEP_OPEN,      /* its winning move was not found within the budget */
} StepKind;

/* A position of the strategy. Steps are named by their index, and the target is step 0. */
typedef struct {
    size_t parent;
    unsigned depth; /* moves from the target */
    Answer answer;
    StepKind kind;
    size_t same_as; /* the first step with this position, or the one that gives its moves */
} StrategyStep;

/* Steps come depth first, each before those that follow from it. */
typedef struct {
    PositionList positions; /* of the steps */
    StrategyStep *steps;
    size_t capacity;
} Strategy;

typedef struct {
    Rules rules; /* the engine's */
    unsigned depth;
    uint64_t budget; /* for each position that it must prove */
    WorkLimits limits;
} StrategyRequest;

/* If the target's outcome is not found, that is the only step. After an error the strategy is cut
 * short. Either way the caller frees it. */
bool strategy_find(Engine *engine, const Position *target, const StrategyRequest *request,
                   Strategy *strategy, Error *error);

void strategy_free(Strategy *strategy);

#endif
