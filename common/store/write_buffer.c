#include "store/write_buffer.h"

void write_buffer_release(WriteBuffer *buffer, size_t count, size_t bytes, uint64_t now,
                          Batch *queue) {
    Batch *gathering = &buffer->gathering;
    Batch *leaving = &buffer->leaving;
    if (gathering->count) {
        size_t fitting = bytes / (batch_bytes(gathering) / gathering->count);
        count = count < fitting ? count : fitting;
    }
    while (gathering->count + leaving->count - buffer->gone > count) {
        if (buffer->gone == leaving->count) {
            batch_free(leaving);
            *buffer = (WriteBuffer){.leaving = *gathering,
                                    .leaving_since = buffer->gathering_since,
                                    .gathering_since = now};
            batch_sort(leaving);
        }
        Entry fact = batch_entry(leaving, buffer->gone++);
        batch_add(queue, &fact);
    }
}

uint64_t write_buffer_since(const WriteBuffer *buffer, uint64_t now) {
    if (buffer->gone < buffer->leaving.count)
        return buffer->leaving_since;
    return buffer->gathering.count ? buffer->gathering_since : now;
}

void write_buffer_free(WriteBuffer *buffer) {
    batch_free(&buffer->gathering);
    batch_free(&buffer->leaving);
}
