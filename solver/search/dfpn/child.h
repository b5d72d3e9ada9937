/* Branches: the children of a couple as the proof-number search weighs them. */
#ifndef SPROUTS_SEARCH_DFPN_CHILD_H
#define SPROUTS_SEARCH_DFPN_CHILD_H

#include "search/dfpn/node.h"
#include "search/tt/pn_table.h"

typedef struct {
    Component *parts;
    uint8_t count;
    uint8_t heap; /* beside the parts, whether their nimbers are known by now or not */
    /* Set by child_update(): */
    uint8_t next, next_heap; /* the couple to search: a part, and its heap */
    bool last;               /* that couple settles the branch */
    bool lower;              /* it is below the part's likely nimber, and so a likely win */
    ProofNumbers proof;
    ProofNumbers next_proof;
    float work; /* about how many expansions the next couple has taken */
} ChildEntry;

/* Works out a branch's outcome from the facts in its parts, or else its numbers. */
Outcome child_update(ChildEntry *branch, const PnTable *numbers);

/* The numbers of an open couple. */
ProofNumbers component_numbers(const Component *part, unsigned heap, const PnTable *numbers);

#endif
