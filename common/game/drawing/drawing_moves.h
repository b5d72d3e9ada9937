/* The legal moves of a drawing. Boundaries that are alike, with all that lies behind them, are
 * divided between the sides of a split by their number alone, never in all 2^k ways. */
#ifndef SPROUTS_GAME_DRAWING_DRAWING_MOVES_H
#define SPROUTS_GAME_DRAWING_DRAWING_MOVES_H

#include "game/drawing/drawing.h"
#include "game/position/position.h"

/* Gets a move that is valid during the call. Every spot of an enclosed boundary is marked, and a
 * boundary with no live spot is never enclosed. Returns false to stop. */
typedef bool DrawingVisitor(void *context, const DrawingMove *move);

/* Visits moves that reach every position that one move can, some positions more than once.
 * Returns false if the visitor stopped it. */
bool drawing_visit_moves(const Drawing *drawing, Rules rules, DrawingVisitor *visit, void *context);

/* The same for the moves in one region. */
bool drawing_visit_region(const Drawing *drawing, unsigned region, Rules rules,
                          DrawingVisitor *visit, void *context);

/* Whether two positions are equal, or differ only in having the land `22` for `AB|AB`. Either land
 * is one last move. A drawing's children match those of its position, but need not equal them: the
 * region `1.2` reduces to `12`, and the line between its spots leaves `22` in the first and `AB|AB`
 * in the second. */
bool drawing_positions_match(const Position *a, const Position *b);

/* Finds a move after which the drawing's whole position is `child`, or failing that, matches it.
 * False if there is none. */
bool drawing_find_move(const Drawing *drawing, Rules rules, const Position *child,
                       DrawingMove *move);

/* Picks a move, of which every legal one has a chance, and advances `seed`. False if the game is
 * over. */
bool drawing_random_move(const Drawing *drawing, Rules rules, uint64_t *seed, DrawingMove *move);

#endif
