/* The first half of the net: a land's regions, pooled into one vector. What depends on the
 * skeleton alone is worked out once, and kept with the skeleton. */
#ifndef SPROUTS_SEARCH_EVAL_POOL_H
#define SPROUTS_SEARCH_EVAL_POOL_H

#include "game/movegen/skeleton.h"
#include "search/eval/net.h"
#include "search/eval/pn_init.h"

enum { POOL_REGIONS_CACHED = 1 << 11, POOL_NETS_MAX = 2 };

/* Begins as zeros but for the first four fields. No other may use the same skeletons. */
typedef struct {
    const Net *nets[POOL_NETS_MAX];
    unsigned count; /* of the nets; 0 to find only sizes */
    const Kernel *kernel;
    Skeletons *skeletons;
    /* The regions met lately, by hash alone: a collision gives a poor guess, no more. */
    uint32_t settings[POOL_REGIONS_CACHED];
    Vector regions[POOL_NETS_MAX][POOL_REGIONS_CACHED];
} Pooler;

/* Sets the land's size, and a vector for each net. `skeleton` is the land's, or NULL. It must be of
 * the cache's present generation, which this may end. */
void pool_land(Pooler *pooler, Key land, Skeleton *skeleton, SizeFeatures *size, Vector *vectors);

/* Asks for the memory that pool_land() will read for one net. */
void pool_prefetch(const Skeleton *skeleton);

#endif
