/* A set of lands, numbered from 0 in the order in which they came, and the memory to hold them. */
#ifndef SPROUTS_CHECK_CATALOG_H
#define SPROUTS_CHECK_CATALOG_H

#include "land.h"

#define CATALOG_ABSENT SIZE_MAX

/* A zeroed Catalog is empty. */
typedef struct {
    size_t count, slot_count;
    struct CatalogSlot *slots;
} Catalog;

/* A land's number, or CATALOG_ABSENT. Threads may call this at the same time. */
size_t catalog_find(const Catalog *catalog, const Land *land);

/* A land's number, which is new if the land is; its corners must then outlive the catalog. */
size_t catalog_add(Catalog *catalog, const Land *land);

void catalog_free(Catalog *catalog);

/* Returns `memory`; if that is NULL, says that memory ran out and exits with status 3. */
void *memory_or_exit(void *memory) __attribute__((returns_nonnull));

/* Returns an array that only ever grows here, with room for one more than its `count` items. */
void *memory_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
