/* Which moves of a position win. A budget is the expansions for each position: 0 takes only what
 * is known, and ENGINE_NO_BUDGET proves it. */
#ifndef SPROUTS_STUDY_MOVE_ANSWERS_H
#define SPROUTS_STUDY_MOVE_ANSWERS_H

#include "engine/engine.h"
#include "game/position/position_list.h"

typedef struct {
    const Position *position;
    const PositionList *children; /* all of them, as children_list() gives them */
    bool nimber;                  /* the children's nimbers are wanted too */
    uint64_t budget;
    bool rounds; /* as in EngineBatch: for a call that may be stopped */
    /* The results, which are set even after an error: */
    Answer answer;   /* the position's */
    Answer *answers; /* each child's, for the player who moves next; the caller frees them */
    size_t open;     /* the children whose answer is not all that was wanted */
} MoveAnswers;

bool move_answers_find(Engine *engine, MoveAnswers *moves, Error *error);

/* Finds a child that is a loss with as little search as it can, and sets `index` to it, or to the
 * count of the children if there is none within the budget. */
bool move_answers_find_win(Engine *engine, const PositionList *children, uint64_t budget,
                           size_t *index, Error *error);

#endif
