#include "game/misere/rct_cache.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { MOVEGEN_MEMORY = 4 << 20 };

/* Stored facts are true whatever this is, but are found only under the one that made their keys: it
 * changes with KEY_FORM_VERSION alone. With 12 or 14 a search saves fewer expansions than the
 * trees take, since pendants have done most of that work.
 */
enum { SMALL_LIVES = 10 };

static const uint32_t NO_CODE = UINT32_MAX;

RctCache rct_cache_create(Rules rules) {
    return (RctCache){.pool = rct_pool_create(),
                      .movegen = movegen_create(rules, MOVEGEN_MEMORY),
                      .simplifier = simplifier_create(rules),
                      .small = SMALL_LIVES};
}

void rct_cache_destroy(RctCache *rct_cache) {
    rct_pool_destroy(&rct_cache->pool);
    simplifier_destroy(rct_cache->simplifier);
    movegen_destroy(rct_cache->movegen);
    dictionary_free(&rct_cache->trees);
    free(rct_cache->codes);
    free(rct_cache->pending);
}

void rct_cache_trim(RctCache *rct_cache, size_t memory) {
    if (rct_pool_bytes(&rct_cache->pool) + dictionary_bytes(&rct_cache->trees) <= memory)
        return;
    rct_pool_destroy(&rct_cache->pool);
    rct_cache->pool = rct_pool_create();
    dictionary_free(&rct_cache->trees);
    rct_cache->codes_count = 0;
}

bool rct_cache_is_small(const RctCache *rct_cache, Key land) {
    Summand summand;
    return summands_take(&land, &summand) && summand.lives <= rct_cache->small;
}

static void put_pending(RctCache *rct_cache, const uint8_t *bytes, size_t size) {
    if (rct_cache->pending_size + size > rct_cache->pending_capacity)
        rct_cache->pending = alloc_reserve(rct_cache->pending, &rct_cache->pending_capacity,
                                           rct_cache->pending_size + size, 1);
    memcpy(rct_cache->pending + rct_cache->pending_size, bytes, size);
    rct_cache->pending_size += size;
}

/* The move generator is busy, so a child with a new land waits: each land as its size and its key,
 * then 0 and its heap. */
static bool take_child(void *context, const MoveResult *result, unsigned odd) {
    RctCache *rct_cache = context;
    const Key *lands = result->lands;
    size_t count = result->count;
    RctId sum = odd;
    size_t known = 0;
    for (; known < count; known++) {
        const Definition *entry =
            dictionary_find(&rct_cache->trees, lands[known].bytes, lands[known].size);
        if (!entry)
            break;
        sum = rct_sum(&rct_cache->pool, sum, entry->value);
    }
    if (known == count) {
        rct_push(&rct_cache->pool, sum);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        put_pending(rct_cache, &(uint8_t){(uint8_t)lands[i].size}, 1);
        put_pending(rct_cache, lands[i].bytes, lands[i].size);
    }
    put_pending(rct_cache, &(uint8_t[]){0, (uint8_t)odd}[0], 2);
    return true;
}

static RctId grow_tree(RctCache *rct_cache, Key land) {
    size_t depth = rct_cache->pool.depth;
    size_t first = rct_cache->pending_size;
    rct_cache->expansions++;
    (void)simplify_moves(rct_cache->simplifier, rct_cache->movegen, land, 0, take_child, rct_cache);
    for (size_t at = first; at < rct_cache->pending_size; at++) {
        RctId sum = 0;
        for (size_t size; (size = rct_cache->pending[at]); at += 1 + size) {
            uint8_t bytes[UINT8_MAX];
            memcpy(bytes, rct_cache->pending + at + 1, size);
            sum = rct_sum(&rct_cache->pool, sum, rct_cache_tree(rct_cache, (Key){bytes, size}));
        }
        rct_push(&rct_cache->pool, sum ^ rct_cache->pending[++at]);
    }
    rct_cache->pending_size = first;
    return rct_reduce(&rct_cache->pool, depth);
}

RctId rct_cache_tree(RctCache *rct_cache, Key summand) {
    const Definition *known = dictionary_find(&rct_cache->trees, summand.bytes, summand.size);
    if (known)
        return known->value;
    if (summand.bytes[0] <= CODE_NODES_MAX)
        return summands_decode(&rct_cache->pool, summand);
    RctId tree = grow_tree(rct_cache, summand);
    dictionary_add(&rct_cache->trees, summand.bytes, summand.size, tree);
    return tree;
}

Key rct_cache_code(RctCache *rct_cache, RctId tree) {
    while (rct_cache->codes_count <= tree / 2) {
        rct_cache->codes = alloc_reserve(rct_cache->codes, &rct_cache->codes_capacity,
                                         rct_cache->codes_count + 1, sizeof *rct_cache->codes);
        rct_cache->codes[rct_cache->codes_count++] = 0;
    }
    uint32_t *place = &rct_cache->codes[tree / 2];
    if (!*place) {
        uint8_t code[CODE_SIZE_MAX];
        size_t size = summands_encode(&rct_cache->pool, tree & ~1U, CODE_NODES_MAX, code);
        *place = size ? dictionary_add(&rct_cache->trees, code, size, tree & ~1U) : NO_CODE;
    }
    if (*place == NO_CODE)
        return (Key){0};
    const Definition *entry = dictionary_at(&rct_cache->trees, *place);
    return (Key){(const uint8_t *)entry->string, entry->size};
}
