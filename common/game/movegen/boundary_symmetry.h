/* The symmetries of a boundary: its rotations and reflections that leave the land as it is. Curves
 * that a symmetry maps to each other give the same children, so only one of them need be drawn. */
#ifndef SPROUTS_GAME_MOVEGEN_BOUNDARY_SYMMETRY_H
#define SPROUTS_GAME_MOVEGEN_BOUNDARY_SYMMETRY_H

#include "game/position/links.h"

enum { SYMMETRY_NO_AXIS = 0xFFFF };

/* With corners counted from the boundary's first, the rotations add multiples of `period`, and the
 * reflections take corner i to `axis` - i, and on by any rotation. */
typedef struct {
    uint16_t period, axis;
} BoundarySymmetry;

/* Fills `symmetry`, by boundary, for one region. It finds only those that move no other part of the
 * land, but for swapping the corners of a boundary of two. */
void boundary_symmetry_find(const Land *land, const Links *links, unsigned region,
                            BoundarySymmetry *symmetry);

/* Whether no symmetry maps corner `i`, or the pair `i` <= `j`, to an earlier one. */
bool boundary_symmetry_first_corner(BoundarySymmetry symmetry, unsigned i);
bool boundary_symmetry_first_pair(BoundarySymmetry symmetry, unsigned length, unsigned i,
                                  unsigned j);

#endif
