/* The transposition table of facts: a cache of bounded size with no pointers in it, so that the
 * processes of a host, or threads, can use one at the same time. It starts small and spreads over
 * its memory as it fills; once full, it forgets the cheapest facts. */
#ifndef SPROUTS_SEARCH_TT_TT_H
#define SPROUTS_SEARCH_TT_TT_H

#include <stddef.h>

#include "game/position/fact.h"
#include "search/tt/tt_key.h"

enum { TT_BYTES_MIN = 1 << 20 };

typedef struct Tt Tt;

/* Lays an empty table over `bytes` of zeroed memory, aligned to 64, which the caller owns. Other
 * processes that map the same memory then call tt_attach(). */
Tt *tt_format(void *memory, size_t bytes);
Tt *tt_attach(void *memory);

/* How many facts it can hold. */
size_t tt_capacity(const Tt *table);

void tt_prefetch(const Tt *table, uint64_t hash);
Fact tt_get(const Tt *table, const TtKey *tt_key, uint64_t hash);

/* Merges `fact` with what the table holds, and leaves the result in both. On a contradiction the
 * table keeps its own, and `fact` becomes that. */
FactMerge tt_merge(Tt *table, const TtKey *tt_key, uint64_t hash, Fact *fact);

/* Sets an entry that is a guess and no fact, under a marked key. */
void tt_replace(Tt *table, const TtKey *tt_key, uint64_t hash, Fact fact);

/* Claims lie in the table under marked keys. A look-up is free while there has been none. */
void tt_set_claim(Tt *table, const TtKey *tt_key, Fact claim);
Fact tt_claim(const Tt *table, const TtKey *tt_key);

#endif
