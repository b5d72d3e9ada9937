/* GLOP and SPOTS look a land up by its exact text, so an export spells lands as they mostly do. */
#ifndef SPROUTS_STORE_EXCHANGE_GLOP_FORMAT_H
#define SPROUTS_STORE_EXCHANGE_GLOP_FORMAT_H

#include "game/position/notation.h"

/* They differ only in a land with over 25 pivots, which GLOP calls Z(k) and SPOTS n(k). */
typedef enum { PEER_GLOP, PEER_SPOTS } Peer;

/* Rotates, mirrors and reorders a land towards its least text, in the peers' order of symbols, and
 * writes that. Their form is not exact, so no one spelling is always theirs. */
void glop_format_write(Land *land, Peer peer, char text[NOTATION_LAND_SIZE]);

#endif
