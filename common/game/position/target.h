/* Targets as users write them: a number of spots, a range of such numbers, or a position, which may
 * hold a heap. Text that could be meant in two ways is refused; see docs/commands.md. */
#ifndef SPROUTS_GAME_POSITION_TARGET_H
#define SPROUTS_GAME_POSITION_TARGET_H

#include "base/error.h"
#include "game/position/position.h"

/* The starts from `first` to `last` spots; both are 0 where the text is a position. */
typedef struct {
    unsigned first, last;
} SpotRange;

/* Reads any target. `position` is the first start of a range, and the caller frees it. On failure
 * `error` has the column and the cause, and `position` is empty. */
bool target_parse(const char *text, Position *position, SpotRange *range, Error *error);

/* The same, but refuses a range of more than one start. */
bool target_parse_one(const char *text, Position *position, Error *error);

#endif
