/* The expander of normal play, with or without Black-and-White moves: a key is a land, and a child
 * a sum of lands. */
#ifndef SPROUTS_SEARCH_SUMS_H
#define SPROUTS_SEARCH_SUMS_H

#include "search/expander.h"

Expander *sums_create(const SearchSetup *setup, Table *table, size_t memory);

#endif
