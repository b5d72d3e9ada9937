/* The facts that a writer has put off and not stored. If it is killed, or a snapshot is made
 * meanwhile, the next writer inherits them through the journal. */
#ifndef SPROUTS_STORE_WAL_H
#define SPROUTS_STORE_WAL_H

#include "store/journal.h"
#include "store/write_buffer.h"

typedef struct {
    Ring ring;
    WriteBuffer backlog;
    Buffer items; /* for the next commit to write to the ring */
    bool opened;  /* by the first release; the numbers of blocks below are then known */
    uint64_t written;
    uint64_t inherited, inherited_end; /* what earlier writers left, and is not queued yet */
} Wal;

/* Records how much of the ring is settled, in the transaction that stores the last of the queue. */
bool wal_settle(Wal *owed, Txn *txn, Error *error);

/* Visits the facts that the view's writer had yet to store. */
bool wal_each(Txn *txn, EntryVisitor *visit, void *context, Error *error);

#endif
