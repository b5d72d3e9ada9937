/* Heap memory, to release with free(). An allocation that fails does not return: it ends the
 * thread's innermost alloc_guard(), or if there is none prints the cause and exits with status 3,
 * which leaves the database at its last commit. */
#ifndef SPROUTS_BASE_ALLOC_H
#define SPROUTS_BASE_ALLOC_H

#include <stddef.h>

#include "base/error.h"

/* Returns what `work` does, or fails with `error->out_of_memory` if memory runs out in it. `work`
 * is then left by a long jump: what only its locals held is leaked, and what it was changing is fit
 * only to be destroyed. So code that the library reaches runs each of its threads under a guard,
 * allocates under a lock or in a transaction only within a guard of its own, and leaves no freed
 * pointer in an object while it allocates. */
bool alloc_guard(bool (*work)(void *context, Error *error), void *context, Error *error);

/* `count` zeroed items. */
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));

/* realloc() for `count` items. */
void *alloc_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns `items` with room for at least `needed` of them, and updates `capacity`. */
void *alloc_reserve(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Zeroed pages that cost nothing until touched. Release with alloc_unmap(). */
void *alloc_map(size_t bytes) __attribute__((returns_nonnull));
/* Maps the start of a file for all who map it, or returns NULL. `bytes` is whole pages. */
void *alloc_map_shared(int descriptor, size_t bytes);

/* Says that an array in a map grows from `used` bytes to `wanted`, all of which will be touched.
 * It then gets huge pages, which shared memory does not get unasked. No byte changes. */
void alloc_extend(void *array, size_t used, size_t wanted);

void alloc_unmap(void *pages, size_t bytes);

#endif
