/* Weights: a net for each of some rule sets. They order the search, and never decide a result. */
#ifndef SPROUTS_SEARCH_EVAL_WEIGHTS_H
#define SPROUTS_SEARCH_EVAL_WEIGHTS_H

#include "base/error.h"
#include "search/eval/net.h"

/* The bytes of a weights file, little-endian: this header, and then the nets. */
typedef struct {
    char magic[16];
    uint32_t version, net_count;
    uint64_t size; /* of the whole file */
    uint8_t unused[24];
    uint64_t checksum; /* XXH3 of the nets */
} Weights;

const Weights *weights_builtin(void);

/* Checks the contents of a weights file of any format, and returns weights that the caller frees
 * with free(); NULL with the cause if it is none. */
Weights *weights_load(const void *bytes, size_t size, Error *error);

/* The net of a rule set, or NULL if these weights, which may be NULL, have none. */
const Net *weights_net(const Weights *weights, Rules rules);

/* The same, or else the built-in one, if there is one. */
const Net *weights_net_or_builtin(const Weights *weights, Rules rules);

/* New weights, which the caller frees: `net`, and the other rule sets' nets of `others`, which may
 * be NULL. */
Weights *weights_with_net(const Weights *others, const Net *net);

#endif
