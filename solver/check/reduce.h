/* The reductions, which leave the game tree as it is. */
#ifndef SPROUTS_CHECK_REDUCE_H
#define SPROUTS_CHECK_REDUCE_H

#include "land.h"

/* Reduces a sketch, which it spoils, to lands that are coloured and in the sketch's order. */
void reduce_sketch(Sketch *sketch, Sum *sum);

#endif
