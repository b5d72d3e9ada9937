/* Makes a finished proof smaller, by choosing again among the reasons of its wins. */
#ifndef SPROUTS_CERTIFY_SHRINK_H
#define SPROUTS_CERTIFY_SHRINK_H

#include "certify/proof.h"

/* It leaves a greedy proof as it is, and ends by letting a fresh one use all the
 * guide. Without `search` the result depends on the guide alone. */
bool shrink_proof(Proof *proof, bool search);

#endif
