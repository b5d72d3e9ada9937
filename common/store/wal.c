#include "store/wal.h"

#include "store/format/block.h"
#include "store/internal.h"
#include "store/lmdb/fault_guard.h"

/* A commit takes over so many inherited blocks more than it writes itself. */
enum { INHERITED_A_COMMIT = 128 };

static bool find_unsettled(Txn *txn, Ring ring, uint64_t *first, uint64_t *end, Error *error) {
    if (!journal_count(txn, ring, COUNT_SETTLED, first, error) ||
        !journal_count(txn, ring, COUNT_WRITTEN, end, error))
        return false;
    if (*end - *first > ring.slots)
        *first = *end > ring.slots ? *end - ring.slots : 0;
    return true;
}

static bool inherit_some(Txn *txn, void *context, Error *error) {
    Store *store = context;
    Wal *owed = &store->owed;
    if (!owed->opened) {
        if (!find_unsettled(txn, owed->ring, &owed->inherited, &owed->inherited_end, error))
            return false;
        owed->written = owed->backlog.gathering_since = owed->inherited_end;
        owed->opened = true;
    }
    uint64_t end = owed->inherited + INHERITED_A_COMMIT + 2 * owed->items.size / BLOCK_BYTES;
    for (; owed->inherited < end && owed->inherited < owed->inherited_end; owed->inherited++) {
        Bytes block;
        if (!journal_read(txn, owed->ring, owed->inherited, &block, error))
            return false;
        for (Entry fact; block_next(&block, owed->ring.rules, &fact);)
            batch_add(&store->queue, &fact);
    }
    return true;
}

bool store_release(Store *store, Rules rules, size_t count, size_t bytes, Error *error) {
    Wal *owed = &store->owed;
    owed->ring.rules = rules;
    while (!owed->opened || owed->inherited < owed->inherited_end) {
        if (!environment_read(store->environment, inherit_some, store, error))
            return store_blame(store->path.text, error);
        if (count || owed->inherited == owed->inherited_end)
            break;
        if (!store_commit(store, NULL, (Bytes){0}, error))
            return false;
    }
    /* The ring must not come round to a fact that still waits. */
    if (owed->written - write_buffer_since(&owed->backlog, owed->written) > owed->ring.slots / 2)
        count = 0;
    write_buffer_release(&owed->backlog, count, bytes, owed->written, &store->queue);
    return true;
}

bool wal_settle(Wal *owed, Txn *txn, Error *error) {
    uint64_t before;
    if (!owed->opened)
        return true;
    if (!journal_count(txn, owed->ring, COUNT_WRITTEN, &owed->written, error) ||
        !journal_count(txn, owed->ring, COUNT_SETTLED, &before, error))
        return false;
    uint64_t settled = owed->inherited < owed->inherited_end
                           ? owed->inherited
                           : write_buffer_since(&owed->backlog, owed->written);
    return settled == before || journal_set_count(txn, owed->ring, COUNT_SETTLED, settled, error);
}

static bool visit_ring(Txn *txn, Ring ring, EntryVisitor *visit, void *context, Error *error) {
    uint64_t next;
    uint64_t end;
    if (!find_unsettled(txn, ring, &next, &end, error))
        return false;
    for (Bytes block; next < end; next++) {
        if (!journal_read(txn, ring, next, &block, error))
            return false;
        FaultGuard *guard = fault_guard_suspend(); /* a fault in the visitor is no damage */
        bool going = true;
        for (Entry fact; going && block_next(&block, ring.rules, &fact);)
            going = visit(context, &fact, error);
        fault_guard_resume(guard);
        if (!going)
            return false;
    }
    return true;
}

bool wal_each(Txn *txn, EntryVisitor *visit, void *context, Error *error) {
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        if (!visit_ring(txn, (Ring){rules, true, OWED_SLOTS}, visit, context, error))
            return false;
    }
    return true;
}
