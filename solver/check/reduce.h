/* The reductions, which leave the game tree as it is. */
#ifndef SPROUTS_CHECK_REDUCE_H
#define SPROUTS_CHECK_REDUCE_H

#include "land.h"

/* Reduces a position, which it spoils, to lands that are coloured and in its order. */
void reduce_position(RawPosition *raw, Sum *sum);

/* Whether the regions, and the groups of boundaries that share spots, form no cycle. Only such
 * positions may be reduced; a move keeps this true. */
bool raw_is_forest(const RawPosition *raw);

#endif
