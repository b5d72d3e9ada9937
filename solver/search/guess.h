/* Estimates a land from the net, its shadow and its size. What depends on the skeleton alone is
 * worked out once, and kept with the skeleton. */
#ifndef SPROUTS_SEARCH_GUESS_H
#define SPROUTS_SEARCH_GUESS_H

#include "game/skeleton.h"
#include "search/estimate.h"
#include "search/net.h"

typedef struct {
    const Weights *weights; /* NULL: every nimber is as likely as the next */
    const Kernel *kernel;
    const Table *shadows; /* NULL: none */
    Skeletons *skeletons;
} Guesser;

/* `skeleton` is the land's, or NULL; it must be of the cache's present era, which this may end. */
Estimate guess_land(const Guesser *guesser, Key land, Skeleton *skeleton);

/* Asks for the memory that guess_land() will read of a skeleton. */
void guess_prefetch(const Skeleton *skeleton);

#endif
