/* The options of summands, remembered. A land comes in many sums, and has the same options in each.
 */
#ifndef SPROUTS_GAME_MISERE_OPTION_CACHE_H
#define SPROUTS_GAME_MISERE_OPTION_CACHE_H

#include "base/arena.h"
#include "game/misere/summands.h"
#include "game/movegen/movegen.h"

/* What a move leaves of a summand: summands in falling order, and perhaps a heap of one. */
typedef struct {
    Summand summands[MOVE_LANDS_MAX];
    size_t count;
    unsigned odd;
    uint32_t curve; /* of the first move to it; 0 in a tree */
} Option;

typedef struct {
    Arena arena;
    Dictionary
        lists;       /* by summand: where its options lie in the arena, or 0 if they are too many */
    Dictionary seen; /* the options of the list under way, */
    size_t first;    /* which starts here */
} OptionCache;

/* It forgets everything on reaching about `memory` bytes. */
OptionCache option_cache_create(size_t memory);
void option_cache_destroy(OptionCache *cache);

/* Adds each option with option_cache_add(), and returns false as soon as that does. */
typedef bool OptionLister(void *context, Key summand);

/* A summand's distinct options, in the order in which `list` first gave them, to be read with
 * option_cache_next(). They last until the next call. NULL if they are too many to remember. */
const uint8_t *option_cache_list(OptionCache *cache, Key summand, OptionLister *list,
                                 void *context);
bool option_cache_add(OptionCache *cache, const Option *option);

/* False past the last. */
bool option_cache_next(const uint8_t **list, Option *option);

#endif
