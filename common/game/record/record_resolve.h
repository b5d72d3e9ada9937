/* What one written move can mean on a drawing; docs/records.md states the rules. */
#ifndef SPROUTS_GAME_RECORD_RECORD_RESOLVE_H
#define SPROUTS_GAME_RECORD_RECORD_RESOLVE_H

#include "game/record/record.h"

/* Two sides each of `from`, of `to`, and of the curve. */
enum { READINGS_MAX = 8 };

/* Lists the legal moves that `written` can mean, some perhaps to the same effect, and returns how
 * many. With none, `error` has the reason. */
size_t record_resolve_list(const Drawing *drawing, const RecordMove *written, Rules rules,
                           DrawingMove moves[READINGS_MAX], Error *error);

/* A number that is equal for two drawings of one record when their live spots lie alike, so that
 * every later move means the same on both. */
uint64_t record_resolve_fingerprint(const Drawing *drawing);

/* Whether a move that ends in this corner needs `!`: the spot has both its corners in one region,
 * and coming to this one, its left neighbour has the higher number. */
bool record_resolve_other_side(const Drawing *drawing, unsigned corner);

/* The least live spot that `@` can name for a move: one in its region, and not in another region
 * that has both its ends. 0 if there is no such spot, or no such other region. */
unsigned record_resolve_landmark(const Drawing *drawing, const DrawingMove *move);

/* The sides of a curve that splits a region, going from `from` to `to`. */
enum { SIDE_RIGHT = 1, SIDE_LEFT = 2, SIDE_BOTH = 3 };

/* For each spot of the boundary that `move` splits, the sides that it comes to touch; else 0. */
void record_resolve_sides(const Drawing *drawing, const DrawingMove *move,
                          uint8_t sides[DRAWING_SPOT_LIMIT]);

#endif
