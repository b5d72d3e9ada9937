/* Sets whose items are numbered from 0 in the order in which they came, and memory. What the
 * checker reads it keeps until it exits. */
#ifndef SPROUTS_CHECK_INTERN_H
#define SPROUTS_CHECK_INTERN_H

#include "land.h"

/* A zeroed Intern is empty. Threads may find items at the same time. */
typedef struct {
    const void **items;
    size_t count, slot_count;
    struct InternSlot *slots;
} Intern;

typedef bool Matches(const void *item, const void *wanted);

/* The number of an item with that hash that matches, or UNKNOWN. */
int intern_find(const Intern *set, uint32_t hash, Matches *matches, const void *wanted);

/* Adds an item, which must stay where it is, and returns its number. */
int intern_add(Intern *set, uint32_t hash, const void *item);

/* For a set of Lands. */
int intern_find_land(const Intern *set, const Land *land);

/* For a set of the texts of lands, which take a fifth of the memory. */
int intern_find_text(const Intern *set, const Land *land);

/* For a set of lists of numbers, whose first is the count of the others. Interning adds a copy. */
int intern_find_list(const Intern *set, const int *list);
int intern_list(Intern *set, const int *list);

/* Sorts numbers in rising order. */
void sort_numbers(int *numbers, int count);

/* Returns `memory`; if that is NULL, says that memory ran out and exits with status 3. */
void *memory_or_exit(void *memory) __attribute__((returns_nonnull));

/* Returns an array that only ever grows here, with room for one more than its `count` items. */
void *memory_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of a land and its corners, which one free() releases. */
Land *memory_copy_land(const Land *land) __attribute__((returns_nonnull));

#endif
