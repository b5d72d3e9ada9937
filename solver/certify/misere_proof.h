/* The proof of a misere outcome. Each line is derived from the moves, depth first, trying what the
 * hearsay suggests. */
#ifndef SPROUTS_CERTIFY_MISERE_PROOF_H
#define SPROUTS_CERTIFY_MISERE_PROOF_H

#include "certify/certify.h"

/* Returns the lines after the certificate's header, which the caller frees; NULL on failure. */
char *misere_proof(const CertifySetup *setup, const Position *target, Answer *answer,
                   CertifyCounts *counts, Error *error);

#endif
