/* The `tree` and `same` lines of a misere certificate: what a checker needs to see that small lands
 * equal their trees. */
#ifndef SPROUTS_CERTIFY_MISERE_TREES_H
#define SPROUTS_CERTIFY_MISERE_TREES_H

#include <stdio.h>

#include "certify/proof.h"

typedef struct {
    Proof *proof;
    RctCache rct_cache; /* never trimmed: its numbers are the certificate's */
    Movegen *movegen;
    Simplifier *simplifier; /* the caller may watch it for the lemmas of these lines */
    Dictionary lands, sums; /* those with a line, and their trees */
    Numbers places;         /* of the lands, in the order in which they came */
    FILE *out;
} TreeLines;

TreeLines tree_lines_create(Proof *proof, FILE *out);
void tree_lines_destroy(TreeLines *lines);

/* Gives a line to a simplified land that is small. */
void tree_lines_add(TreeLines *lines, Key land);

/* Writes those lines and all that they rest on, and defines every tree of the cache. */
bool tree_lines_write(TreeLines *lines);

#endif
