#include "intern.h"

#include <stdlib.h>
#include <string.h>

#include "isomorphism.h"
#include "text.h"

struct InternSlot {
    uint32_t hash;
    int place; /* the item's number plus one; 0 in an empty slot */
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

Land *memory_copy_land(const Land *land) {
    size_t bytes = (size_t)land->size * sizeof(Corner);
    Land *copy = memory_or_exit(malloc(sizeof *copy + bytes));
    *copy = (Land){memcpy(copy + 1, land->corners, bytes), land->size, land->hash};
    return copy;
}

int intern_find(const Intern *set, uint32_t hash, Matches *matches, const void *wanted) {
    for (size_t at = hash; set->count; at++) {
        struct InternSlot slot = set->slots[at & (set->slot_count - 1)];
        if (!slot.place || (slot.hash == hash && matches(set->items[slot.place - 1], wanted)))
            return slot.place - 1;
    }
    return UNKNOWN;
}

static void put(Intern *set, struct InternSlot slot) {
    size_t at = slot.hash;
    while (set->slots[at & (set->slot_count - 1)].place)
        at++;
    set->slots[at & (set->slot_count - 1)] = slot;
}

int intern_add(Intern *set, uint32_t hash, const void *item) {
    if (5 * set->count >= 4 * set->slot_count) {
        Intern old = *set;
        set->slot_count = old.slot_count ? 2 * old.slot_count : 64;
        bool fits = set->slot_count <= (size_t)1 << 31; /* or the numbers would outgrow an int */
        set->slots = memory_or_exit(fits ? calloc(set->slot_count, sizeof *set->slots) : NULL);
        for (size_t at = 0; at < old.slot_count; at++) {
            if (old.slots[at].place)
                put(set, old.slots[at]);
        }
        free(old.slots);
    }
    set->items = memory_grow(set->items, set->count, sizeof *set->items);
    set->items[set->count++] = item;
    put(set, (struct InternSlot){hash, (int)set->count});
    return (int)set->count - 1;
}

static bool is_land(const void *item, const void *land) {
    return same_land(land, item);
}

int intern_find_land(const Intern *set, const Land *land) {
    return intern_find(set, land->hash, is_land, land);
}

static bool is_text_of(const void *item, const void *land) {
    Sum sum;
    return !text_read_land(item, &sum) && same_land(land, sum.lands);
}

int intern_find_text(const Intern *set, const Land *land) {
    return intern_find(set, land->hash, is_text_of, land);
}

static size_t list_bytes(const int *list) {
    return (size_t)(list[0] + 1) * sizeof *list;
}

static uint32_t list_hash(const int *list) {
    uint64_t hash = 0;
    for (int i = 0; i <= list[0]; i++)
        hash = (hash + (hash >> 29) + (uint32_t)list[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(hash >> 32);
}

static bool is_list(const void *item, const void *list) {
    return *(const int *)item == *(const int *)list && memcmp(item, list, list_bytes(list)) == 0;
}

int intern_find_list(const Intern *set, const int *list) {
    return intern_find(set, list_hash(list), is_list, list);
}

int intern_list(Intern *set, const int *list) {
    int number = intern_find_list(set, list);
    if (number != UNKNOWN)
        return number;
    int *copy = memcpy(memory_or_exit(malloc(list_bytes(list))), list, list_bytes(list));
    return intern_add(set, list_hash(list), copy);
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

void sort_numbers(int *numbers, int count) {
    qsort(numbers, (size_t)count, sizeof *numbers, compare_numbers);
}
