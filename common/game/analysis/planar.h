/* Whether a position can be drawn on a plane. The notation's own rules do not ensure it:
 * `ABCD|ACBD` keeps them all, yet its two regions cannot meet at those spots in those orders. */
#ifndef SPROUTS_GAME_ANALYSIS_PLANAR_H
#define SPROUTS_GAME_ANALYSIS_PLANAR_H

#include "base/error.h"
#include "game/position/links.h"
#include "game/position/position.h"

/* If not, `reason` names a land and two of its letters, as the canonical text has them. */
bool planar_position(const Position *position, Error *reason);

/* The same for one land. If it can be drawn, `reversed` says which of its boundaries to read
 * backwards for that; boundaries that letters link may all be reversed together. */
bool planar_land(Key key, bool reversed[LINKS_MAX], Error *reason);

#endif
