/* What the building of a proof is given, and what it reports. */
#ifndef SPROUTS_CERTIFY_SETUP_H
#define SPROUTS_CERTIFY_SETUP_H

#include "engine/engine.h"

typedef struct {
    uint64_t losing;     /* lines that give a nimber or a misere value */
    uint64_t winning;    /* `not` lines */
    uint64_t gaps;       /* searches */
    uint64_t expansions; /* apart from those of the searches */
    uint64_t resumed;    /* expansions that an earlier run had made */
} CertifyCounts;

enum { CERTIFY_MEMORY_MIN = 16 << 20 };

/* What it points to must outlive the call. Zero is the default of every field but `engine`. */
typedef struct {
    Rules rules;
    size_t memory;     /* for the proof and the caches, but not the engine; 0 for no limit */
    uint64_t thorough; /* the positions after which a proof goes on greedily */
    Store *store;      /* only read */
    Book *book;
    const Weights *weights; /* to choose among moves, and to search for small proofs */
    /* Called once, at the first gap, for an engine of the same rules that stays the caller's. */
    Engine *(*engine)(void *context, Error *error);
    /* Called on the caller's thread every few milliseconds, except while the engine works. To stop,
     * it fills `error` and returns false. */
    bool (*poll)(void *context, const CertifyCounts *counts, Error *error);
    void *context;
} CertifySetup;

#endif
