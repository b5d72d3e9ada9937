/* How an expanded couple's numbers follow from its open children. A master and its workers reckon
 * alike. In logarithms, with the terms of a PnBackup:
 *
 *   win  = shift + damp x brood's win  + drag x brood's work
 *   loss = shift + damp x brood's loss + drag x brood's work - relief x brood's win + tire x work
 *
 * Each expansion of its own work then adds `toll` to both. */
#ifndef SPROUTS_SEARCH_DFPN_PN_BACKUP_H
#define SPROUTS_SEARCH_DFPN_PN_BACKUP_H

#include "search/eval/pn_init.h"

PnBackup pn_backup_of(Rules rules, const Estimate *estimate, Fact fact, unsigned heap);

/* The couple's numbers, after `work` expansions on it. */
ProofNumbers pn_backup(const PnBackup *backup, ChildTotals totals, float work);

/* The reverse: how large each of the brood's numbers may grow, all else as it is, before the
 * couple's own reaches `limit`. */
ProofNumbers pn_backup_thresholds(const PnBackup *backup, ProofNumbers limit, ChildTotals totals,
                                  float work);

#endif
