/* A growing list of positions, which owns them until position_list_free(). A zeroed one is empty.
 */
#ifndef SPROUTS_GAME_POSITION_POSITION_LIST_H
#define SPROUTS_GAME_POSITION_POSITION_LIST_H

#include "base/work_limits.h"
#include "game/position/position.h"

typedef struct {
    Position *items;
    size_t count, capacity;
    size_t bytes; /* about the memory that they take */
} PositionList;

/* About the memory that a position takes, with room for a caller's answer to it. */
size_t position_bytes(const Position *position);

/* Takes `position` over. */
void position_list_add(PositionList *list, Position position);

/* Sorts the list, and drops repeats. */
void position_list_make_distinct(PositionList *list);

void position_list_free(PositionList *list);

#endif
