#include "store/cost_index.h"

#include <endian.h>
#include <stdlib.h>

#include "store/format/block.h"

enum { EXAMINED_AN_UPDATE = 3 };

static bool write_block(CostIndexWriter *writer, Txn *txn, size_t cost, Error *error) {
    Bytes block = buffer_bytes(&writer->blocks[cost]);
    if (!block.size)
        return true;
    writer->blocks[cost].size = 0;
    uint64_t serial = htobe64(~txn->manifest.cost_index.serial++);
    uint8_t key[COST_INDEX_KEY_SIZE] = {(uint8_t)writer->rules, (uint8_t)~cost};
    memcpy(key + 2, &serial, sizeof serial);
    return txn_set(txn, SECTION_COST_INDEX, (Key){key, sizeof key}, block, error);
}

static bool write_blocks(CostIndexWriter *writer, Txn *txn, Error *error) {
    for (size_t cost = COST_INDEX_MIN; cost <= FACT_COST_MAX; cost++) {
        if (!write_block(writer, txn, cost, error))
            return false;
    }
    return true;
}

bool cost_index_add(CostIndexWriter *writer, Txn *txn, const Entry *fact, Fact before,
                    Error *error) {
    size_t cost = entry_fact(fact).cost;
    if (before.cost >= COST_INDEX_MIN)
        txn->manifest.cost_index.debt += EXAMINED_AN_UPDATE;
    if (cost < COST_INDEX_MIN)
        return true;
    if (section_rules(fact->section) != writer->rules && !write_blocks(writer, txn, error))
        return false;
    writer->rules = section_rules(fact->section);
    Buffer *block = &writer->blocks[cost];
    if (block->size + block_item_size(fact) > BLOCK_BYTES && !write_block(writer, txn, cost, error))
        return false;
    block_add(block, fact);
    return true;
}

/* Keeps the items of a block that are as their facts stand. */
static bool sift(CostIndexWriter *writer, Txn *txn, Rules rules, Bytes block, Error *error) {
    writer->kept.size = 0;
    for (Entry item; block_next(&block, &txn->manifest, rules, &item);) {
        Place place;
        txn->manifest.cost_index.debt--;
        if (!txn_find(txn, section_of_facts(rules), item.key, &place, error))
            return false;
        Bytes stored = place.entry.payload;
        if (stored.size == item.payload.size &&
            !memcmp(stored.bytes, item.payload.bytes, stored.size))
            block_add(&writer->kept, &item);
    }
    return true;
}

typedef struct {
    Entry block;
    bool found;
} NextBlock;

static bool take_first(void *context, const Entry *entry, Error *error) {
    (void)error;
    *(NextBlock *)context = (NextBlock){*entry, true};
    return true;
}

/* What is left of a block joins the open ones, which are newer, and so come before it. */
static bool examine_block(CostIndexWriter *writer, Txn *txn, Error *error) {
    uint8_t *next = txn->manifest.cost_index.next;
    NextBlock found = {0};
    Scan scan = {take_first, &found, {next, COST_INDEX_KEY_SIZE}, &found.found};
    if (!txn_scan(txn, SECTION_COST_INDEX, scan, error))
        return false;
    if (!found.found) {
        memset(next, 0, COST_INDEX_KEY_SIZE);
        txn->manifest.cost_index.debt--;
        return true;
    }
    uint8_t key[COST_INDEX_KEY_SIZE];
    memcpy(key, found.block.key.bytes, sizeof key);
    memcpy(next, key, sizeof key);
    for (size_t i = sizeof key; i-- && !++next[i];)
        continue;
    Rules rules = (Rules)key[0];
    if (!sift(writer, txn, rules, found.block.payload, error))
        return false;
    if (writer->kept.size == found.block.payload.size)
        return true;
    bool done = txn_delete(txn, SECTION_COST_INDEX, (Key){key, sizeof key}, error);
    Bytes kept = buffer_bytes(&writer->kept);
    for (Entry item; done && block_next(&kept, &txn->manifest, rules, &item);)
        done = cost_index_add(writer, txn, &item, (Fact){0}, error);
    return done;
}

bool cost_index_finish(CostIndexWriter *writer, Txn *txn, Error *error) {
    bool done = true;
    while (done && txn->manifest.cost_index.debt > 0)
        done = examine_block(writer, txn, error);
    return done && write_blocks(writer, txn, error);
}

void cost_index_free(CostIndexWriter *writer) {
    for (size_t cost = 0; cost <= FACT_COST_MAX; cost++)
        free(writer->blocks[cost].bytes);
    free(writer->kept.bytes);
    *writer = (CostIndexWriter){0};
}
