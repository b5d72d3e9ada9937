/* The inside of a Search, shared by search.c, which is its interface, and dfpn.c. */
#ifndef SPROUTS_SEARCH_DFPN_STATE_H
#define SPROUTS_SEARCH_DFPN_STATE_H

#include "search/dfpn/child.h"
#include "search/dfpn/expander.h"

struct Search {
    SearchSetup setup;
    SearchParams params;
    void *own_table; /* the memory of a private table */
    size_t own_table_bytes;
    Tt *table;
    Expander *expander;
    Answerer *answerer;
    NodeCache nodes;
    PnTable numbers;
    uint64_t expansions;
    /* The run under way. */
    ChildEntry *children; /* a stack: the open children of each couple on the path */
    size_t child_count, child_capacity;
    uint64_t deadline;      /* in expansions */
    uint64_t reevaluate_at; /* when a couple on the path is to look at its children again */
    unsigned turns;         /* returns on a threshold since the last expansion */
    unsigned ticks;         /* work since the last poll */
    bool shadow_open; /* that of a couple on the path, which holds the shadows of those below */
    bool stopped, failed;
    Error *error;
};

/* Searches a couple until it is solved, which shows in the component's fact, until one of its
 * numbers reaches its threshold, or until the run stops. `again` says that other heaps are likely
 * to follow. */
void dfpn_search(Search *search, Component *component, unsigned heap, ProofNumbers threshold,
                 bool again);

/* Expands a couple and lists its children, as search_children(). */
void dfpn_children(Search *search, Component *component, unsigned heap, ChildVisitor *visit,
                   void *context);

/* Merges a fact into the table, and leaves in `fact` all that is now known. */
FactMerge search_merge(Search *search, const Component *component, Fact *fact, Error *error);

#endif
