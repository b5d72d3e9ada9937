/* Entries gathered in memory, to be taken out in order. A zeroed Batch is empty. */
#ifndef SPROUTS_STORE_FORMAT_BATCH_H
#define SPROUTS_STORE_FORMAT_BATCH_H

#include "store/format/entry.h"

/* An entry lies flat, as its head, key and payload. */
typedef struct {
    uint32_t payload_size;
    uint16_t key_size, section;
} BatchHead;

typedef struct {
    uint64_t prefix; /* the section and the key's first bytes, which settle most comparisons */
    size_t offset;
} BatchItem;

typedef struct {
    Buffer entries;
    BatchItem *items;
    size_t count, capacity;
} Batch;

/* Adds a copy. */
void batch_add(Batch *batch, const Entry *entry);

/* Adds a fact or a claim, unless it is empty. */
void batch_add_fact(Batch *batch, Section section, Key key, Fact fact);

/* Sorts as entry_compare() does; equal entries stay in the order in which they came. */
void batch_sort(Batch *batch);

/* Finds the payload for the section and key of `entry` in a sorted batch. */
bool batch_find(const Batch *batch, Entry *entry);

/* The entry at an index, and its flat bytes. Both point into the batch. */
Entry batch_entry(const Batch *batch, size_t index);
Bytes batch_flat(const Batch *batch, size_t index);

/* Reads the flat entry at the start of `bytes`, and returns its size. If that is more than there
 * is, `entry` is not set and at least so much is needed. */
size_t batch_unflatten(Bytes bytes, Entry *entry);

size_t batch_bytes(const Batch *batch);

/* Empties the batch and releases its memory. */
void batch_free(Batch *batch);

#endif
