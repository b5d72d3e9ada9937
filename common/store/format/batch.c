#include "store/format/batch.h"

#include <assert.h>
#include <stdlib.h>

void batch_add(Batch *batch, const Entry *entry) {
    uint64_t prefix = entry->section;
    for (size_t i = 0; i < sizeof prefix - 1; i++)
        prefix = prefix << 8 | (i < entry->key.size ? entry->key.bytes[i] : 0);
    batch->items =
        alloc_reserve(batch->items, &batch->capacity, batch->count + 1, sizeof *batch->items);
    batch->items[batch->count++] = (BatchItem){prefix, batch->entries.size};
    BatchHead head = {(uint32_t)entry->payload.size, (uint16_t)entry->key.size,
                      (uint16_t)entry->section};
    buffer_add(&batch->entries, &head, sizeof head);
    buffer_add(&batch->entries, entry->key.bytes, entry->key.size);
    buffer_add(&batch->entries, entry->payload.bytes, entry->payload.size);
}

void batch_add_fact(Batch *batch, Section section, Key key, Fact fact) {
    assert(key.size && key.size <= KEY_SIZE_MAX);
    uint8_t room[FACT_PAYLOAD_MAX];
    Entry entry = entry_of_fact(section, key, fact, room);
    if (!fact_is_empty(fact))
        batch_add(batch, &entry);
}

size_t batch_unflatten(Bytes bytes, Entry *entry) {
    BatchHead head;
    if (bytes.size < sizeof head)
        return sizeof head;
    memcpy(&head, bytes.bytes, sizeof head);
    size_t size = sizeof head + head.key_size + head.payload_size;
    if (size <= bytes.size) {
        const uint8_t *key = bytes.bytes + sizeof head;
        *entry = (Entry){
            (Section)head.section, {key, head.key_size}, {key + head.key_size, head.payload_size}};
    }
    return size;
}

static Bytes read_at(const Batch *batch, size_t offset, Entry *entry) {
    Bytes rest = {batch->entries.bytes + offset, batch->entries.size - offset};
    *entry = (Entry){0};
    return (Bytes){rest.bytes, batch_unflatten(rest, entry)};
}

static int compare_items(const void *first, const void *second, void *batch) {
    const BatchItem *a = first;
    const BatchItem *b = second;
    if (a->prefix != b->prefix)
        return a->prefix < b->prefix ? -1 : 1;
    Entry entries[2];
    read_at(batch, a->offset, &entries[0]);
    read_at(batch, b->offset, &entries[1]);
    int order = entry_compare(&entries[0], &entries[1]);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

void batch_sort(Batch *batch) {
    if (batch->count)
        qsort_r(batch->items, batch->count, sizeof *batch->items, compare_items, batch);
}

/* Entries are mostly taken in sorted order, which is no order in memory. */
static Bytes read_item(const Batch *batch, size_t index, Entry *entry) {
    enum { AHEAD = 4 };
    if (index + AHEAD < batch->count)
        __builtin_prefetch(batch->entries.bytes + batch->items[index + AHEAD].offset);
    return read_at(batch, batch->items[index].offset, entry);
}

Entry batch_entry(const Batch *batch, size_t index) {
    Entry entry;
    read_item(batch, index, &entry);
    return entry;
}

bool batch_find(const Batch *batch, Entry *entry) {
    size_t low = 0;
    size_t high = batch->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        Entry candidate = batch_entry(batch, middle);
        int order = entry_compare(entry, &candidate);
        if (!order) {
            entry->payload = candidate.payload;
            return true;
        }
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}

Bytes batch_flat(const Batch *batch, size_t index) {
    Entry entry;
    return read_item(batch, index, &entry);
}

size_t batch_bytes(const Batch *batch) {
    return batch->entries.size + batch->count * sizeof *batch->items;
}

void batch_free(Batch *batch) {
    free(batch->entries.bytes);
    free(batch->items);
    *batch = (Batch){0};
}
