/* The trees of small lands, each worked out from the land's whole game when it is first needed,
 * and remembered. */
#ifndef SPROUTS_GAME_MISERE_RCT_CACHE_H
#define SPROUTS_GAME_MISERE_RCT_CACHE_H

#include "game/misere/summands.h"
#include "game/pendant/simplify.h"

typedef struct {
    RctPool pool;
    Movegen *movegen;
    Simplifier *simplifier;
    unsigned small;      /* the most lives of a small land */
    uint64_t expansions; /* of small lands */
    Dictionary trees;    /* of lands and codes */
    uint32_t *codes;     /* by half a tree's number: its code's place in `trees`, or 0 */
    size_t codes_count, codes_capacity;
    uint8_t *pending; /* a stack: the children of the lands being worked out */
    size_t pending_size, pending_capacity;
} RctCache;

RctCache rct_cache_create(Rules rules);
void rct_cache_destroy(RctCache *rct_cache);

/* Forgets everything if it holds more than `memory` bytes. Trees then lose their numbers. */
void rct_cache_trim(RctCache *rct_cache, size_t memory);

/* Whether a simplified land is. */
bool rct_cache_is_small(const RctCache *rct_cache, Key land);

/* The tree of a small land, simplified or not, or of a code. */
RctId rct_cache_tree(RctCache *rct_cache, Key summand);

/* The code of a tree less its heap of one, valid until the cache's next call; empty if the tree is
 * too large to have one. */
Key rct_cache_code(RctCache *rct_cache, RctId tree);

#endif
