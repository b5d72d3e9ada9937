/* A second copy of the facts that took real work, in blocks ordered by cost, so that a resumed
 * solve finds the costliest without reading the rest. Blocks are only ever added.
 *
 *   | rules:8 | ~cost:8 | ~serial:64 | -> a block */
#ifndef SPROUTS_STORE_COST_INDEX_H
#define SPROUTS_STORE_COST_INDEX_H

#include "store/lmdb/txn.h"

enum { COSTLY_MIN = 3, COST_MAX = 64 }; /* the least is four expansions; most facts take fewer */

/* The blocks that one transaction is filling. Begin with a zeroed one. */
typedef struct {
    Rules rules;
    Buffer blocks[COST_MAX + 1];
} CostIndexBlocks;

/* Notes a fact as it now stands, if it is costly enough. */
bool cost_index_add(CostIndexBlocks *costly, Txn *txn, const Entry *fact, Error *error);

/* Writes the blocks that are still open. */
bool cost_index_flush(CostIndexBlocks *costly, Txn *txn, Error *error);
void cost_index_free(CostIndexBlocks *costly);

#endif
