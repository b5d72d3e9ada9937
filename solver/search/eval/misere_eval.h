/* Estimates of misere sums. A pupil (online_net.h) learns them from the facts that the search
 * proves or is given. It sees a sum's regions and trees, the trained net's guess at its nimber in
 * normal play, and what is known of a few sums that are much like it. */
#ifndef SPROUTS_SEARCH_EVAL_MISERE_EVAL_H
#define SPROUTS_SEARCH_EVAL_MISERE_EVAL_H

#include "game/misere/misere.h"
#include "search/eval/pn_init.h"
#include "search/search.h"

typedef struct MisereEval MisereEval;

/* It borrows the table and the Misere, and must not be used during one of that one's visits. */
MisereEval *misere_eval_create(const SearchSetup *setup, const Tt *table, Misere *misere,
                               size_t memory);
void misere_eval_destroy(MisereEval *eval);

Estimate misere_eval_estimate(MisereEval *eval, Key key);
void misere_eval_note(MisereEval *eval, Key key, Fact fact);

#endif
