/* Writes a drawing as people and other programs might, choosing at random among all the freedoms
 * of the notation. */
#ifndef SPROUTS_TESTS_RESPELL_H
#define SPROUTS_TESTS_RESPELL_H

#include "game/drawing/drawing.h"

void respell_shuffle(unsigned *items, unsigned count, uint64_t *seed);

/* The caller frees the text. */
char *respell_drawing(const Drawing *drawing, uint64_t *seed);

#endif
