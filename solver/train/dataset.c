#include "train/dataset.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/alloc.h"

static void free_index(Dataset *dataset) {
    if (dataset->index)
        alloc_unmap(dataset->index, (dataset->mask + 1) * sizeof(Slot));
}

void dataset_free(Dataset *dataset) {
    free(dataset->examples);
    free(dataset->bytes);
    free_index(dataset);
    *dataset = (Dataset){0};
}

static uint32_t hash_of(Key land) {
    return (uint32_t)XXH3_64bits(land.bytes, land.size);
}

/* The land's slot, or the free one that it would take. */
static Slot *find(const Dataset *dataset, Key land, uint32_t hash) {
    for (size_t at = hash;; at++) {
        Slot *slot = &dataset->index[at & dataset->mask];
        if (!slot->example ||
            (slot->hash == hash && key_equal(dataset_key(dataset, slot->example - 1), land)))
            return slot;
    }
}

static void grow_index(Dataset *dataset) {
    size_t mask = 2 * dataset->mask + 1;
    Slot *index = alloc_map((mask + 1) * sizeof(Slot));
    for (size_t i = 0; dataset->index && i <= dataset->mask; i++) {
        size_t at = dataset->index[i].hash;
        while (dataset->index[i].example && index[at & mask].example)
            at++;
        if (dataset->index[i].example)
            index[at & mask] = dataset->index[i];
    }
    free_index(dataset);
    dataset->index = index;
    dataset->mask = mask;
}

size_t dataset_add(Dataset *dataset, Key land, Fact fact) {
    if (2 * dataset->count >= dataset->mask)
        grow_index(dataset);
    uint32_t hash = hash_of(land);
    Slot *slot = find(dataset, land, hash);
    if (slot->example) {
        (void)fact_merge(&dataset->examples[slot->example - 1].fact, fact);
        return slot->example - 1;
    }
    dataset->examples =
        alloc_reserve(dataset->examples, &dataset->capacity, dataset->count + 1, sizeof(Example));
    dataset->bytes =
        alloc_reserve(dataset->bytes, &dataset->bytes_capacity, dataset->used + land.size, 1);
    memcpy(dataset->bytes + dataset->used, land.bytes, land.size);
    dataset->examples[dataset->count++] = (Example){
        .place = dataset->used & 0xFFFFFFFFFFFF, .size = land.size & 0xFFFF, .fact = fact};
    dataset->used += land.size;
    *slot = (Slot){hash, (uint32_t)dataset->count};
    return dataset->count - 1;
}

size_t dataset_find(const Dataset *dataset, Key land) {
    return dataset->index ? (size_t)find(dataset, land, hash_of(land))->example - 1 : DATASET_NONE;
}

void dataset_visit_children(const Dataset *dataset, KeyChildren *children, size_t example,
                            KeyChildVisitor *visit, void *context) {
    uint8_t bytes[KEY_SIZE_MAX]; /* adding to the dataset moves its own */
    Key key = dataset_key(dataset, example);
    key.bytes = memcpy(bytes, key.bytes, key.size);
    (void)key_children_visit(children, key, visit, context);
}
