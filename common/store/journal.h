/* The section that a solve resumes from. It holds two rings of blocks for each rule set: the
 * journal, with the latest facts that were not worth storing, and the write-ahead log (wal.h).
 *
 *   | rules:8 |                   -> the frontier
 *   | rules:8 | 0:16 |            -> the history
 *   | wal:1 | rules:7 | 0:8 |     -> | blocks written so far:64 |
 *   | wal:1 | rules:7 | 1:8 |     -> | blocks whose facts are all stored:64 |
 *   | wal:1 | rules:7 | slot:32 | -> a block */
#ifndef SPROUTS_STORE_JOURNAL_H
#define SPROUTS_STORE_JOURNAL_H

#include "store/lmdb/txn.h"

enum { JOURNAL_SLOTS = 1 << 16, WAL_SLOTS = 1 << 15 }; /* 256 and 128 MiB */

/* The sizes of the keys. */
enum { FRONTIER_KEY = 1, RING_COUNT_KEY = 2, HISTORY_KEY = 3, RING_BLOCK_KEY = 5 };
enum { RING_WAL_BIT = 0x80 };

typedef struct {
    Rules rules;
    bool is_wal;
    uint32_t slots;
} Ring;

typedef enum { COUNT_WRITTEN, COUNT_SETTLED } RingCount;

/* Writes the facts in `items`, which are laid out as in a block, and takes them off it, until the
 * transaction is full. */
bool journal_write(Txn *txn, Ring ring, Bytes *items, Error *error);

bool journal_set_count(Txn *txn, Ring ring, RingCount which, uint64_t count, Error *error);

/* The numbers of the blocks that are not settled and not overwritten, up to before `end`. */
bool journal_range(Txn *txn, Ring ring, uint64_t *first, uint64_t *end, Error *error);

/* The block with that number, valid until the transaction writes. */
bool journal_read(Txn *txn, Ring ring, uint64_t number, Bytes *block, Error *error);

#endif
