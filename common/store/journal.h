/* The journal: the latest facts that are not, or not yet, among the stored ones, in two rings of
 * blocks. One has them all, for a resumed solve to load. The other has only the facts that were put
 * off, for a later writer to store if this one does not. Both lie beside the frontiers.
 *
 *   | owed:1 | rules:7 | 0:8 |     -> | blocks written so far:64 |
 *   | owed:1 | rules:7 | 1:8 |     -> | blocks whose facts are all stored:64 |
 *   | owed:1 | rules:7 | slot:32 | -> a block */
#ifndef SPROUTS_STORE_JOURNAL_H
#define SPROUTS_STORE_JOURNAL_H

#include "store/lmdb/txn.h"

enum { JOURNAL_SLOTS = 1 << 16, OWED_SLOTS = 1 << 15 }; /* 256 and 128 MiB */

typedef struct {
    Rules rules;
    bool owed;
    uint32_t slots;
} Ring;

typedef enum { COUNT_WRITTEN, COUNT_SETTLED } RingCount;

/* Writes the facts in `items`, which are laid out as in a block, and takes them off it, until the
 * view is full. */
bool journal_write(Txn *txn, Ring ring, Bytes *items, Error *error);

/* Of the blocks ever written, the last `slots` are still there. */
bool journal_count(Txn *txn, Ring ring, RingCount which, uint64_t *count, Error *error);
bool journal_set_count(Txn *txn, Ring ring, RingCount which, uint64_t count, Error *error);

/* The block with that number, valid until the view's next call. */
bool journal_read(Txn *txn, Ring ring, uint64_t number, Bytes *block, Error *error);

#endif
