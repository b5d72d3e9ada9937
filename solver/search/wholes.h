/* The expander of misere play, with or without Black-and-White moves: a key is a whole sum, and so
 * is each child. */
#ifndef SPROUTS_SEARCH_WHOLES_H
#define SPROUTS_SEARCH_WHOLES_H

#include "search/expander.h"

Expander *wholes_create(const SearchSetup *setup, Table *table, size_t memory);

#endif
