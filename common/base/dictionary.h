/* A growing map from strings of bytes to numbers. A zeroed Dictionary is empty. */
#ifndef SPROUTS_BASE_DICTIONARY_H
#define SPROUTS_BASE_DICTIONARY_H

#include <stddef.h>
#include <stdint.h>

/* Entries lie one after another in `words`. A place there names an entry for good, but pointers
 * last only until the next addition. */
typedef struct {
    uint32_t value, size;
    uint32_t string[]; /* `size` bytes */
} Definition;

typedef struct {
    uint32_t *words;
    size_t used, capacity;
    uint64_t *slots; /* open addressing: 32 bits of hash, then a place; 0 if free */
    size_t count, mask;
} Dictionary;

/* Leaves it empty. */
void dictionary_free(Dictionary *dictionary);

/* The same, but it keeps its memory. */
void dictionary_clear(Dictionary *dictionary);

/* NULL if the string is absent. */
Definition *dictionary_find(const Dictionary *dictionary, const void *string, size_t size);

/* Adds a copy of a string that is absent, and returns its place, which is never 0. */
uint32_t dictionary_add(Dictionary *dictionary, const void *string, size_t size, uint32_t value);

static inline Definition *dictionary_at(const Dictionary *dictionary, uint32_t place) {
    return (Definition *)(dictionary->words + place);
}

static inline size_t dictionary_bytes(const Dictionary *dictionary) {
    return dictionary->used * sizeof(uint32_t) + dictionary->mask * sizeof(uint64_t);
}

#endif
