/* A rough count of the distinct items of a set, small enough to keep for every goal of a proof, and
 * exact under union (HyperLogLog: Flajolet, Fusy, Gandouet and Meunier, 2007). */
#ifndef SPROUTS_TRAIN_HYPERLOGLOG_H
#define SPROUTS_TRAIN_HYPERLOGLOG_H

#include <stdint.h>

enum { HYPERLOGLOG_BITS = 7, HYPERLOGLOG_RANKS = 1 << HYPERLOGLOG_BITS };

typedef struct {
    uint8_t ranks[HYPERLOGLOG_RANKS];
} HyperLogLog;

HyperLogLog hyperloglog_of(uint64_t item);
void hyperloglog_unite(HyperLogLog *sketch, const HyperLogLog *other);
float hyperloglog_count(const HyperLogLog *sketch);

#endif
