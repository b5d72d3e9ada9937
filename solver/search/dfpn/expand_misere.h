/* The expander of misere play, with or without Black-and-White moves: a key is a whole sum, and so
 * is each child. */
#ifndef SPROUTS_SEARCH_DFPN_EXPAND_MISERE_H
#define SPROUTS_SEARCH_DFPN_EXPAND_MISERE_H

#include "search/dfpn/expander.h"

Expander *misere_expander_create(const SearchSetup *setup, Tt *table, size_t memory);

#endif
