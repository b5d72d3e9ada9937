/* The table of facts: a cache of bounded size with no pointers in it, so that the processes of a
 * host, or threads, can use one at the same time. It starts small and spreads over its memory as it
 * fills; once full, it forgets the cheapest facts. */
#ifndef SPROUTS_SEARCH_TT_TT_H
#define SPROUTS_SEARCH_TT_TT_H

#include <stddef.h>

enum { TT_BYTES_MIN = 1 << 20 };

typedef struct Tt Tt;

/* Lays an empty table over `bytes` of zeroed memory, aligned to 64, which the caller owns. Other
 * processes that map the same memory then call tt_attach(). */
Tt *tt_format(void *memory, size_t bytes);
Tt *tt_attach(void *memory);

/* How many facts it holds now, nearly; and how many it can hold. */
size_t tt_count(const Tt *table);
size_t tt_capacity(const Tt *table);

#endif
