#include "game/misere/rct.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"

void rct_push(RctPool *pool, RctId option) {
    if (pool->depth == pool->stack_capacity)
        pool->stack =
            alloc_reserve(pool->stack, &pool->stack_capacity, pool->depth + 1, sizeof(RctId));
    pool->stack[pool->depth++] = option;
}

/* Sorts the stack from `depth` up, and drops repeats. Few trees differ, so insertion is fastest. */
static RctOptions distinct(RctPool *pool, size_t depth) {
    RctId *trees = pool->stack + depth;
    size_t count = 0;
    for (size_t i = 0; i < pool->depth - depth; i++) {
        RctId tree = trees[i];
        size_t at = count;
        while (at && trees[at - 1] > tree)
            at--;
        if (at && trees[at - 1] == tree)
            continue;
        for (size_t j = count++; j > at; j--)
            trees[j] = trees[j - 1];
        trees[at] = tree;
    }
    pool->depth = depth + count;
    return (RctOptions){trees, count};
}

static bool has_loss(const RctPool *pool, RctOptions options) {
    for (size_t i = 0; i < options.count; i++) {
        if (pool->nodes[options.trees[i]].value == 0)
            return true;
    }
    return false;
}

static void add_node(RctPool *pool, RctOptions options) {
    RctNode node = {0};
    uint64_t values = !options.count;
    uint64_t nimbers = 0;
    for (size_t i = 0; i < options.count; i++) {
        const RctNode *option = &pool->nodes[options.trees[i]];
        node.shape += option->shape;
        node.height = option->height < node.height ? node.height : (uint8_t)(option->height + 1);
        nimbers |= 1ULL << option->nimber % 63;
        values |= 1ULL << option->value % 63;
    }
    node.shape = hash_mix(hash_pair(options.count, node.shape));
    node.nimber = (uint8_t)__builtin_ctzll(~nimbers);
    node.value = (uint8_t)__builtin_ctzll(~values);
    node.options = dictionary_add(&pool->by_options, options.trees, options.count * sizeof(RctId),
                                  (RctId)pool->count);
    pool->nodes = alloc_reserve(pool->nodes, &pool->capacity, pool->count + 1, sizeof node);
    pool->nodes[pool->count++] = node;
}

/* Adds the tree whose distinct options are on the stack, and its sum with a heap of one. */
static RctId add_pair(RctPool *pool, size_t depth) {
    RctId even = (RctId)pool->count;
    add_node(pool, distinct(pool, depth));
    for (size_t i = depth; i < pool->depth; i++)
        pool->stack[i] ^= 1;
    rct_push(pool, even);
    add_node(pool, distinct(pool, depth));
    return even;
}

static bool has_option(const RctPool *pool, RctId tree, RctId option) {
    RctOptions options = rct_options(pool, tree);
    for (size_t i = 0; i < options.count; i++) {
        if (options.trees[i] == option)
            return true;
    }
    return false;
}

/* Whether a game with these options is `tree` with reversible moves added: it has all the tree's
 * options, and each of its others has the tree as an option. The proviso: the empty game is a win,
 * so whatever stands for it must be one too. */
static bool reverses_to(const RctPool *pool, RctOptions options, RctId tree) {
    RctOptions own = rct_options(pool, tree);
    size_t matched = 0;
    for (size_t i = 0; i < options.count; i++) {
        if (matched < own.count && own.trees[matched] == options.trees[i])
            matched++;
        else if (!has_option(pool, options.trees[i], tree))
            return false;
    }
    return matched == own.count && (own.count || has_loss(pool, options));
}

static RctId simplest(RctPool *pool, size_t depth) {
    RctOptions options = distinct(pool, depth);
    if (!options.count)
        return 0;
    /* If any move is reversible, then the one to the highest tree is. */
    RctOptions replies = rct_options(pool, options.trees[options.count - 1]);
    for (size_t i = 0; i < replies.count; i++) {
        if (reverses_to(pool, options, replies.trees[i]))
            return replies.trees[i];
    }
    const Definition *known =
        dictionary_find(&pool->by_options, options.trees, options.count * sizeof(RctId));
    return known ? known->value : add_pair(pool, depth);
}

RctId rct_reduce(RctPool *pool, size_t depth) {
    RctId tree = simplest(pool, depth);
    pool->depth = depth;
    return tree;
}

RctId rct_heap(RctPool *pool, unsigned heap) {
    size_t depth = pool->depth;
    for (unsigned lower = 0; lower < heap; lower++)
        rct_push(pool, rct_heap(pool, lower));
    return rct_reduce(pool, depth);
}

RctId rct_sum(RctPool *pool, RctId a, RctId b) {
    if (a < 2 || b < 2)
        return a ^ b;
    RctId odd = (a ^ b) & 1;
    RctId pair[2] = {(a < b ? a : b) & ~1U, (a < b ? b : a) & ~1U};
    const Definition *known = dictionary_find(&pool->sums, pair, sizeof pair);
    if (known)
        return known->value ^ odd;
    size_t depth = pool->depth;
    for (unsigned moved = 0; moved < 2; moved++) {
        for (size_t i = 0; i < rct_options(pool, pair[moved]).count; i++) {
            RctId option = rct_options(pool, pair[moved]).trees[i];
            rct_push(pool, rct_sum(pool, option, pair[!moved]));
        }
    }
    RctId sum = rct_reduce(pool, depth);
    dictionary_add(&pool->sums, pair, sizeof pair, sum);
    return sum ^ odd;
}

RctPool rct_pool_create(void) {
    RctPool pool = {0};
    pool.stack = alloc_reserve(NULL, &pool.stack_capacity, 1, sizeof(RctId));
    (void)add_pair(&pool, 0);
    pool.depth = 0;
    return pool;
}

void rct_pool_destroy(RctPool *pool) {
    dictionary_free(&pool->by_options);
    dictionary_free(&pool->sums);
    free(pool->nodes);
    free(pool->stack);
}

size_t rct_pool_bytes(const RctPool *pool) {
    return pool->count * sizeof(RctNode) + dictionary_bytes(&pool->by_options) +
           dictionary_bytes(&pool->sums);
}
