/* A second copy of the facts that took real work, in blocks ordered by cost, so that a resumed
 * solve finds the costliest without reading the rest.
 *
 *   | rules:8 | ~cost:8 | ~serial:64 | -> a block
 *
 * A fact that changes leaves an outdated copy. For each of those, commits examine a few items,
 * going round the blocks, and drop the outdated ones. So these stay under about a third of the
 * index. */
#ifndef SPROUTS_STORE_COST_INDEX_H
#define SPROUTS_STORE_COST_INDEX_H

#include "store/lmdb/txn.h"

enum { COST_INDEX_MIN = 3 }; /* four expansions; most facts take fewer */

/* The blocks that one transaction is filling. Begin with a zeroed one. */
typedef struct {
    Rules rules;
    Buffer blocks[FACT_COST_MAX + 1];
    Buffer kept; /* of the block that is being examined */
} CostIndexWriter;

/* Notes a fact as it now stands, if it is costly enough, in place of what it was `before`. */
bool cost_index_add(CostIndexWriter *writer, Txn *txn, const Entry *fact, Fact before,
                    Error *error);

/* Drops the outdated copies that are due, and writes the blocks that are still open. */
bool cost_index_finish(CostIndexWriter *writer, Txn *txn, Error *error);
void cost_index_free(CostIndexWriter *writer);

#endif
