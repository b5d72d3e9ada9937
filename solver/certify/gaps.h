/* The searches for what the guide lacks. The engine is asked for at the first of them. */
#ifndef SPROUTS_CERTIFY_GAPS_H
#define SPROUTS_CERTIFY_GAPS_H

#include "certify/proof.h"

/* Solves the targets that are not yet. */
bool gaps_solve_targets(Proof *proof, EngineTarget *targets, size_t count);

/* Finds the nimbers that expand_sum() needs. */
bool gaps_close_sum(Proof *proof, const Position *sum, bool loss);

/* Finds what the goals need to be expanded, or else fails on one that is false. */
bool gaps_close(Proof *proof, const Numbers *goals);

#endif
