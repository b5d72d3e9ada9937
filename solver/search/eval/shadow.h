/* The period-6 shadow. Adding six untouched spots to a region seldom changes a land's nimber, so
 * what is known of one land is a good guess at all with the same counts modulo 6. The guesses lie
 * in the table of facts, under labels that no key has. */
#ifndef SPROUTS_SEARCH_EVAL_SHADOW_H
#define SPROUTS_SEARCH_EVAL_SHADOW_H

#include "search/tt/tt_key.h"

enum { SHADOW_PERIOD = 6 };

/* The label of a land's shadow. Its key ends in `slots` counts, at least one. */
TtKey shadow_label(Key land, unsigned slots);

/* Lets a fact about a land stand for its shadow. */
void shadow_note(Tt *table, Key land, Fact fact);

#endif
