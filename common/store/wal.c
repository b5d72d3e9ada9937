#include "store/wal.h"

#include <stdlib.h>

#include "store/format/block.h"

/* A commit takes over so many inherited blocks more than it writes itself. */
enum { INHERITED_A_COMMIT = 128 };

bool wal_inherit(Wal *wal, Txn *txn, Batch *queue, Error *error) {
    if (!wal->opened) {
        if (!journal_range(txn, wal->ring, &wal->inherited, &wal->inherited_end, error))
            return false;
        wal->written = wal->waiting.gathering_since = wal->inherited_end;
        wal->opened = true;
    }
    uint64_t end = wal->inherited + INHERITED_A_COMMIT + 2 * wal->items.size / BLOCK_BYTES;
    for (; wal->inherited < end && wal->inherited < wal->inherited_end; wal->inherited++) {
        Bytes block;
        if (!journal_read(txn, wal->ring, wal->inherited, &block, error))
            return false;
        for (Entry fact; block_next(&block, &txn->manifest, wal->ring.rules, &fact);)
            batch_add(queue, &fact);
    }
    return true;
}

void wal_release(Wal *wal, size_t count, size_t bytes, Batch *queue) {
    /* The ring must not come round to a fact that still waits. */
    if (wal->written - write_buffer_since(&wal->waiting, wal->written) > wal->ring.slots / 2)
        count = 0;
    write_buffer_release(&wal->waiting, count, bytes, wal->written, queue);
}

bool wal_settle(Wal *wal, Txn *txn, Error *error) {
    uint64_t before;
    if (!wal->opened)
        return true;
    if (!journal_range(txn, wal->ring, &before, &wal->written, error))
        return false;
    uint64_t settled =
        wal_has_inheritance(wal) ? wal->inherited : write_buffer_since(&wal->waiting, wal->written);
    return settled == before || journal_set_count(txn, wal->ring, COUNT_SETTLED, settled, error);
}

void wal_free(Wal *wal) {
    write_buffer_free(&wal->waiting);
    free(wal->items.bytes);
    *wal = (Wal){.ring = wal->ring};
}
