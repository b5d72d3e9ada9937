/* A win's first choice among its reasons. A large database offers many whose proofs are far larger
 * than the rest of the proof, and only the search's net tells them apart. */
#ifndef SPROUTS_CERTIFY_CHOICE_H
#define SPROUTS_CERTIFY_CHOICE_H

#include "certify/proof.h"

/* Lets the net guess from now on, if the memory has room for it. Until then the choices depend on
 * nothing but the guide, so that every machine and version makes the same. */
void choice_use_net(Proof *proof);

/* Counts an expanded win among those that could use the lands of its reasons. */
void choice_count_offers(Graph *graph, const Goal *win);

/* The place of the reason that looks as if it adds least to the proof. */
size_t choice_cheapest(Proof *proof, const Goal *win);

#endif
