/* The distinct children of a whole position, for people rather than for the search. */
#ifndef SPROUTS_GAME_MOVEGEN_CHILDREN_H
#define SPROUTS_GAME_MOVEGEN_CHILDREN_H

#include "game/position/position_list.h"
#include "game/position/rules.h"

enum { CHILDREN_MAX = 1000000 };

/* Lists them sorted; moves in a heap count too. Fails, with nothing to free, past CHILDREN_MAX or
 * the limits. */
bool children_list(const Position *position, Rules rules, const WorkLimits *limits,
                   PositionList *children, Error *error);

#endif
