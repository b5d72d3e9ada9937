/* A move's result in a whole position. */
#ifndef SPROUTS_GAME_POSITION_REPLACE_H
#define SPROUTS_GAME_POSITION_REPLACE_H

#include "game/position/position.h"

/* A new position, in which `lands` take the place of the land at `index`. */
static inline Position position_replace(const Position *position, size_t index, const Key *lands,
                                        size_t count) {
    Position result = {0};
    for (size_t i = 0; i < position->count; i++)
        if (i != index)
            position_add(&result, position->lands[i]);
    for (size_t i = 0; i < count; i++)
        position_add(&result, lands[i]);
    return result;
}

#endif
