/* The period-6 shadow. Adding six untouched spots to a region seldom changes a land's nimber, so
 * what is known of one land is a good guess at all with the same counts modulo 6. The guesses lie
 * in the table of facts, under marked keys. */
#ifndef SPROUTS_SEARCH_EVAL_SHADOW_H
#define SPROUTS_SEARCH_EVAL_SHADOW_H

#include "search/tt/tt.h"

enum { SHADOW_PERIOD = 6 };

/* Where the table holds a land's shadow. Its key ends in `slots` counts, at least one. */
TtKey shadow_tt_key(Key land, unsigned slots);

/* Lets a fact about a land stand for its shadow. */
void shadow_note(Tt *table, Key land, Fact fact);

#endif
