/* Makes a finished proof smaller, by choosing again among the reasons of its wins. */
#ifndef SPROUTS_CERTIFY_SHRINK_H
#define SPROUTS_CERTIFY_SHRINK_H

#include "certify/proof.h"

bool shrink_proof(Proof *proof);

#endif
