/* The write-ahead log, as its writer sees it: the facts that are put off and not stored yet. If the
 * writer is killed, or a snapshot is made meanwhile, the next writer inherits them. */
#ifndef SPROUTS_STORE_WAL_H
#define SPROUTS_STORE_WAL_H

#include "store/journal.h"
#include "store/write_buffer.h"

typedef struct {
    Ring ring;
    WriteBuffer waiting;
    Buffer items; /* for the next commit to write to the ring */
    bool opened;  /* by the first release; the numbers of blocks below are then known */
    uint64_t written;
    uint64_t inherited, inherited_end; /* what earlier writers left, and is not queued yet */
} Wal;

static inline bool wal_has_inheritance(const Wal *wal) {
    return !wal->opened || wal->inherited < wal->inherited_end;
}

/* Moves to `queue` some more of what earlier writers left than the next commit adds to the log. */
bool wal_inherit(Wal *wal, Txn *txn, Batch *queue, Error *error);

/* Moves waiting facts to `queue`, as store_release() says. */
void wal_release(Wal *wal, size_t count, size_t bytes, Batch *queue);

/* Records how much of the ring is settled, in the transaction that stores the last of the queue. */
bool wal_settle(Wal *wal, Txn *txn, Error *error);

void wal_free(Wal *wal);

#endif
