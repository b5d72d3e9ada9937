/* The children of a couple, and their proof numbers. */
#ifndef SPROUTS_SEARCH_DFPN_CHILD_H
#define SPROUTS_SEARCH_DFPN_CHILD_H

#include "search/dfpn/node.h"
#include "search/tt/pn_table.h"

typedef struct {
    Component *components;
    uint8_t count;
    uint8_t heap; /* beside the components, whether their nimbers are known by now or not */
    /* Set by child_update(): */
    uint8_t next, next_heap; /* the couple to search: a component, and its heap */
    bool last;               /* that couple settles the child */
    bool lower;              /* it is below the component's likely nimber, and so a likely win */
    ProofNumbers proof;
    ProofNumbers next_proof;
    float work; /* about how many expansions the next couple has taken */
} ChildEntry;

/* Works out a child's outcome from the facts in its components, or else its numbers. */
Outcome child_update(ChildEntry *child, const PnTable *numbers, const SearchParams *params);

/* The numbers of an open couple. */
ProofNumbers component_numbers(const Component *component, unsigned heap, const PnTable *numbers,
                               const SearchParams *params);

#endif
