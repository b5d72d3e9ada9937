#include "store/journal.h"

#include <endian.h>

#include "store/format/block.h"

/* A Place points at the key that it was found by. */
typedef struct {
    uint8_t key[1 + sizeof(uint32_t)];
    Place place;
} Spot;

static bool find(Txn *txn, Ring ring, size_t key_size, Spot *spot, Error *error) {
    spot->key[0] = (uint8_t)((unsigned)ring.rules | (ring.owed ? 0x80U : 0));
    return txn_find(txn, SECTION_FRONTIERS, (Key){spot->key, key_size}, &spot->place, error);
}

static bool find_count(Txn *txn, Ring ring, RingCount which, Spot *spot, Error *error) {
    spot->key[1] = (uint8_t)which;
    return find(txn, ring, 2, spot, error);
}

static bool find_block(Txn *txn, Ring ring, uint64_t number, Spot *spot, Error *error) {
    uint32_t slot = htobe32((uint32_t)(number % ring.slots));
    memcpy(spot->key + 1, &slot, sizeof slot);
    return find(txn, ring, sizeof spot->key, spot, error);
}

bool journal_count(Txn *txn, Ring ring, RingCount which, uint64_t *count, Error *error) {
    Spot spot;
    *count = 0;
    if (!find_count(txn, ring, which, &spot, error))
        return false;
    if (spot.place.entry.payload.size == sizeof *count)
        memcpy(count, spot.place.entry.payload.bytes, sizeof *count);
    return true;
}

bool journal_set_count(Txn *txn, Ring ring, RingCount which, uint64_t count, Error *error) {
    Spot spot;
    return find_count(txn, ring, which, &spot, error) &&
           txn_put(txn, &spot.place, (Bytes){(const uint8_t *)&count, sizeof count}, error);
}

bool journal_read(Txn *txn, Ring ring, uint64_t number, Bytes *block, Error *error) {
    Spot spot;
    if (!find_block(txn, ring, number, &spot, error))
        return false;
    *block = spot.place.entry.payload;
    return true;
}

/* As many facts as fit a page, and at least one. */
static Bytes take_block(Bytes *items, Rules rules) {
    Bytes block = {items->bytes, 0};
    Entry fact;
    for (Bytes rest = *items; block_next(&rest, rules, &fact); *items = rest) {
        if (block.size && block.size + block_item_size(&fact) > BLOCK_BYTES)
            break;
        block.size += block_item_size(&fact);
    }
    return block;
}

bool journal_write(Txn *txn, Ring ring, Bytes *items, Error *error) {
    if (!items->size)
        return true;
    uint64_t written;
    Spot spot;
    if (!journal_count(txn, ring, COUNT_WRITTEN, &written, error))
        return false;
    while (items->size && !txn_is_full(txn)) {
        if (!find_block(txn, ring, written++, &spot, error) ||
            !txn_put(txn, &spot.place, take_block(items, ring.rules), error))
            return false;
    }
    return journal_set_count(txn, ring, COUNT_WRITTEN, written, error);
}
