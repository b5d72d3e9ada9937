/* Facts that wait for a later commit. A commit rewrites each page that it puts a fact in, and new
 * facts fall all over a large database. So they gather here, and leave in the order of their keys,
 * many to a page. A zeroed WriteBuffer is empty. */
#ifndef SPROUTS_STORE_WRITE_BUFFER_H
#define SPROUTS_STORE_WRITE_BUFFER_H

#include "store/format/batch.h"

typedef struct {
    Batch gathering;
    Batch leaving;                           /* sorted */
    size_t gone;                             /* how many of those have left */
    uint64_t gathering_since, leaving_since; /* by the caller's clock */
} WriteBuffer;

/* Moves facts to `queue` until at most `count` wait, in at most about twice `bytes`. */
void write_buffer_release(WriteBuffer *buffer, size_t count, size_t bytes, uint64_t now,
                          Batch *queue);

/* A time before which no fact that waits has come; `now` if none waits. */
uint64_t write_buffer_since(const WriteBuffer *buffer, uint64_t now);

void write_buffer_free(WriteBuffer *buffer);

#endif
