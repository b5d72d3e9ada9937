/* Blocks: many facts in one record, which is far cheaper to write and to read through.
 *
 *   | key size:16 | fact size:8 | key | fact | ... */
#ifndef SPROUTS_STORE_FORMAT_BLOCK_H
#define SPROUTS_STORE_FORMAT_BLOCK_H

#include "store/format/manifest.h"

enum { BLOCK_BYTES = 4064 }; /* one page, with LMDB's header, the checksum and the link */

/* The bytes that a fact takes in a block. */
size_t block_item_size(const Entry *fact);

void block_add(Buffer *block, const Entry *fact);

/* The key and payload of the fact that begins there. */
Entry block_item(const uint8_t *item);

/* Takes the first fact off `block`, as a view of its bytes. False at the end. */
bool block_next(Bytes *block, const Manifest *manifest, Rules rules, Entry *fact);

#endif
