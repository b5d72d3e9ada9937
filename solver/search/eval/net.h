/* The net that guesses nimbers (deep sets: Zaheer and others, arXiv 1703.06114), in integers.
 *
 *   a group's features -> sum of their rows -> clamp -> sum over groups -> three dense layers
 *
 * Each region of a land is a group, and so is the rest of a misere sum.
 *
 * Each head has an output for each nimber XOR the key's offset (eval/eval.h). */
#ifndef SPROUTS_SEARCH_EVAL_NET_H
#define SPROUTS_SEARCH_EVAL_NET_H

#include <stddef.h>
#include <stdint.h>

#include "game/position/rules.h"

enum { GUESSES = 8 };

/* Where each head starts among the outputs. */
enum {
    HEAD_VALUE = 0,               /* the logit of the nimber */
    HEAD_POLICY = GUESSES,        /* how much a proof likes to move to the key as a loss */
    HEAD_WIN_COST = 2 * GUESSES,  /* the doublings by which a win takes more lines than usual */
    HEAD_LOSS_COST = 3 * GUESSES, /* the same for a loss */
};

enum {
    NET_ROWS_UNIT = 32,
    NET_ROWS_MAX = UINT16_MAX / NET_ROWS_UNIT * NET_ROWS_UNIT,
    NET_WIDTH = 64,
    NET_FIRST = 64,
    NET_SECOND = 32,
    NET_OUTPUTS = 4 * GUESSES,
    /* What stands for 1.0: in rows and every layer's input, and in the layers' weights. */
    NET_UNIT = 64,
    NET_WEIGHT_SHIFT = 10,
    NET_CLAMP = 4 * NET_UNIT - 1,
};

/* A layer's weights are stored as [input / 2][output][input % 2]. */
typedef struct {
    int16_t first[NET_WIDTH * NET_FIRST];
    int16_t second[NET_FIRST * NET_SECOND];
    int16_t last[NET_SECOND * NET_OUTPUTS];
    int32_t first_bias[NET_FIRST], second_bias[NET_SECOND], last_bias[NET_OUTPUTS];
} NetLayers;

/* As it lies in a weights file. The rows are followed by their owners. */
typedef struct {
    uint32_t rules;
    uint32_t row_count; /* a multiple of NET_ROWS_UNIT */
    uint32_t widths[4]; /* NET_WIDTH, NET_FIRST, NET_SECOND and NET_OUTPUTS */
    uint8_t unused[40];
    NetLayers layers;
    int8_t rows[][NET_WIDTH];
} Net;

static inline size_t net_size(size_t row_count) {
    return sizeof(Net) + row_count * (NET_WIDTH + sizeof(uint16_t));
}

/* The tag of the feature that has each row; 0 for none. */
static inline uint16_t *net_owners(const Net *net) {
    return (uint16_t *)(net->rows + net->row_count);
}

/* A net of zeros, which the caller frees. */
Net *net_create(Rules rules, unsigned row_count);

/* A feature may own one of two neighbouring rows; rare features own none, and count for nothing. */
static inline unsigned net_first_row(const Net *net, uint32_t feature) {
    return (unsigned)((uint64_t)feature * (net->row_count / 2) >> 32) * 2;
}

static inline uint16_t net_tag(uint32_t feature) {
    return (uint16_t)(feature | 1);
}

/* Lists the rows of those features that own one, and returns how many. */
static inline unsigned net_rows(const Net *net, const uint32_t *features, unsigned count,
                                uint16_t *rows) {
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned row = net_first_row(net, features[i]);
        row += net_owners(net)[row] != net_tag(features[i]);
        rows[found] = (uint16_t)row;
        found += net_owners(net)[row] == net_tag(features[i]);
    }
    return found;
}

typedef struct {
    int16_t at[NET_WIDTH];
} Vector;

static inline void vector_add(Vector *restrict sum, const Vector *restrict more) {
    for (unsigned j = 0; j < NET_WIDTH; j++)
        sum->at[j] = (int16_t)(sum->at[j] + more->at[j]);
}

/* The arithmetic, for one instruction set. All give the same numbers. */
typedef struct {
    const char *name;
    /* `sum` becomes the sum of the rows. */
    void (*sum_rows)(const Net *net, const uint16_t *rows, unsigned count, Vector *sum);
    /* Adds to `land` a region whose rows sum to `start` plus those listed. */
    void (*add_region)(const Net *net, const Vector *start, const uint16_t *rows, unsigned count,
                       Vector *land);
    void (*finish)(const Net *net, const Vector *land, int16_t outputs[NET_OUTPUTS]);
} Kernel;

/* The kernels that this processor can run, fastest first; NULL past the last, which is portable. */
const Kernel *net_kernel(unsigned index);

#endif
