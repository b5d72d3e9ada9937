/* Writes proofs, as certificates or as files of the book; see docs/certificates.md. Known facts
 * only guide a proof: all that it holds is derived here from the moves, on every core. A stored
 * fact that turns out false is an error with STATUS_NEGATIVE. */
#ifndef SPROUTS_CERTIFY_CERTIFY_H
#define SPROUTS_CERTIFY_CERTIFY_H

#include "certify/setup.h"

/* Writes one certificate for the targets to the Outfile `out`, and sets their answers. A long run
 * keeps its work in `out` + ".resume" until it is done. `counts` is set even after a failure. */
bool certify(const CertifySetup *setup, EngineTarget *targets, size_t count, const char *out,
             CertifyCounts *counts, Error *error);

/* The same for every result and every land of the setup's book. */
bool certify_book(const CertifySetup *setup, const char *out, CertifyCounts *counts, Error *error);

/* Writes a file for the setup's book, with the losing lands that it lacks for a proof of the
 * targets. If `costly` is not 0, they are left open, and the file proves instead each stored
 * fact that took about so many expansions or more. `counts->losing` is the number of lands written.
 */
bool certify_for_book(const CertifySetup *setup, EngineTarget *targets, size_t count,
                      uint64_t costly, const char *out, CertifyCounts *counts, Error *error);

#endif
