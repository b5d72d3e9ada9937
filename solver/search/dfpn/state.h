/* The inside of a Search, shared by search.c, which is its interface, and dfpn.c. */
#ifndef SPROUTS_SEARCH_DFPN_STATE_H
#define SPROUTS_SEARCH_DFPN_STATE_H

#include "search/dfpn/child.h"
#include "search/dfpn/expander.h"

struct Search {
    SearchSetup setup;
    void *own_table; /* the memory of a private table */
    size_t own_table_bytes;
    Tt *table;
    Expander *expander;
    NodeCache nodes;
    PnTable numbers;
    uint64_t expansions;
    /* The run under way. */
    ChildEntry *branches; /* a stack: the open children of each couple on the path */
    size_t branch_count, branch_capacity;
    uint64_t deadline; /* in expansions */
    uint64_t review;   /* when a couple on the path is to look at its children again */
    unsigned turns;    /* returns on a limit since the last expansion */
    unsigned ticks;    /* work since the last poll */
    bool stopped, failed;
    Error *error;
};

/* Searches a couple until it is solved, which shows in the part's fact, until one of its numbers
 * reaches its limit, or until the run stops. `again` says that other heaps are likely to follow. */
void dfpn_search(Search *search, Component *part, unsigned heap, ProofNumbers limit, bool again);

/* Expands a couple and weighs its children, as search_children(). */
void dfpn_children(Search *search, Component *part, unsigned heap, ChildVisitor *visit,
                   void *context);

/* Merges a fact into the table, and leaves in `fact` all that is now known. */
FactMerge search_merge(Search *search, const Component *part, Fact *fact, Error *error);

#endif
