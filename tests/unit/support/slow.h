/* Plain versions of the generator and the search. They work on numbered spots, divide boundaries in
 * all 2^k ways, and know nothing of lands, reductions, symmetry or the sum of nimbers. */
#ifndef SPROUTS_TESTS_SLOW_H
#define SPROUTS_TESTS_SLOW_H

#include "game/drawing/drawing_moves.h"

void slow_visit_moves(const Drawing *drawing, Rules rules, DrawingVisitor *visit, void *context);

/* All that a game tree says. */
typedef struct {
    uint64_t tree; /* a hash of the set of the children's trees */
    unsigned nimber;
    bool misere_win;
    unsigned shortest, longest; /* moves to the end */
} Value;

/* Remembers values under one rule set. A zeroed one, with its rules, is ready. */
typedef struct {
    Rules rules;
    void *drawings, *positions;
} Valuer;

Value slow_value(Valuer *valuer, const Drawing *drawing);

/* The same over position_children(), which reaches larger positions. */
Value slow_position_value(Valuer *valuer, const Position *position);

void slow_forget(Valuer *valuer);

#endif
