/* The expander of normal play, with or without Black-and-White moves: a key is a land, and a child
 * a sum of lands. */
#ifndef SPROUTS_SEARCH_DFPN_EXPAND_NORMAL_H
#define SPROUTS_SEARCH_DFPN_EXPAND_NORMAL_H

#include "search/dfpn/expander.h"

Expander *normal_expander_create(const SearchSetup *setup, Tt *table, size_t memory);

#endif
