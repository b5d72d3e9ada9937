#include "train/sketch.h"

#include <math.h>
#include <stdbool.h>

#include "base/hash.h"

Sketch sketch_of(uint64_t item) {
    uint64_t hash = hash_mix(hash_pair(item, 1));
    Sketch sketch = {0};
    sketch.ranks[hash >> (64 - SKETCH_BITS)] = (uint8_t)(1 + __builtin_ctzll(hash | 1ULL << 30));
    return sketch;
}

void sketch_unite(Sketch *sketch, const Sketch *other) {
    for (unsigned i = 0; i < SKETCH_RANKS; i++)
        sketch->ranks[i] = other->ranks[i] > sketch->ranks[i] ? other->ranks[i] : sketch->ranks[i];
}

float sketch_count(const Sketch *sketch) {
    uint64_t sum = 0;
    unsigned empty = 0;
    for (unsigned i = 0; i < SKETCH_RANKS; i++) {
        sum += 1ULL << (32 - sketch->ranks[i]);
        empty += !sketch->ranks[i];
    }
    float count = 0.715F * SKETCH_RANKS * SKETCH_RANKS * 0x1p32F / (float)sum;
    bool few = empty && count < 2.5F * SKETCH_RANKS;
    return few ? SKETCH_RANKS * logf((float)SKETCH_RANKS / (float)empty) : count;
}
