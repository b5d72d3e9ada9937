#include "game/forest.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"

void forest_push(Forest *forest, Tree option) {
    if (forest->depth == forest->stack_capacity)
        forest->stack =
            alloc_reserve(forest->stack, &forest->stack_capacity, forest->depth + 1, sizeof(Tree));
    forest->stack[forest->depth++] = option;
}

/* Sorts the stack from `depth` up, and drops repeats. Few trees differ, so insertion is fastest. */
static TreeOptions distinct(Forest *forest, size_t depth) {
    Tree *trees = forest->stack + depth;
    size_t count = 0;
    for (size_t i = 0; i < forest->depth - depth; i++) {
        Tree tree = trees[i];
        size_t at = count;
        while (at && trees[at - 1] > tree)
            at--;
        if (at && trees[at - 1] == tree)
            continue;
        for (size_t j = count++; j > at; j--)
            trees[j] = trees[j - 1];
        trees[at] = tree;
    }
    forest->depth = depth + count;
    return (TreeOptions){trees, count};
}

static bool has_loss(const Forest *forest, TreeOptions options) {
    for (size_t i = 0; i < options.count; i++) {
        if (forest->trunks[options.trees[i]].value == 0)
            return true;
    }
    return false;
}

static void add_trunk(Forest *forest, TreeOptions options) {
    Trunk trunk = {0};
    uint64_t values = !options.count;
    uint64_t nimbers = 0;
    for (size_t i = 0; i < options.count; i++) {
        const Trunk *option = &forest->trunks[options.trees[i]];
        trunk.shape += option->shape;
        trunk.height = option->height < trunk.height ? trunk.height : (uint8_t)(option->height + 1);
        nimbers |= 1ULL << option->nimber % 63;
        values |= 1ULL << option->value % 63;
    }
    trunk.shape = hash_mix(hash_pair(options.count, trunk.shape));
    trunk.nimber = (uint8_t)__builtin_ctzll(~nimbers);
    trunk.value = (uint8_t)__builtin_ctzll(~values);
    trunk.options = dictionary_add(&forest->by_options, options.trees, options.count * sizeof(Tree),
                                   (Tree)forest->count);
    forest->trunks =
        alloc_reserve(forest->trunks, &forest->capacity, forest->count + 1, sizeof trunk);
    forest->trunks[forest->count++] = trunk;
}

/* Adds the tree whose distinct options are on the stack, and its sum with a heap of one. */
static Tree add_pair(Forest *forest, size_t depth) {
    Tree even = (Tree)forest->count;
    add_trunk(forest, distinct(forest, depth));
    for (size_t i = depth; i < forest->depth; i++)
        forest->stack[i] ^= 1;
    forest_push(forest, even);
    add_trunk(forest, distinct(forest, depth));
    return even;
}

static bool has_option(const Forest *forest, Tree tree, Tree option) {
    TreeOptions options = forest_options(forest, tree);
    for (size_t i = 0; i < options.count; i++) {
        if (options.trees[i] == option)
            return true;
    }
    return false;
}

/* Whether a game with these options is `tree` with reversible moves added: it has all the tree's
 * options, and each of its others has the tree as an option. The proviso: the empty game is a win,
 * so whatever stands for it must be one too. */
static bool reverses_to(const Forest *forest, TreeOptions options, Tree tree) {
    TreeOptions own = forest_options(forest, tree);
    size_t matched = 0;
    for (size_t i = 0; i < options.count; i++) {
        if (matched < own.count && own.trees[matched] == options.trees[i])
            matched++;
        else if (!has_option(forest, options.trees[i], tree))
            return false;
    }
    return matched == own.count && (own.count || has_loss(forest, options));
}

static Tree simplest(Forest *forest, size_t depth) {
    TreeOptions options = distinct(forest, depth);
    if (!options.count)
        return 0;
    /* If any move is reversible, then the one to the highest tree is. */
    TreeOptions replies = forest_options(forest, options.trees[options.count - 1]);
    for (size_t i = 0; i < replies.count; i++) {
        if (reverses_to(forest, options, replies.trees[i]))
            return replies.trees[i];
    }
    const Definition *known =
        dictionary_find(&forest->by_options, options.trees, options.count * sizeof(Tree));
    return known ? known->value : add_pair(forest, depth);
}

Tree forest_reduce(Forest *forest, size_t depth) {
    Tree tree = simplest(forest, depth);
    forest->depth = depth;
    return tree;
}

Tree forest_sum(Forest *forest, Tree a, Tree b) {
    if (a < 2 || b < 2)
        return a ^ b;
    Tree odd = (a ^ b) & 1;
    Tree pair[2] = {(a < b ? a : b) & ~1U, (a < b ? b : a) & ~1U};
    const Definition *known = dictionary_find(&forest->sums, pair, sizeof pair);
    if (known)
        return known->value ^ odd;
    size_t depth = forest->depth;
    for (unsigned moved = 0; moved < 2; moved++) {
        for (size_t i = 0; i < forest_options(forest, pair[moved]).count; i++) {
            Tree option = forest_options(forest, pair[moved]).trees[i];
            forest_push(forest, forest_sum(forest, option, pair[!moved]));
        }
    }
    Tree sum = forest_reduce(forest, depth);
    dictionary_add(&forest->sums, pair, sizeof pair, sum);
    return sum ^ odd;
}

Forest forest_create(void) {
    Forest forest = {0};
    forest.stack = alloc_reserve(NULL, &forest.stack_capacity, 1, sizeof(Tree));
    (void)add_pair(&forest, 0);
    forest.depth = 0;
    return forest;
}

void forest_destroy(Forest *forest) {
    dictionary_free(&forest->by_options);
    dictionary_free(&forest->sums);
    free(forest->trunks);
    free(forest->stack);
}

size_t forest_bytes(const Forest *forest) {
    return forest->count * sizeof(Trunk) + dictionary_bytes(&forest->by_options) +
           dictionary_bytes(&forest->sums);
}
