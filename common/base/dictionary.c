#include "base/dictionary.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/alloc.h"

enum { SLOTS_FIRST = 256 };

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->words);
    free(dictionary->slots);
    *dictionary = (Dictionary){0};
}

void dictionary_clear(Dictionary *dictionary) {
    if (dictionary->count)
        memset(dictionary->slots, 0, (dictionary->mask + 1) * sizeof *dictionary->slots);
    dictionary->used = dictionary->count = 0;
}

Definition *dictionary_find(const Dictionary *dictionary, const void *string, size_t size) {
    if (!dictionary->count)
        return NULL;
    uint64_t hash = XXH3_64bits(string, size) >> 32;
    for (size_t at = hash & dictionary->mask; dictionary->slots[at];
         at = (at + 1) & dictionary->mask) {
        if (dictionary->slots[at] >> 32 != hash)
            continue;
        Definition *entry = dictionary_at(dictionary, (uint32_t)dictionary->slots[at]);
        if (entry->size == size && memcmp(entry->string, string, size) == 0)
            return entry;
    }
    return NULL;
}

static void put(Dictionary *dictionary, uint64_t slot) {
    size_t at = slot >> 32 & dictionary->mask;
    while (dictionary->slots[at])
        at = (at + 1) & dictionary->mask;
    dictionary->slots[at] = slot;
}

static void grow(Dictionary *dictionary) {
    uint64_t *old = dictionary->slots;
    size_t count = old ? dictionary->mask + 1 : 0;
    dictionary->mask = (old ? 2 * count : SLOTS_FIRST) - 1;
    dictionary->slots = alloc_zeroed(dictionary->mask + 1, sizeof *old);
    for (size_t i = 0; i < count; i++) {
        if (old[i])
            put(dictionary, old[i]);
    }
    free(old);
}

uint32_t dictionary_add(Dictionary *dictionary, const void *string, size_t size, uint32_t value) {
    if (2 * ++dictionary->count > dictionary->mask)
        grow(dictionary);
    size_t place = dictionary->used ? dictionary->used : 1;
    dictionary->used = place + (sizeof(Definition) + size + 3) / sizeof(uint32_t);
    /* Past what a place can name, memory has as good as run out. */
    dictionary->words = alloc_reserve(
        dictionary->words, &dictionary->capacity,
        dictionary->used > UINT32_MAX ? SIZE_MAX / 4 : dictionary->used, sizeof(uint32_t));
    Definition *entry = dictionary_at(dictionary, (uint32_t)place);
    *entry = (Definition){value, (uint32_t)size};
    memcpy(entry->string, string, size);
    put(dictionary, XXH3_64bits(string, size) >> 32 << 32 | place);
    return (uint32_t)place;
}
