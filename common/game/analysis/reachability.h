/* Whether a position can occur in the game from a given number of spots. */
#ifndef SPROUTS_GAME_ANALYSIS_REACHABILITY_H
#define SPROUTS_GAME_ANALYSIS_REACHABILITY_H

#include "base/work_limits.h"
#include "game/position/position.h"
#include "game/position/rules.h"

/* The search gives up after so many moves, which is more than a game of REACH_SURE_SPOTS has. A
 * move in a large position counts as many. */
enum { REACH_MOVES_MAX = 2000000, REACH_SURE_SPOTS = 5 };

typedef enum { REACH_UNKNOWN, REACH_YES, REACH_NO } ReachVerdict;

typedef struct {
    ReachVerdict verdict;
    char *record; /* with REACH_YES, a game that reaches it, which the caller frees; else NULL */
    Error reason; /* otherwise, why not, or why that is unknown */
} Reach;

/* `spots` is from 1 to SPOTS_MAX. Past the limits the verdict is unknown, and `reason` is their
 * error. */
Reach reach_position(const Position *position, unsigned spots, Rules rules,
                     const WorkLimits *limits);

#endif
