/* Derives a proof from its roots down. Goals with the most lives come first, so that when a win
 * chooses its reason, it is known how many other wins could use the same lands. A
 * large proof goes on greedily, which takes less than half the time. */
#ifndef SPROUTS_CERTIFY_DERIVE_H
#define SPROUTS_CERTIFY_DERIVE_H

#include "certify/proof.h"

/* Makes roots of the goals that show a position to have that answer. */
bool derive_add_position(Proof *proof, const Position *position, Answer answer);

/* Makes roots of what a fact says, and believes it. */
void derive_add_fact(Proof *proof, Key key, Fact fact);

/* Holds the roots, and gives a reason to every goal that they need. */
bool derive_proof(Proof *proof);

/* The same for other goals, which the caller must release. It makes no search, so some of what they
 * need may stay unproved, and it gives up after about `budget` expansions. */
bool derive_more(Proof *proof, const Numbers *goals, uint64_t budget);

#endif
