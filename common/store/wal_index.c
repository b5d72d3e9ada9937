#include "store/wal_index.h"

#include <stdlib.h>
#include <xxhash.h>

#include "store/format/block.h"

enum { SLOT_BITS = 0xFFFF, CELLS_MIN = 1024 };
_Static_assert((int)WAL_SLOTS < (int)SLOT_BITS, "a cell must hold any slot");

static uint32_t fingerprint(uint64_t hash) {
    return (uint32_t)(hash >> 32) & ~(uint32_t)SLOT_BITS;
}

static void insert(WalIndex *index, Key key, uint64_t slot) {
    uint64_t hash = XXH3_64bits(key.bytes, key.size);
    uint32_t cell = fingerprint(hash) | (uint32_t)(slot + 1);
    size_t mask = index->capacity - 1;
    while (index->cells[hash & mask] && index->cells[hash & mask] != cell)
        hash++;
    index->used += !index->cells[hash & mask];
    index->cells[hash & mask] = cell;
}

/* Counts the facts in some blocks, and inserts them into `index` if that is not NULL. */
static bool go_through(Txn *txn, Ring ring, uint64_t first, uint64_t end, WalIndex *index,
                       size_t *count, Error *error) {
    *count = 0;
    for (Bytes block; first < end; first++) {
        if (!journal_read(txn, ring, first, &block, error))
            return false;
        for (Entry fact; block_next(&block, &txn->manifest, ring.rules, &fact); ++*count) {
            if (index)
                insert(index, fact.key, first % ring.slots);
        }
    }
    return true;
}

/* The cells of settled blocks stay until the table is full. Whatever they lead to is true. */
static bool update(WalIndex *index, Txn *txn, Ring ring, Error *error) {
    uint64_t first;
    uint64_t end;
    size_t count;
    if (!journal_range(txn, ring, &first, &end, error))
        return false;
    if (first >= index->end)
        wal_index_free(index);
    uint64_t from = index->cells ? index->end : first;
    if (!go_through(txn, ring, from, end, NULL, &count, error))
        return false;
    if (index->used + count > index->capacity / 4 * 3) {
        if (index->cells && !go_through(txn, ring, from = first, end, NULL, &count, error))
            return false;
        wal_index_free(index);
        size_t capacity = CELLS_MIN;
        while (capacity < count / 2 * 3)
            capacity *= 2;
        index->cells = alloc_zeroed(capacity, sizeof *index->cells);
        index->capacity = capacity;
    }
    if (!go_through(txn, ring, from, end, index, &count, error))
        return false;
    index->end = end;
    index->commits = txn->manifest.commits;
    return true;
}

bool wal_index_find(WalIndex *index, Txn *txn, Ring ring, Section section, Key key, Fact *fact,
                    Error *error) {
    if (index->commits != txn->manifest.commits && !update(index, txn, ring, error))
        return false;
    if (!index->cells)
        return true;
    uint64_t hash = XXH3_64bits(key.bytes, key.size);
    uint32_t cell;
    for (uint64_t at = hash; (cell = index->cells[at & (index->capacity - 1)]); at++) {
        Bytes block = {0};
        if ((cell & ~(uint32_t)SLOT_BITS) == fingerprint(hash) &&
            !journal_read(txn, ring, (cell & SLOT_BITS) - 1, &block, error))
            return false;
        for (Entry entry; block_next(&block, &txn->manifest, ring.rules, &entry);) {
            if (entry.section == section && key_equal(entry.key, key))
                (void)fact_merge(fact, entry_fact(&entry));
        }
    }
    return true;
}

void wal_index_free(WalIndex *index) {
    free(index->cells);
    *index = (WalIndex){0};
}

/* ---- In order ---- */

static int compare_items(const void *a, const void *b) {
    return record_codec_compare(block_item(*(const uint8_t *const *)a).key,
                                block_item(*(const uint8_t *const *)b).key);
}

bool wal_order_fill(WalOrder *order, Txn *txn, Ring ring, Section section, Key after, Key last,
                    Error *error) {
    uint64_t next;
    uint64_t end;
    order->count = order->next = 0;
    if (!journal_range(txn, ring, &next, &end, error))
        return false;
    for (Bytes block; next < end; next++) {
        if (!journal_read(txn, ring, next, &block, error))
            return false;
        Entry entry;
        for (const uint8_t *item = block.bytes;
             block_next(&block, &txn->manifest, ring.rules, &entry); item = block.bytes) {
            if (entry.section != section ||
                (after.size && record_codec_compare(entry.key, after) <= 0) ||
                (last.size && record_codec_compare(entry.key, last) > 0))
                continue;
            order->items =
                alloc_reserve(order->items, &order->capacity, order->count + 1, sizeof item);
            order->items[order->count++] = item;
        }
    }
    if (order->count)
        qsort(order->items, order->count, sizeof *order->items, compare_items);
    return true;
}

Key wal_order_peek(const WalOrder *order) {
    return order->next < order->count ? block_item(order->items[order->next]).key : (Key){0};
}

void wal_order_take(WalOrder *order, Fact *fact) {
    for (Key key = wal_order_peek(order); key_equal(key, wal_order_peek(order)); order->next++) {
        Entry entry = block_item(order->items[order->next]);
        (void)fact_merge(fact, entry_fact(&entry));
    }
}
