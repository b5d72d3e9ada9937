#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/error.h"

static _Noreturn void run_out(size_t count, size_t size) {
    (void)fprintf(stderr,
                  "sprouts: out of memory (asked for %.1f MiB); "
                  "raise the limit or give a smaller --memory\n",
                  (double)count * (double)size / (1 << 20));
    (void)fflush(NULL);
    _Exit(STATUS_FAILURE);
}

void *alloc_zeroed(size_t count, size_t size) {
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        run_out(count, size);
    return items;
}

void *alloc_resize(void *items, size_t count, size_t size) {
    items = reallocarray(items, count ? count : 1, size ? size : 1);
    if (!items)
        run_out(count, size);
    return items;
}

void *alloc_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > *capacity * 2 ? needed : *capacity * 2;
    return alloc_resize(items, *capacity, size);
}

void *alloc_map(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        run_out(1, bytes);
    /* Tables are probed at random, so huge pages save most TLB misses. Only advice. */
    (void)madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void alloc_unmap(void *pages, size_t bytes) {
    if (pages)
        (void)munmap(pages, bytes);
}
