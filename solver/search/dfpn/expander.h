/* What a key's children are: all that the proof-number search knows of a rule set. */
#ifndef SPROUTS_SEARCH_DFPN_EXPANDER_H
#define SPROUTS_SEARCH_DFPN_EXPANDER_H

#include "search/dfpn/node.h"

typedef struct Expander Expander;
struct Expander {
    /* Generates the children of a key, and sets `reached` to the nimbers known among them. If
     * `heap` is one it may stop there, and makes no node; otherwise `node` is a new one, held, with
     * the children that are open. A long expansion may also end with no node because the setup's
     * poll said stop. False if the key cannot be expanded. */
    bool (*expand)(Expander *expander, const Component *key, unsigned heap, NodeCache *nodes,
                   SearchNode **node, uint32_t *reached, Error *error);
    Estimate (*estimate)(Expander *expander, Key key);
    /* Tells of a new fact, which may sharpen later estimates. */
    void (*note)(Expander *expander, Key key, Fact fact);
    void (*destroy)(Expander *expander);
    uint64_t further; /* lands that the last `expand` expanded besides the key, for their trees */
};

/* The expander of the setup's rule set, which may use `memory` bytes. */
Expander *expander_create(const SearchSetup *setup, Tt *table, size_t memory);

#endif
