/* A rough count of the distinct items of a set, small enough to keep for every goal of a proof, and
 * exact under union (HyperLogLog: Flajolet, Fusy, Gandouet and Meunier, 2007). */
#ifndef SPROUTS_TRAIN_SKETCH_H
#define SPROUTS_TRAIN_SKETCH_H

#include <stdint.h>

enum { SKETCH_BITS = 7, SKETCH_RANKS = 1 << SKETCH_BITS };

typedef struct {
    uint8_t ranks[SKETCH_RANKS];
} Sketch;

Sketch sketch_of(uint64_t item);
void sketch_unite(Sketch *sketch, const Sketch *other);
float sketch_count(const Sketch *sketch);

#endif
