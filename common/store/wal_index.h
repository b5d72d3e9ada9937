/* The write-ahead log, as its readers see it. It holds up to a few million facts in no order. */
#ifndef SPROUTS_STORE_WAL_INDEX_H
#define SPROUTS_STORE_WAL_INDEX_H

#include "store/journal.h"

/* A hash table from keys to the blocks that may hold them, in 5 to 11 bytes a fact. It follows the
 * log from commit to commit. A zeroed one is empty. */
typedef struct {
    uint32_t *cells; /* | part of the hash:16 | slot + 1:16 |, or 0 */
    size_t capacity, used;
    uint64_t commits; /* of the manifest that it is up to date with */
    uint64_t end;     /* the blocks before this are in it */
} WalIndex;

/* Adds to `fact` what the log says of a key in a section. */
bool wal_index_find(WalIndex *index, Txn *txn, Ring ring, Section section, Key key, Fact *fact,
                    Error *error);
void wal_index_free(WalIndex *index);

/* Some of the log's entries in the order of their records, valid during the transaction. Begin with
 * a zeroed one, and free `items`. */
typedef struct {
    const uint8_t **items;
    size_t count, capacity, next;
} WalOrder;

/* Sorts the entries of a section from after `after` up to `last`. An empty key is no bound. */
bool wal_order_fill(WalOrder *order, Txn *txn, Ring ring, Section section, Key after, Key last,
                    Error *error);

/* The next key; empty at the end. */
Key wal_order_peek(const WalOrder *order);

/* Adds the entries with the next key to `fact`, and goes past them. */
void wal_order_take(WalOrder *order, Fact *fact);

#endif
