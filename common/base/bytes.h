/* Bytes, a view of memory that something else owns, and Buffer, bytes that grow. A zeroed Buffer is
 * empty; its owner frees `bytes`. */
#ifndef SPROUTS_BASE_BYTES_H
#define SPROUTS_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

#include "base/alloc.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Buffer;

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    if (!buffer->bytes || buffer->size + size > buffer->capacity)
        buffer->bytes = alloc_reserve(buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    if (size)
        memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

static inline void buffer_set(Buffer *buffer, const void *bytes, size_t size) {
    buffer->size = 0;
    buffer_add(buffer, bytes, size);
}

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->bytes, buffer->size};
}

#endif
