/* What the net sees of a land: for each region, hashes of its shape and of its neighbours'. The
 * search and the training use this same code. A feature may be added, as older weights
 * give it no row; any other change needs a new weights format. */
#ifndef SPROUTS_SEARCH_EVAL_FEATURES_H
#define SPROUTS_SEARCH_EVAL_FEATURES_H

#include "game/position/links.h"

enum {
    FEATURES_MAX = 3 * LINKS_MAX + 4 * (LAND_REGIONS_MAX + LAND_SLACK),
    COUNT_FEATURES = 6,
};

/* All of a region that does not depend on its count of untouched spots. */
typedef struct {
    uint32_t shape, setting; /* hashes of it alone, and with its neighbours */
    uint16_t end;            /* of its features, which start where the last region's end */
    uint16_t lives;
    float moves, moves_per_spot; /* an estimate: with no untouched spot, and for each */
} RegionFeatures;

typedef struct {
    RegionFeatures regions[LAND_REGIONS_MAX + LAND_SLACK];
    uint32_t hashes[FEATURES_MAX];
} Features;

/* The features of a land's skeleton. */
void features_of_skeleton(const Land *land, Features *features);

/* The further features of a region that has untouched spots. */
void features_of_count(const RegionFeatures *region, unsigned count,
                       uint32_t hashes[COUNT_FEATURES]);

#endif
