/* Finds the boundaries of a region that could change places, with all that hangs from them. */
#ifndef SPROUTS_GAME_MOVEGEN_BOUNDARY_ORBITS_H
#define SPROUTS_GAME_MOVEGEN_BOUNDARY_ORBITS_H

#include "game/movegen/curve.h"

/* Fills the sheet's `twin`, `rank` and `twins` for one region. It may miss twins where they would
 * save few moves, but never names false ones. */
void boundary_orbits_find(MoveList *move_list, unsigned region);

#endif
