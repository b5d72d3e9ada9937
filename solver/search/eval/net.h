/* The net that guesses nimbers (deep sets: Zaheer and others, arXiv 1703.06114), in integers.
 *
 *   a region's features -> sum of their rows -> clamp -> sum over regions -> three dense layers
 *
 * With k a nimber XOR the parity of the land's lives, output k is the logit of that nimber, and
 * output 8 + k says how much a proof likes to move to the land as a loss with that heap. */
#ifndef SPROUTS_SEARCH_EVAL_NET_H
#define SPROUTS_SEARCH_EVAL_NET_H

#include <stdint.h>

typedef struct Weights Weights;

enum {
    NET_ROWS = 28672,
    NET_WIDTH = 64,
    NET_FIRST = 64,
    NET_SECOND = 32,
    NET_OUTPUTS = 16,
    /* What stands for 1.0: in rows and every layer's input, and in the layers' weights. */
    NET_UNIT = 64,
    NET_WEIGHT_SHIFT = 10,
    NET_CLAMP = 4 * NET_UNIT - 1,
};

/* Also the layout of a weights file, in little-endian order; see docs/search.md. A layer's weights
 * are stored as [input / 2][output][input % 2]. */
struct Weights {
    char magic[16];
    uint32_t version;
    uint8_t unused[36];
    uint64_t checksum; /* XXH3 of all that follows */
    int8_t rows[NET_ROWS][NET_WIDTH];
    uint16_t owners[NET_ROWS]; /* the tag of the feature that has each row; 0 for none */
    int16_t first[NET_WIDTH * NET_FIRST];
    int16_t second[NET_FIRST * NET_SECOND];
    int16_t last[NET_SECOND * NET_OUTPUTS];
    int32_t first_bias[NET_FIRST], second_bias[NET_SECOND], last_bias[NET_OUTPUTS];
};

/* A feature may own one of two neighbouring rows; rare features own none, and count for nothing. */
static inline unsigned net_first_row(uint32_t feature) {
    return (unsigned)((uint64_t)feature * (NET_ROWS / 2) >> 32) * 2;
}

static inline uint16_t net_tag(uint32_t feature) {
    return (uint16_t)(feature | 1);
}

/* Lists the rows of those features that own one, and returns how many. */
static inline unsigned net_rows(const Weights *weights, const uint32_t *features, unsigned count,
                                uint16_t *rows) {
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned row = net_first_row(features[i]);
        row += weights->owners[row] != net_tag(features[i]);
        rows[found] = (uint16_t)row;
        found += weights->owners[row] == net_tag(features[i]);
    }
    return found;
}

typedef struct {
    int16_t at[NET_WIDTH];
} Vector;

/* The arithmetic, for one instruction set. All give the same numbers. */
typedef struct {
    const char *name;
    /* `sum` becomes the sum of the rows. */
    void (*sum_rows)(const Weights *weights, const uint16_t *rows, unsigned count, Vector *sum);
    /* Adds to `land` a region whose rows sum to `start` plus those listed. */
    void (*add_region)(const Weights *weights, const Vector *start, const uint16_t *rows,
                       unsigned count, Vector *land);
    void (*finish)(const Weights *weights, const Vector *land, int16_t outputs[NET_OUTPUTS]);
} Kernel;

/* The kernels that this processor can run, fastest first; NULL past the last, which is portable. */
const Kernel *net_kernel(unsigned index);

#endif
