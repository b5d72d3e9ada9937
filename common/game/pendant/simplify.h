/* Simplifying a land: replacing its pendants, by the lemmas of a rule set, until none applies. The
 * land equals the simplified one plus a heap, which in misere play is 0 or 1. The result depends on
 * the land alone, and is its own simplified form. */
#ifndef SPROUTS_GAME_PENDANT_SIMPLIFY_H
#define SPROUTS_GAME_PENDANT_SIMPLIFY_H

#include "game/movegen/movegen.h"
#include "game/pendant/lemmas.h"

/* One thread uses it at a time. */
typedef struct Simplifier Simplifier;

Simplifier *simplifier_create(Rules rules);

/* The same with other lemmas than the built-in ones, which must outlive it. */
Simplifier *simplifier_of_table(const LemmaTable *table);

/* Accepts NULL. */
void simplifier_destroy(Simplifier *simplifier);

/* Has `used` called with the lemma of every replacement from now on. */
void simplifier_watch(Simplifier *simplifier, void (*used)(void *context, uint32_t lemma),
                      void *context);

typedef struct {
    Key key; /* the land's own, or valid until the simplifier's next call */
    unsigned heap;
} Simplified;

/* Any bytes are safe to pass; those that are no land stay as they are. */
Simplified simplify_land(Simplifier *simplifier, Key land);

/* Sets `simplified` to a new position of simplified lands and no heap, and returns the heap that
 * goes with it, the position's own included. */
unsigned simplify_position(Simplifier *simplifier, const Position *position, Position *simplified);

/* Gets the real move, and the simplified lands that it leaves, beside a heap. A land's skeleton may
 * be NULL. */
typedef bool SimplifiedVisitor(void *context, const MoveResult *result, unsigned heap);

/* As movegen_results(). Replacements are remembered with the move generator's skeletons, so it must
 * always be used with the same lemmas. */
bool simplify_moves(Simplifier *simplifier, Movegen *movegen, Key land, uint32_t first,
                    SimplifiedVisitor *visit, void *context);

#endif
