/* Blocks: many facts in one record, which is far cheaper to write and to read through.
 *
 *   | key size:16 | fact size:8 | key | fact | ... */
#ifndef SPROUTS_STORE_FORMAT_BLOCK_H
#define SPROUTS_STORE_FORMAT_BLOCK_H

#include "store/format/manifest.h"

enum { BLOCK_BYTES = 4064 }; /* one page, with LMDB's header, the checksum and the link */
enum { BLOCK_ITEM_HEAD = 3 };

/* The bytes that a fact takes in a block. */
static inline size_t block_item_size(const Entry *fact) {
    return BLOCK_ITEM_HEAD + fact->key.size + fact->payload.size;
}

static inline void block_add(Buffer *block, const Entry *fact) {
    uint8_t head[BLOCK_ITEM_HEAD] = {(uint8_t)fact->key.size, (uint8_t)(fact->key.size >> 8),
                                     (uint8_t)fact->payload.size};
    buffer_add(block, head, sizeof head);
    buffer_add(block, fact->key.bytes, fact->key.size);
    buffer_add(block, fact->payload.bytes, fact->payload.size);
}

/* The key and payload of the fact that begins there. */
static inline Entry block_item(const uint8_t *item) {
    Key key = {item + BLOCK_ITEM_HEAD, item[0] | (size_t)item[1] << 8};
    return (Entry){.key = key, .payload = {key.bytes + key.size, item[2]}};
}

/* Takes the first fact off `block`, as a view of its bytes. False at the end. */
static inline bool block_next(Bytes *block, const Manifest *manifest, Rules rules, Entry *fact) {
    if (block->size < BLOCK_ITEM_HEAD)
        return false;
    Entry item = block_item(block->bytes);
    size_t size = block_item_size(&item);
    if (size > block->size)
        return false;
    *fact = (Entry){manifest_classify(manifest, rules, &item), item.key, item.payload};
    block->bytes += size;
    block->size -= size;
    return true;
}

#endif
