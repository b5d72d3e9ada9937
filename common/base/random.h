/* Seeded random numbers, the same on every machine: SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef SPROUTS_BASE_RANDOM_H
#define SPROUTS_BASE_RANDOM_H

#include <stdint.h>

/* Scatters the bits of a number, one to one. */
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* Any number is a good seed. */
static inline uint64_t random_next(uint64_t *seed) {
    return random_mix(*seed += 0x9E3779B97F4A7C15U);
}

static inline unsigned random_below(uint64_t *seed, unsigned bound) {
    return (unsigned)((random_next(seed) >> 32) * bound >> 32);
}

#endif
