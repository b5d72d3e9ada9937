/* Finds the reasons of goals, from their moves. */
#ifndef SPROUTS_CERTIFY_EXPAND_H
#define SPROUTS_CERTIFY_EXPAND_H

#include "certify/proof.h"

/* Expands the goals that are not yet, on all threads. One whose reasons the guide cannot give, a
 * gap, stays as it was. */
bool expand_goals(Proof *proof, const Numbers *goals);

/* Adds to `needs` the goals that show a sum of keys and a heap to be a loss, or to be a win.
 * Returns false if the guide lacks a nimber for that, or says otherwise. */
bool expand_sum(Proof *proof, const Position *sum, bool loss, Numbers *needs);

/* The goal that a couple is a loss, or a win. */
GoalId expand_goal_of(Proof *proof, Couple couple, bool loss);

/* Of a sum's keys, the one that is spared its nimber if the sum is a win: the largest of those that
 * have none, or else of all. Sets their `nimbers`, and how many are `unknown`. */
size_t expand_last_key(Proof *proof, const Key *keys, size_t count, int *nimbers, size_t *unknown);

#endif
