#include "store/journal.h"

#include <endian.h>

#include "store/format/block.h"

/* A Place points at the key that it was found by. */
typedef struct {
    uint8_t key[RING_BLOCK_KEY];
    Place place;
} RingPlace;

static bool find(Txn *txn, Ring ring, size_t key_size, RingPlace *at, Error *error) {
    at->key[0] = (uint8_t)((unsigned)ring.rules | (ring.is_wal ? RING_WAL_BIT : 0));
    return txn_find(txn, SECTION_RESUME, (Key){at->key, key_size}, &at->place, error);
}

static bool find_block(Txn *txn, Ring ring, uint64_t number, RingPlace *at, Error *error) {
    uint32_t slot = htobe32((uint32_t)(number % ring.slots));
    memcpy(at->key + 1, &slot, sizeof slot);
    return find(txn, ring, RING_BLOCK_KEY, at, error);
}

static bool get_count(Txn *txn, Ring ring, RingCount which, uint64_t *count, Error *error) {
    RingPlace at = {.key[1] = (uint8_t)which};
    *count = 0;
    if (!find(txn, ring, RING_COUNT_KEY, &at, error))
        return false;
    if (at.place.entry.payload.size == sizeof *count)
        memcpy(count, at.place.entry.payload.bytes, sizeof *count);
    return true;
}

bool journal_set_count(Txn *txn, Ring ring, RingCount which, uint64_t count, Error *error) {
    RingPlace at = {.key[1] = (uint8_t)which};
    return find(txn, ring, RING_COUNT_KEY, &at, error) &&
           txn_put(txn, &at.place, (Bytes){(const uint8_t *)&count, sizeof count}, error);
}

bool journal_range(Txn *txn, Ring ring, uint64_t *first, uint64_t *end, Error *error) {
    if (!get_count(txn, ring, COUNT_SETTLED, first, error) ||
        !get_count(txn, ring, COUNT_WRITTEN, end, error))
        return false;
    if (*end - *first > ring.slots)
        *first = *end > ring.slots ? *end - ring.slots : 0;
    return true;
}

bool journal_read(Txn *txn, Ring ring, uint64_t number, Bytes *block, Error *error) {
    RingPlace at;
    if (!find_block(txn, ring, number, &at, error))
        return false;
    *block = at.place.entry.payload;
    return true;
}

/* As many facts as fit a page, and at least one. */
static Bytes take_block(const Txn *txn, Bytes *items, Rules rules) {
    Bytes block = {items->bytes, 0};
    Entry fact;
    for (Bytes rest = *items; block_next(&rest, &txn->manifest, rules, &fact); *items = rest) {
        if (block.size && block.size + block_item_size(&fact) > BLOCK_BYTES)
            break;
        block.size += block_item_size(&fact);
    }
    return block;
}

bool journal_write(Txn *txn, Ring ring, Bytes *items, Error *error) {
    if (!items->size)
        return true;
    /* A new block relinks the record after it. That had better be this count than a frontier. */
    uint64_t first;
    uint64_t written;
    if (!journal_range(txn, ring, &first, &written, error) ||
        (!first && !journal_set_count(txn, ring, COUNT_SETTLED, 0, error)))
        return false;
    for (RingPlace at; items->size && !txn_is_full(txn);) {
        if (!find_block(txn, ring, written++, &at, error) ||
            !txn_put(txn, &at.place, take_block(txn, items, ring.rules), error))
            return false;
    }
    return journal_set_count(txn, ring, COUNT_WRITTEN, written, error);
}
