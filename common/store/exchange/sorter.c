#include "store/exchange/sorter.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/format/batch.h"
#include "store/lmdb/db_dir.h"

enum { READ_BYTES = 1 << 16 };

/* A sorted stretch of the file, and how far a merge has read it. */
typedef struct {
    off_t start, end, next;
    Buffer window;
    size_t used;
    Entry entry;
} Run;

struct Sorter {
    Path folder;
    FILE *file;
    size_t run_bytes;
    Batch batch;
    Run *runs;
    size_t count, capacity;
};

static bool file_failure(const char *folder, Error *error) {
    return error_set(error, STATUS_FAILURE,
                     "cannot use a temporary file in %s: %s; TMPDIR names another place", folder,
                     strerror(errno));
}

Sorter *sorter_create(const char *folder, size_t run_bytes, Error *error) {
    Path path = db_dir_file(folder, ".sprouts-sort-XXXXXX");
    int descriptor = mkstemp(path.text);
    FILE *file = descriptor >= 0 && unlink(path.text) == 0 ? fdopen(descriptor, "w") : NULL;
    if (!file) {
        file_failure(folder, error);
        return NULL;
    }
    Sorter *sorter = alloc_zeroed(1, sizeof *sorter);
    (void)snprintf(sorter->folder.text, sizeof sorter->folder.text, "%s", folder);
    sorter->file = file;
    sorter->run_bytes = run_bytes;
    return sorter;
}

void sorter_destroy(Sorter *sorter) {
    if (!sorter)
        return;
    (void)fclose(sorter->file);
    batch_free(&sorter->batch);
    for (size_t i = 0; i < sorter->count; i++)
        free(sorter->runs[i].window.bytes);
    free(sorter->runs);
    free(sorter);
}

static bool write_run(Sorter *sorter, Error *error) {
    off_t start = sorter->count ? sorter->runs[sorter->count - 1].end : 0;
    sorter->runs =
        alloc_reserve(sorter->runs, &sorter->capacity, sorter->count + 1, sizeof *sorter->runs);
    sorter->runs[sorter->count++] =
        (Run){.start = start, .end = start + (off_t)sorter->batch.entries.size};
    batch_sort(&sorter->batch);
    for (size_t i = 0; i < sorter->batch.count; i++) {
        Bytes flat = batch_flat(&sorter->batch, i);
        if (fwrite_unlocked(flat.bytes, 1, flat.size, sorter->file) != flat.size)
            return file_failure(sorter->folder.text, error);
    }
    batch_free(&sorter->batch);
    return fflush(sorter->file) == 0 || file_failure(sorter->folder.text, error);
}

bool sorter_add(Sorter *sorter, const Entry *entry, Error *error) {
    batch_add(&sorter->batch, entry);
    return batch_bytes(&sorter->batch) < sorter->run_bytes || write_run(sorter, error);
}

static bool is_spent(const Run *run) {
    return run->next == run->end && run->used == run->window.size;
}

/* Reads the next entry of a run that is not spent. */
static bool advance(const Sorter *sorter, Run *run, Error *error) {
    Buffer *window = &run->window;
    for (;;) {
        Bytes rest = {window->bytes + run->used, window->size - run->used};
        size_t needed = batch_unflatten(rest, &run->entry);
        if (needed <= rest.size) {
            run->used += needed;
            return true;
        }
        memmove(window->bytes, rest.bytes, rest.size);
        window->bytes = alloc_reserve(window->bytes, &window->capacity, needed, 1);
        size_t room = window->capacity - rest.size;
        size_t left = (size_t)(run->end - run->next);
        errno = EIO; /* for a file that ends early */
        ssize_t size = pread(fileno(sorter->file), window->bytes + rest.size,
                             room < left ? room : left, run->next);
        if (size <= 0)
            return file_failure(sorter->folder.text, error);
        run->next += size;
        run->used = 0;
        window->size = rest.size + (size_t)size;
    }
}

static bool comes_before(const Run *a, const Run *b) {
    int order = entry_compare(&a->entry, &b->entry);
    return order ? order < 0 : a < b;
}

static void sift_down(Run **heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], heap[at]))
            return;
        Run *swapped = heap[at];
        heap[at] = heap[child];
        heap[child] = swapped;
    }
}

bool sorter_each(Sorter *sorter, EntryVisitor *visit, void *context, Error *error) {
    bool going = !sorter->batch.count || write_run(sorter, error);
    size_t count = sorter->count;
    Run **heap = alloc_zeroed(count + 1, sizeof(Run *));
    for (size_t i = 0; going && i < count; i++) {
        Run *run = heap[i] = &sorter->runs[i];
        run->window.bytes = alloc_reserve(run->window.bytes, &run->window.capacity, READ_BYTES, 1);
        run->window.size = run->used = 0;
        run->next = run->start;
        going = advance(sorter, run, error);
    }
    for (size_t i = count / 2; going && i-- > 0;)
        sift_down(heap, count, i);
    while (going && count) {
        going = visit(context, &heap[0]->entry, error);
        if (is_spent(heap[0]))
            heap[0] = heap[--count];
        else
            going = going && advance(sorter, heap[0], error);
        if (going)
            sift_down(heap, count, 0);
    }
    free(heap);
    return going;
}
