/* Reduced canonical trees: games in their simplest misere form (Conway, On Numbers and Games,
 * chapter 12; Lemoine and Viennot, arXiv 0908.4407). A game and its tree have the same misere
 * outcome in every sum. */
#ifndef SPROUTS_GAME_MISERE_RCT_H
#define SPROUTS_GAME_MISERE_RCT_H

#include <stdbool.h>

#include "base/dictionary.h"

/* A number in one RctPool, higher than those of its options. 0 is the empty game. Trees come in
 * pairs: an odd one is the even one before it plus a heap of one, and as two such heaps cancel,
 * adding one is XOR 1. */
typedef uint32_t RctId;

typedef struct {
    uint64_t shape;   /* a hash that is the same in every pool */
    uint32_t options; /* a place in `by_options` */
    uint8_t height;
    uint8_t nimber; /* in normal play */
    uint8_t value;  /* the heap that makes it a misere loss */
} RctNode;

typedef struct {
    RctNode *nodes; /* by tree */
    size_t count, capacity;
    Dictionary by_options, sums;
    RctId *stack; /* the options of the trees being made */
    size_t depth, stack_capacity;
} RctPool;

RctPool rct_pool_create(void);
void rct_pool_destroy(RctPool *pool);
size_t rct_pool_bytes(const RctPool *pool);

typedef struct {
    const RctId *trees; /* in rising order; valid until the pool grows */
    size_t count;
} RctOptions;

static inline RctOptions rct_options(const RctPool *pool, RctId tree) {
    const Definition *entry = dictionary_at(&pool->by_options, pool->nodes[tree].options);
    return (RctOptions){entry->string, entry->size / sizeof(RctId)};
}

/* To get the tree of a game, note the pool's `depth`, push the trees of the game's options, in
 * any order and repeats included, and reduce from that depth. Such calls may nest. */
void rct_push(RctPool *pool, RctId option);
RctId rct_reduce(RctPool *pool, size_t depth);

RctId rct_heap(RctPool *pool, unsigned heap);
RctId rct_sum(RctPool *pool, RctId a, RctId b);

#endif
