/* Whether two small lands differ only in names, order, rotation or the mirroring of regions, found
 * by trying them all. */
#ifndef SPROUTS_TESTS_ISOMORPHISM_H
#define SPROUTS_TESTS_ISOMORPHISM_H

#include <stdbool.h>

#include "game/position/land.h"

bool isomorphism_exists(const Land *a, const Land *b);

/* A hash of what each boundary of each region holds, which such lands share. */
uint64_t isomorphism_invariant(const Land *land);

/* Makes such a land at random. */
void isomorphism_shuffle(const Land *land, Land *shuffled, uint64_t *seed);

#endif
