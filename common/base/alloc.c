#include "base/alloc.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Linux has them from 5.14 and 6.1, and older ones refuse them. Debian 12's headers lack one. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum { HUGE_PAGE = 2 << 20 };

typedef struct {
    jmp_buf escape;
    Error *error;
} AllocGuard;

/* Allocations take no context through which it could be passed. */
static _Thread_local AllocGuard *innermost;

bool alloc_guard(bool (*work)(void *context, Error *error), void *context, Error *error) {
    AllocGuard guard;
    AllocGuard *outer = innermost;
    guard.error = error;
    if (setjmp(guard.escape)) {
        innermost = outer;
        return false;
    }
    innermost = &guard;
    bool done = work(context, error);
    innermost = outer;
    return done;
}

static _Noreturn void run_out(size_t count, size_t size) {
    Error error;
    error_set(&error, STATUS_FAILURE,
              "out of memory (asked for %.1f MiB); raise the limit or give a smaller --memory",
              (double)count * (double)size / (1 << 20));
    error.out_of_memory = true;
    if (innermost) {
        *innermost->error = error;
        longjmp(innermost->escape, 1);
    }
    (void)fprintf(stderr, "sprouts: %s\n", error.message);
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
    size_t count = needed > *capacity * 2 ? needed : *capacity * 2;
    items = alloc_resize(items, count, size);
    *capacity = count;
    return items;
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

void *alloc_map_shared(int descriptor, size_t bytes) {
    /* A file gets huge pages only where its offsets and their addresses are aligned alike. */
    char *room = mmap(NULL, bytes + HUGE_PAGE, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)room % HUGE_PAGE;
    char *pages =
        mmap(room + before, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0);
    if (pages == MAP_FAILED) {
        (void)munmap(room, bytes + HUGE_PAGE);
        return NULL;
    }
    (void)munmap(room, before);
    (void)munmap(pages + bytes, HUGE_PAGE - before);
    return pages;
}

void alloc_extend(void *array, size_t used, size_t wanted) {
    size_t start = -(uintptr_t)array % HUGE_PAGE;
    if (used > start)
        start += (used - start) / HUGE_PAGE * HUGE_PAGE;
    for (; start + HUGE_PAGE <= wanted; start += HUGE_PAGE) {
        char *page = (char *)array + start;
        /* Linux leaves a stretch alone if nothing in it was ever touched. */
        (void)madvise(page, 1, MADV_POPULATE_WRITE);
        (void)madvise(page, HUGE_PAGE, MADV_COLLAPSE);
    }
}

void alloc_unmap(void *pages, size_t bytes) {
    if (pages)
        (void)munmap(pages, bytes);
}
