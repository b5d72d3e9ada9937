#include "store/write_buffer.h"

void write_buffer_release(WriteBuffer *backlog, size_t count, size_t bytes, uint64_t now,
                          Batch *queue) {
    Batch *gathering = &backlog->gathering;
    Batch *leaving = &backlog->leaving;
    if (gathering->count) {
        size_t fitting = bytes / (batch_bytes(gathering) / gathering->count);
        count = count < fitting ? count : fitting;
    }
    while (gathering->count + leaving->count - backlog->gone > count) {
        if (backlog->gone == leaving->count) {
            batch_free(leaving);
            *backlog = (WriteBuffer){.leaving = *gathering,
                                     .leaving_since = backlog->gathering_since,
                                     .gathering_since = now};
            batch_sort(leaving);
        }
        Entry fact = batch_entry(leaving, backlog->gone++);
        batch_add(queue, &fact);
    }
}

uint64_t write_buffer_since(const WriteBuffer *backlog, uint64_t now) {
    if (backlog->gone < backlog->leaving.count)
        return backlog->leaving_since;
    return backlog->gathering.count ? backlog->gathering_since : now;
}

void write_buffer_free(WriteBuffer *backlog) {
    batch_free(&backlog->gathering);
    batch_free(&backlog->leaving);
}
