/* Estimates of misere sums. A pupil (pupil.h) learns them from the facts that the search proves or
 * is given. It sees a sum's regions and trees, the trained net's guess at its nimber in normal
 * play, and what is known of a few sums that are much like it. */
#ifndef SPROUTS_SEARCH_HUNCH_H
#define SPROUTS_SEARCH_HUNCH_H

#include "game/misere/misere.h"
#include "search/estimate.h"

typedef struct Hunches Hunches;

/* It borrows the table and the Misere, and must not be used during one of that one's visits. */
Hunches *hunches_create(const SearchSetup *setup, const Table *table, Misere *misere,
                        size_t memory);
void hunches_destroy(Hunches *hunches);

Estimate hunches_estimate(Hunches *hunches, Key key);
void hunches_note(Hunches *hunches, Key key, Fact fact);

#endif
