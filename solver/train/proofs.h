/* Finds a small proof of some targets among a corpus's facts, to teach the net which of the losing
 * children are worth moving to. Most losses are costly or of use to no other position, and a search
 * that keeps to the same few strategies meets its own facts again and again. */
#ifndef SPROUTS_TRAIN_PROOFS_H
#define SPROUTS_TRAIN_PROOFS_H

#include "game/position.h"
#include "game/rules.h"
#include "train/corpus.h"

typedef struct {
    size_t losses, wins; /* couples in the proof */
} ProofSize;

/* Proves all that the corpus says of the lands of `targets`, and marks the examples that the proof
 * moves to, and some that it passes over. On the way it adds the facts that are too cheap for a
 * database to keep. Gaps are left open: this only teaches. */
ProofSize proofs_mark(Corpus *corpus, Rules rules, const Position *targets, size_t count);

#endif
