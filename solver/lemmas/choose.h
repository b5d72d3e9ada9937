/* Chooses the member of each class that replaces the others. */
#ifndef SPROUTS_LEMMAS_CHOOSE_H
#define SPROUTS_LEMMAS_CHOOSE_H

#include "lemmas/classes.h"

/* Returns a table, which the caller frees, with a lemma for each of the marked lands that equals a
 * smaller one among all those classified. */
LemmaTable *choose_lemmas(Classes *classes, Rules rules, const Key *marked, size_t count,
                          unsigned lives);

#endif
