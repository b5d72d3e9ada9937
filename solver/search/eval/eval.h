/* Estimates a key from the net, its shadows and its size. The net guesses a nimber XOR an offset:
 * the parity of the lives, which most nimbers follow, or in misere play the sum's likely nimber in
 * normal play (eval/rest.h). */
#ifndef SPROUTS_SEARCH_EVAL_EVAL_H
#define SPROUTS_SEARCH_EVAL_EVAL_H

#include "game/misere/rct_cache.h"
#include "search/eval/pn_init.h"
#include "search/eval/weights.h"
#include "search/tt/tt.h"

/* The evaluator borrows all that this points to. */
typedef struct {
    Rules rules;
    const SearchParams *params;
    const Weights *weights; /* may be NULL */
    unsigned without;       /* TECHNIQUE_ bits */
    Tt *table;              /* for the shadows */
    Skeletons *skeletons;   /* in normal play */
    RctCache *trees;        /* in misere play, */
    size_t memory;          /* which also has a cache of this size */
} EvalSetup;

typedef struct Evaluator Evaluator;

Evaluator *eval_create(const EvalSetup *setup);
void eval_destroy(Evaluator *evaluator);

/* What the move generator knew of a key, which saves working it out. Zeros say nothing. */
typedef struct {
    Skeleton *skeleton; /* of a land; of the cache's present generation, which eval_key() may end */
    LandPlace largest;  /* of a misere sum */
} KeyHint;

/* `hash` is that of the key's TtKey. */
Estimate eval_key(Evaluator *evaluator, Key key, uint64_t hash, KeyHint hint);

/* Asks for the memory that eval_key() will read. */
void eval_prefetch(const Evaluator *evaluator, Key key, uint64_t hash, KeyHint hint);

/* Puts a new fact into the key's shadows. It may be called while moves are generated. */
void eval_note(Evaluator *evaluator, Key key, Fact fact);

#endif
