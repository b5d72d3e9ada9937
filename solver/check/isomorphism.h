/* When two lands are the same: when their corners can be paired so that lives, twins and regions
 * agree, and so does the order along boundaries, all forwards or all backwards in each region.
 * Colours and hashes only rule pairings out, so a fault in them could reject a proof but could
 * never accept one. */
#ifndef SPROUTS_CHECK_ISOMORPHISM_H
#define SPROUTS_CHECK_ISOMORPHISM_H

#include "land.h"

/* Sets a land's colours and hash, which the functions below need. */
void colour_land(Land *land);

bool same_land(const Land *a, const Land *b);

/* Whether two boundaries of one region, each with all that hangs from it, could change places and
 * leave the land the same. They are given by their first corners. */
bool same_boundary(const Land *land, int a, int b);

#endif
