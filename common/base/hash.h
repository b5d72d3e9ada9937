/* Integer mixing for the hot paths. The canonical form and the weights depend on these exact
 * values, so they never change. */
#ifndef SPROUTS_BASE_HASH_H
#define SPROUTS_BASE_HASH_H

#include <stdint.h>

static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15ULL;
    return value ^ value >> 29;
}

/* Mixes two values, in order. */
static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return hash_mix(first * 0xD6E8FEB86659FD93ULL + second + 0x2545F4914F6CDD1DULL);
}

/* The next number of a seeded sequence. */
static inline uint64_t hash_next(uint64_t *state) {
    *state += 0xA0761D6478BD642FULL;
    return hash_mix(hash_mix(*state));
}

#endif
