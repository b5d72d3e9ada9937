/* The ladder: cheaper positions to solve before a target. Their facts are parts of its proof, or
 * shadows of them. */
#ifndef SPROUTS_SEARCH_LADDER_H
#define SPROUTS_SEARCH_LADDER_H

#include "game/position/position.h"
#include "search/params.h"

typedef enum {
    BUDGET_PROBE,   /* one expansion, which shows whether the facts already settle it */
    BUDGET_LIMITED, /* the step is only worth having if it comes cheap */
    BUDGET_UNLIMITED,
} StepBudget;

typedef struct {
    Position position;
    StepBudget budget;
    unsigned serves; /* if not 0, the spots of a start: once that is solved, the step has no use */
} LadderStep;

typedef struct {
    size_t count;
    LadderStep *steps; /* cheapest first; the target itself gets at most a probe */
} Ladder;

Ladder ladder_build(const Position *target, Rules rules, const SearchParams *params);
void ladder_free(Ladder *ladder);

#endif
