/* Searches a little for other ways to win, where a win's share of its reason is many lines. The
 * solve stopped at the first way that it found, and did not know what the rest of the proof has. */
#ifndef SPROUTS_CERTIFY_ALTERNATIVES_H
#define SPROUTS_CERTIFY_ALTERNATIVES_H

#include "certify/proof.h"

/* Gives the wins further reasons, for the caller to choose among. It takes its expansions from
 * `budget`, and does nothing if the memory has no room for a search. */
bool alternatives_find(Proof *proof, uint64_t *budget);

/* The same from what the guide now knows, with no search. */
bool alternatives_from_guide(Proof *proof);

#endif
