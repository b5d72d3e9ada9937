/* Searches for what is missing from the beliefs: the nimber of a couple's land, or a child that
 * shows why the heap is not it. */
#ifndef SPROUTS_CERTIFY_GAPS_H
#define SPROUTS_CERTIFY_GAPS_H

#include "certify/beliefs.h"

/* The ways to fill a gap, to be tried in turn. The middle ones take facts on trust, so what they
 * find may be false. */
typedef enum {
    GAP_GLANCE,   /* a short search from proved facts alone */
    GAP_SOLVE,    /* the setup's `solve`, unless it would take the answer from the store */
    GAP_LOOK,     /* a search from proved facts that costs about as much as loading the store */
    GAP_SEEDED,   /* a search from the stored facts, less the land's own */
    GAP_UNSEEDED, /* a search from proved facts, however long */
    GAP_WAYS
} GapWay;

/* Starts with only `beliefs` set. */
typedef struct {
    Beliefs *beliefs;
    Search *unseeded; /* NULL until the first gap */
    Search *running;  /* whose expansions are being counted */
    uint64_t counted;
    const ProofNode *hidden; /* while a search is being seeded */
    bool distrust;           /* the stored facts have led a search to a contradiction */
} Gaps;

void gaps_free(Gaps *gaps);

void gaps_search(Gaps *gaps, ProofNode *node, unsigned heap, GapWay way);

/* Passes on what has just been proved of a node. */
void gaps_tell(Gaps *gaps, const ProofNode *node);

#endif
