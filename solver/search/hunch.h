/* Estimates for misere sums, from their moves and lives. */
#ifndef SPROUTS_SEARCH_HUNCH_H
#define SPROUTS_SEARCH_HUNCH_H

#include "game/grove.h"
#include "game/skeleton.h"
#include "search/estimate.h"

typedef struct Hunches Hunches;

/* It borrows the table, the skeletons, whose era an estimate or a note may end, and the grove,
 * which may be NULL if no key has a tree. */
Hunches *hunches_create(const SearchSetup *setup, Table *table, Skeletons *skeletons, Grove *grove,
                        size_t memory);
void hunches_destroy(Hunches *hunches);

Estimate hunches_estimate(Hunches *hunches, Key key);
void hunches_note(Hunches *hunches, Key key, Fact fact);

#endif
