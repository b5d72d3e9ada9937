#include "store/format/block.h"

enum { ITEM_HEAD = 3 };

size_t block_item_size(const Entry *fact) {
    return ITEM_HEAD + fact->key.size + fact->payload.size;
}

void block_add(Buffer *block, const Entry *fact) {
    uint8_t head[ITEM_HEAD] = {(uint8_t)fact->key.size, (uint8_t)(fact->key.size >> 8),
                               (uint8_t)fact->payload.size};
    buffer_add(block, head, sizeof head);
    buffer_add(block, fact->key.bytes, fact->key.size);
    buffer_add(block, fact->payload.bytes, fact->payload.size);
}

Entry block_item(const uint8_t *item) {
    Key key = {item + ITEM_HEAD, item[0] | (size_t)item[1] << 8};
    return (Entry){.key = key, .payload = {key.bytes + key.size, item[2]}};
}

bool block_next(Bytes *block, const Manifest *manifest, Rules rules, Entry *fact) {
    if (block->size < ITEM_HEAD)
        return false;
    *fact = block_item(block->bytes);
    size_t size = block_item_size(fact);
    if (size > block->size)
        return false;
    fact->section = manifest_classify(manifest, rules, fact);
    *block = (Bytes){block->bytes + size, block->size - size};
    return true;
}
