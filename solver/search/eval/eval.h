/* Estimates a land from the net, its shadow and its size. What depends on the skeleton alone is
 * worked out once, and kept with the skeleton. */
#ifndef SPROUTS_SEARCH_EVAL_EVAL_H
#define SPROUTS_SEARCH_EVAL_EVAL_H

#include "game/movegen/skeleton.h"
#include "search/eval/net.h"
#include "search/eval/pn_init.h"
#include "search/tt/tt.h"

/* The regions and lands that the net has seen lately. */
typedef struct EvalCache EvalCache;

/* Release it with free(). */
EvalCache *eval_cache_create(void);

typedef struct {
    const SearchParams *params;
    const Weights *weights; /* NULL: every nimber is as likely as the next */
    const Kernel *kernel;
    const Tt *shadows; /* NULL: none */
    Skeletons *skeletons;
    EvalCache *cache;
} Evaluator;

/* `hash` is that of the land's TtKey. `skeleton` is the land's, or NULL; it must be of the cache's
 * present generation, which this may end. */
Estimate eval_land(const Evaluator *evaluator, Key land, uint64_t hash, Skeleton *skeleton);

/* The same for a land of which nothing more is at hand. */
Estimate eval_key(const Evaluator *evaluator, Key land);

/* Asks for the memory that eval_land() will read of a land. */
void eval_prefetch(const Evaluator *evaluator, uint64_t hash, const Skeleton *skeleton);

#endif
