/* Searches that only serve to make a proof small. They begin with no facts, tell the guide the
 * nimbers that they find, and are not kept. */
#ifndef SPROUTS_CERTIFY_OWN_SEARCH_H
#define SPROUTS_CERTIFY_OWN_SEARCH_H

#include "certify/proof.h"

/* NULL if the memory has no room for one. */
Search *own_search_create(Proof *proof);

/* A solve leans on all that is stored, so in a large database even a small target has a large
 * proof. This solves the targets from nothing if that takes little, and then makes the proof
 * `fresh`. */
bool own_search_targets(Proof *proof, const EngineTarget *targets, size_t count);

#endif
