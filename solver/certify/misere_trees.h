/* The `tree` and `same` lines of a misere certificate: what a checker needs to see that small lands
 * equal their trees. */
#ifndef SPROUTS_CERTIFY_MISERE_TREES_H
#define SPROUTS_CERTIFY_MISERE_TREES_H

#include <stdio.h>

#include "game/misere/rct_cache.h"

typedef struct {
    RctCache rct_cache; /* never trimmed: its numbers are the certificate's */
    Movegen *movegen;
    Dictionary lands, sums; /* those with a line, and their trees */
    uint32_t *places;       /* of the lands, in the order in which they came */
    size_t count, capacity;
    FILE *out;
} TreeLines;

TreeLines tree_lines_create(Rules rules);
void tree_lines_destroy(TreeLines *lines);

/* Gives a line to each of the lands that is small. */
void tree_lines_add(TreeLines *lines, const Key *lands, size_t count);

/* Writes those lines and all that they rest on. Every tree of the certificate must be that of one
 * of the lands, or lie below one. */
void tree_lines_write(TreeLines *lines, FILE *out);

#endif
