/* Estimates a land from the net, its shadow and its size. What depends on the skeleton alone is
 * worked out once, and kept with the skeleton. */
#ifndef SPROUTS_SEARCH_GUESS_H
#define SPROUTS_SEARCH_GUESS_H

#include "game/movegen/skeleton.h"
#include "search/estimate.h"
#include "search/net.h"

/* The regions and lands that the net has seen lately. */
typedef struct Recall Recall;

/* Release it with free(). */
Recall *recall_create(void);

typedef struct {
    const Weights *weights; /* NULL: every nimber is as likely as the next */
    const Kernel *kernel;
    const Table *shadows; /* NULL: none */
    Skeletons *skeletons;
    Recall *recall;
} Guesser;

/* `hash` is that of the land's label. `skeleton` is the land's, or NULL; it must be of the cache's
 * present era, which this may end. */
Estimate guess_land(const Guesser *guesser, Key land, uint64_t hash, Skeleton *skeleton);

/* The same for a land of which nothing more is at hand. */
Estimate guess_key(const Guesser *guesser, Key land);

/* Asks for the memory that guess_land() will read of a land. */
void guess_prefetch(const Guesser *guesser, uint64_t hash, const Skeleton *skeleton);

#endif
