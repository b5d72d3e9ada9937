/* Misere play on whole sums. Lands neither cancel nor have nimbers there, so a key is a sum of
 * large simplified lands and of the small lands' trees (summands.h). Heaps of one are taken out of
 * it: each adds XOR 1 to the heap that is played beside the key. */
#ifndef SPROUTS_GAME_MISERE_MISERE_H
#define SPROUTS_GAME_MISERE_MISERE_H

#include "game/misere/rct_cache.h"
#include "game/movegen/movegen.h"

typedef struct Misere Misere;

enum { MISERE_MEMORY = 16 << 20 }; /* enough to find the keys of positions */

/* It forgets what it remembers on reaching `memory` bytes. */
Misere *misere_create(Rules rules, size_t memory);
void misere_destroy(Misere *misere);

RctCache *misere_rct_cache(Misere *misere);
Simplifier *misere_simplifier(Misere *misere);

typedef struct {
    Key key; /* padded with zeros to SKELETON_PADDED bytes; valid until the Misere's next use */
    unsigned odd; /* 1 if a heap of one goes with it */
    LandPlace largest;
} MisereSum;

/* The position's own heap is left out. Codes of trees may stand among its lands. */
MisereSum misere_sum(Misere *misere, const Position *position);

/* The key under which a database of format 1 has the position. */
MisereSum misere_sum_unsimplified(Misere *misere, const Position *position);

/* Such a key, or any other, as misere_sum() would give it. */
MisereSum misere_simplify(Misere *misere, Key key);

static inline bool misere_is(Key key, uint8_t byte) {
    return key.size == 1 && key.bytes[0] == byte;
}

/* The place of a move among those of a sum: its summand's turn, and then its curve or an earlier
 * one. In normal play it is the curve alone. */
enum { PLACE_CURVES = 1 << 20 };

typedef struct {
    MisereSum child;
    uint32_t place;
    unsigned summand; /* the index of the one that is played in */
    /* Set only by misere_moves(): */
    const MoveResult *result; /* of a move in a land; NULL in a tree, */
    RctId option;             /* which becomes this */
} MisereMove;

/* Gets a move that is valid during the call, which may use the cache of trees but not the Misere.
 * Returns false to stop. */
typedef bool MisereVisitor(void *context, const MisereMove *move);

/* Visits moves that reach every child of a key, from a place on; the trees' come first. Returns
 * false if the visitor stopped it. */
bool misere_moves(Misere *misere, Key key, uint32_t first, MisereVisitor *visit, void *context);

/* The same from place 0, but much faster. It leaves out some moves to children that have come. */
bool misere_children(Misere *misere, Key key, MisereVisitor *visit, void *context);

#endif
