/* Reduced canonical trees: games in their simplest misere form (Conway, On Numbers and Games,
 * chapter 12; Lemoine and Viennot, arXiv 0908.4407). A game and its tree have the same misere
 * outcome in every sum. */
#ifndef SPROUTS_GAME_FOREST_H
#define SPROUTS_GAME_FOREST_H

#include <stdbool.h>

#include "base/dictionary.h"

/* A number in one Forest, higher than those of its options. 0 is the empty game. Trees come in
 * pairs: an odd one is the even one before it plus a heap of one, and as two such heaps cancel,
 * adding one is XOR 1. */
typedef uint32_t Tree;

typedef struct {
    uint64_t shape;   /* a hash that is the same in every forest */
    uint32_t options; /* a place in `by_options` */
    uint8_t height;
    uint8_t nimber; /* in normal play */
    uint8_t value;  /* the heap that makes it a misere loss */
} Trunk;

typedef struct {
    Trunk *trunks; /* by tree */
    size_t count, capacity;
    Dictionary by_options, sums;
    Tree *stack; /* the options of the trees being made */
    size_t depth, stack_capacity;
} Forest;

Forest forest_create(void);
void forest_destroy(Forest *forest);
size_t forest_bytes(const Forest *forest);

typedef struct {
    const Tree *trees; /* in rising order; valid until the forest grows */
    size_t count;
} TreeOptions;

static inline TreeOptions forest_options(const Forest *forest, Tree tree) {
    const Definition *entry = dictionary_at(&forest->by_options, forest->trunks[tree].options);
    return (TreeOptions){entry->string, entry->size / sizeof(Tree)};
}

/* To get the tree of a game, note the forest's `depth`, push the trees of the game's options, in
 * any order and repeats included, and reduce from that depth. Such calls may nest. */
void forest_push(Forest *forest, Tree option);
Tree forest_reduce(Forest *forest, size_t depth);

Tree forest_sum(Forest *forest, Tree a, Tree b);

#endif
