/* A plan turns a target into the couples to solve, one after another: first the ladder of cheaper
 * positions whose facts make the target easier, then the target's own lands. Whoever drives it
 * solves each couple, alone or on a cluster, so that the search's table has the result. */
#ifndef SPROUTS_SEARCH_PLAN_H
#define SPROUTS_SEARCH_PLAN_H

#include "game/answer.h"
#include "search/search.h"

typedef struct Plan Plan;

typedef struct {
    Couple couple;    /* valid until the plan's next call */
    bool ladder;      /* a step on the way, not a part of the target */
    uint64_t budget;  /* go on to the next step after so many expansions */
    const char *name; /* for progress, such as "29 spots" */
    size_t index;     /* in the ladder; its count for the target itself */
} Step;

/* Plans for the outcome of `target`, or its nimber. The search and target must outlive the plan. */
Plan *plan_create(Search *search, const Position *target, bool nimber);
void plan_destroy(Plan *plan);

/* Gives the next step after `work` expansions on this plan, or returns false once the target is
 * answered. The facts of every step's key must be stored, however cheap: queries and resumed runs
 * need them. */
bool plan_next(Plan *plan, uint64_t work, Step *step);

/* Passes over the ladder's steps before `index`. */
void plan_skip(Plan *plan, size_t index);

size_t plan_ladder_count(const Plan *plan);
const Position *plan_ladder_position(const Plan *plan, size_t index);

/* What is known of the target so far. */
Answer plan_answer(Plan *plan);

/* Drives the plan in this process for at most `budget` expansions, or until the poll says stop.
 * False only on an error. */
bool plan_run(Plan *plan, uint64_t budget, Error *error);

#endif
