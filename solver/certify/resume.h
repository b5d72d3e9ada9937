/* Keeps the expansions of a long run in a file, so that a stopped one need not make them again.
 * A proof with the same roots makes the same choices among them, and so gets to where that one was.
 * A file that cannot be read or written only costs that time. */
#ifndef SPROUTS_CERTIFY_RESUME_H
#define SPROUTS_CERTIFY_RESUME_H

#include "certify/proof.h"

/* Puts the file beside the Outfile `out`. Returns whether a run that was cut short has left it. */
bool resume_name(Proof *proof, const char *out);

/* Takes what is kept into a graph that has only its roots, and keeps more
 * from now on. */
bool resume_begin(Proof *proof);

/* Adds the latest expansions to the file, every few seconds. */
void resume_tend(Proof *proof);

/* Adds the last ones if the run was cut short, and else removes the file. */
void resume_end(Proof *proof);

#endif
