#include "store/cost_index.h"

#include <endian.h>
#include <stdlib.h>

#include "store/format/block.h"

static bool write_block(CostIndexBlocks *costly, Txn *txn, size_t cost, Error *error) {
    Buffer *block = &costly->blocks[cost];
    if (!block->size)
        return true;
    uint64_t serial = htobe64(~txn->manifest.counts[SECTION_COSTLY]);
    uint8_t key[2 + sizeof serial] = {(uint8_t)costly->rules, (uint8_t)~cost};
    memcpy(key + 2, &serial, sizeof serial);
    Place place;
    bool done = txn_find(txn, SECTION_COSTLY, (Key){key, sizeof key}, &place, error) &&
                txn_put(txn, &place, buffer_bytes(block), error);
    block->size = 0;
    return done;
}

bool cost_index_flush(CostIndexBlocks *costly, Txn *txn, Error *error) {
    for (size_t cost = COSTLY_MIN; cost <= COST_MAX; cost++) {
        if (!write_block(costly, txn, cost, error))
            return false;
    }
    return true;
}

bool cost_index_add(CostIndexBlocks *costly, Txn *txn, const Entry *fact, Error *error) {
    size_t cost = entry_unpack_fact(fact->payload).cost;
    if (cost < COSTLY_MIN)
        return true;
    cost = cost < COST_MAX ? cost : COST_MAX;
    if (section_rules(fact->section) != costly->rules && !cost_index_flush(costly, txn, error))
        return false;
    costly->rules = section_rules(fact->section);
    Buffer *block = &costly->blocks[cost];
    if (block->size + block_item_size(fact) > BLOCK_BYTES && !write_block(costly, txn, cost, error))
        return false;
    block_add(block, fact);
    return true;
}

void cost_index_free(CostIndexBlocks *costly) {
    for (size_t cost = 0; cost <= COST_MAX; cost++)
        free(costly->blocks[cost].bytes);
    *costly = (CostIndexBlocks){0};
}
