/* Finds the boundaries of a region that could change places, with all that hangs from them. */
#ifndef SPROUTS_GAME_TWINS_H
#define SPROUTS_GAME_TWINS_H

#include "game/curve.h"

/* Fills the sheet's `twin`, `rank` and `twins` for one region. It may miss twins where they would
 * save few moves, but never names false ones. */
void twins_find(Sheet *sheet, unsigned region);

#endif
