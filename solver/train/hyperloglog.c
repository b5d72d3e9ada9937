#include "train/hyperloglog.h"

#include <math.h>
#include <stdbool.h>

#include "base/hash.h"

HyperLogLog hyperloglog_of(uint64_t item) {
    uint64_t hash = hash_mix(hash_pair(item, 1));
    HyperLogLog sketch = {0};
    sketch.ranks[hash >> (64 - HYPERLOGLOG_BITS)] =
        (uint8_t)(1 + __builtin_ctzll(hash | 1ULL << 30));
    return sketch;
}

void hyperloglog_unite(HyperLogLog *sketch, const HyperLogLog *other) {
    for (unsigned i = 0; i < HYPERLOGLOG_RANKS; i++)
        sketch->ranks[i] = other->ranks[i] > sketch->ranks[i] ? other->ranks[i] : sketch->ranks[i];
}

float hyperloglog_count(const HyperLogLog *sketch) {
    uint64_t sum = 0;
    unsigned empty = 0;
    for (unsigned i = 0; i < HYPERLOGLOG_RANKS; i++) {
        sum += 1ULL << (32 - sketch->ranks[i]);
        empty += !sketch->ranks[i];
    }
    float count = 0.715F * HYPERLOGLOG_RANKS * HYPERLOGLOG_RANKS * 0x1p32F / (float)sum;
    bool few = empty && count < 2.5F * HYPERLOGLOG_RANKS;
    return few ? HYPERLOGLOG_RANKS * logf((float)HYPERLOGLOG_RANKS / (float)empty) : count;
}
