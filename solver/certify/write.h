/* The text of a certificate. */
#ifndef SPROUTS_CERTIFY_WRITE_H
#define SPROUTS_CERTIFY_WRITE_H

#include <stdio.h>

#include "certify/proof.h"

/* Writes the goals in use, with the targets' answers as claims, and counts the lines. Write errors
 * are left for ferror(). */
bool write_certificate(Proof *proof, const EngineTarget *targets, size_t count, FILE *out);

#endif
