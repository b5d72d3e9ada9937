/* A block of memory of fixed size, handed out front to back and taken back all at once. */
#ifndef SPROUTS_BASE_ARENA_H
#define SPROUTS_BASE_ARENA_H

#include <stddef.h>
#include <stdint.h>

#include "base/alloc.h"

typedef struct {
    uint8_t *bytes;
    size_t used, size;
} Arena;

static inline Arena arena_create(size_t size) {
    return (Arena){.bytes = alloc_map(size), .size = size};
}

static inline void arena_destroy(Arena *arena) {
    alloc_unmap(arena->bytes, arena->size);
}

/* Uninitialized memory, aligned to 8; NULL when the arena is full. */
static inline void *arena_take(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > arena->size - arena->used)
        return NULL;
    arena->used += size;
    return arena->bytes + arena->used - size;
}

#endif
