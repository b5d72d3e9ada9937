/* Proves a position depth first, trying at each step what the beliefs suggest. */
#ifndef SPROUTS_CERTIFY_PROVE_H
#define SPROUTS_CERTIFY_PROVE_H

#include "certify/beliefs.h"

/* Proves the outcome of `target`, or its nimber, and gives `claim` the reason for it. Nothing that
 * it returns counts if the beliefs have failed. */
Answer prove_position(Beliefs *beliefs, const Position *target, bool nimber, Goal *claim);

#endif
