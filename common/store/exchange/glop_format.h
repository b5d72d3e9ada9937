/* GLOP and SPOTS look a land up by its exact text, so an export spells lands as they mostly do. */
#ifndef SPROUTS_STORE_EXCHANGE_GLOP_FORMAT_H
#define SPROUTS_STORE_EXCHANGE_GLOP_FORMAT_H

#include "game/position/land.h"

/* Rotates, mirrors and reorders a land towards its least text, in the peers' order of symbols. It
 * stays the same land. Their form is not exact, so no one spelling is always theirs. */
void glop_format_arrange(Land *land);

#endif
