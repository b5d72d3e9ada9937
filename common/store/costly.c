#include "store/costly.h"

#include <endian.h>
#include <stdlib.h>

enum { COSTLY_MIN = 3 };     /* four expansions; most facts take fewer */
enum { BLOCK_BYTES = 4064 }; /* one page, with LMDB's header and the seal */
enum { ITEM_HEAD = 3 };

static bool write_block(CostlyBlocks *costly, View *view, size_t cost, Error *error) {
    Buffer *block = &costly->blocks[cost];
    if (!block->size)
        return true;
    uint64_t serial = htobe64(~view->manifest.counts[SECTION_COSTLY]);
    uint8_t key[2 + sizeof serial] = {(uint8_t)costly->rules, (uint8_t)~cost};
    memcpy(key + 2, &serial, sizeof serial);
    Place place;
    bool done = view_find(view, SECTION_COSTLY, (Key){key, sizeof key}, &place, error) &&
                view_put(view, &place, buffer_bytes(block), error);
    block->size = 0;
    return done;
}

bool costly_flush(CostlyBlocks *costly, View *view, Error *error) {
    for (size_t cost = COSTLY_MIN; cost <= COST_MAX; cost++) {
        if (!write_block(costly, view, cost, error))
            return false;
    }
    return true;
}

bool costly_add(CostlyBlocks *costly, View *view, const Entry *fact, Error *error) {
    size_t cost = entry_unpack_fact(fact->payload).cost;
    if (cost < COSTLY_MIN)
        return true;
    cost = cost < COST_MAX ? cost : COST_MAX;
    if (section_rules(fact->section) != costly->rules && !costly_flush(costly, view, error))
        return false;
    costly->rules = section_rules(fact->section);
    Buffer *block = &costly->blocks[cost];
    if (block->size + ITEM_HEAD + fact->key.size + fact->payload.size > BLOCK_BYTES &&
        !write_block(costly, view, cost, error))
        return false;
    uint8_t head[ITEM_HEAD] = {(uint8_t)fact->key.size, (uint8_t)(fact->key.size >> 8),
                               (uint8_t)fact->payload.size};
    buffer_add(block, head, sizeof head);
    buffer_add(block, fact->key.bytes, fact->key.size);
    buffer_add(block, fact->payload.bytes, fact->payload.size);
    return true;
}

void costly_free(CostlyBlocks *costly) {
    for (size_t cost = 0; cost <= COST_MAX; cost++)
        free(costly->blocks[cost].bytes);
    *costly = (CostlyBlocks){0};
}

typedef struct {
    Rules rules;
    uint64_t left;
    bool enough;
    EntryVisitor *visit;
    void *context;
} Quota;

static bool spend(Quota *quota, const Entry *fact, Error *error) {
    quota->enough = --quota->left == 0;
    return quota->visit(quota->context, fact, error);
}

static bool visit_block(void *context, const Entry *block, Error *error) {
    Quota *quota = context;
    quota->enough = block->key.bytes[0] != quota->rules;
    const uint8_t *item = block->payload.bytes;
    while (!quota->enough && item < block->payload.bytes + block->payload.size) {
        Key key = {item + ITEM_HEAD, item[0] | (size_t)item[1] << 8};
        Entry fact = {section_of_facts(quota->rules), key, {key.bytes + key.size, item[2]}};
        if (!spend(quota, &fact, error))
            return false;
        item = fact.payload.bytes + fact.payload.size;
    }
    return true;
}

static bool visit_cheap(void *quota, const Entry *fact, Error *error) {
    return entry_unpack_fact(fact->payload).cost >= COSTLY_MIN || spend(quota, fact, error);
}

bool costly_scan(View *view, Rules rules, uint64_t limit, EntryVisitor *visit, void *context,
                 Error *error) {
    Quota quota = {rules, limit, !limit, visit, context};
    uint8_t first = (uint8_t)rules;
    Scan blocks = {visit_block, &quota, {&first, 1}, &quota.enough};
    if (!view_scan(view, SECTION_COSTLY, blocks, error))
        return false;
    /* If there is room left, the costly facts were few, so this passes over few. */
    quota.enough = !quota.left;
    Scan rest = {visit_cheap, &quota, {0}, &quota.enough};
    return view_scan(view, section_of_facts(rules), rest, error);
}
