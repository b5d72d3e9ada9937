#include "catalog.h"

#include <stdlib.h>

#include "same.h"

struct CatalogSlot {
    Land land; /* with no corners in an empty slot */
    size_t number;
};

void *memory_or_exit(void *memory) {
    if (!memory) {
        (void)fputs("sprouts-check: out of memory\n", stderr);
        _Exit(3);
    }
    return memory;
}

void *memory_grow(void *items, size_t count, size_t size) {
    bool full = (count & (count - 1)) == 0;
    return full ? memory_or_exit(realloc(items, (count ? 2 * count : 1) * size)) : items;
}

/* The slot that has the land, or else the empty one where it belongs. */
static struct CatalogSlot *find_slot(const Catalog *catalog, const Land *land) {
    for (size_t at = land->hash;; at++) {
        struct CatalogSlot *slot = &catalog->slots[at & (catalog->slot_count - 1)];
        if (!slot->land.corners || same_land(land, &slot->land))
            return slot;
    }
}

size_t catalog_find(const Catalog *catalog, const Land *land) {
    const struct CatalogSlot *slot = catalog->count ? find_slot(catalog, land) : NULL;
    return slot && slot->land.corners ? slot->number : CATALOG_ABSENT;
}

static void grow(Catalog *catalog) {
    Catalog old = *catalog;
    catalog->slot_count = old.slot_count ? 2 * old.slot_count : 64;
    catalog->slots = memory_or_exit(calloc(catalog->slot_count, sizeof *catalog->slots));
    for (size_t at = 0; at < old.slot_count; at++) {
        if (old.slots[at].land.corners)
            *find_slot(catalog, &old.slots[at].land) = old.slots[at];
    }
    free(old.slots);
}

size_t catalog_add(Catalog *catalog, const Land *land) {
    if (4 * catalog->count >= 3 * catalog->slot_count)
        grow(catalog);
    struct CatalogSlot *slot = find_slot(catalog, land);
    if (!slot->land.corners)
        *slot = (struct CatalogSlot){*land, catalog->count++};
    return slot->number;
}

void catalog_free(Catalog *catalog) {
    free(catalog->slots);
}
