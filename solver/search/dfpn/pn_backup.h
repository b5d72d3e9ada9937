/* The backup rule: how an expanded couple's numbers follow from the totals of its open children.
 * The master uses it too. In binary logarithms, with the coefficients of a PnBackup:
 *
 *   win  = bias + exponent x least child's loss + open_work x work in open children
 *   loss = bias + exponent x sum of their wins  + open_work x work in open children
 *          + total_work x all its work - min_child_discount x least child's loss
 *
 * Each expansion of its work then adds `expansion_cost` to both. */
#ifndef SPROUTS_SEARCH_DFPN_PN_BACKUP_H
#define SPROUTS_SEARCH_DFPN_PN_BACKUP_H

#include "search/eval/pn_init.h"

PnBackup pn_backup_of(const SearchParams *params, const Estimate *estimate, Fact fact,
                      unsigned heap);

/* The couple's numbers, after `work` expansions on it. */
ProofNumbers pn_backup(const PnBackup *backup, ChildTotals totals, float work);

/* The reverse: how large each of the children's totals may grow, all else as it is, before the
 * couple's own reaches its threshold. */
ProofNumbers pn_backup_thresholds(const PnBackup *backup, ProofNumbers threshold,
                                  ChildTotals totals, float work);

#endif
