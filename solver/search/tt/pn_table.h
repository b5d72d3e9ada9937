/* The proof numbers of open couples that have been searched, by a hash of the couple. They only
 * order the search, so a collision or a lost entry costs time and nothing else. For the same
 * reason the searches of a host share them with no lock. */
#ifndef SPROUTS_SEARCH_TT_PN_TABLE_H
#define SPROUTS_SEARCH_TT_PN_TABLE_H

#include "search/types.h"

typedef struct {
    uint64_t name; /* the couple's hash, its low byte replaced by the cost so far; 0 if free */
    ProofNumbers proof;
} PnEntry;

/* Zeroed, it is empty. */
typedef struct {
    _Atomic size_t doublings;
    _Alignas(64) _Atomic size_t count;
} PnTableHead;

typedef struct {
    PnTableHead *head;
    PnEntry *entries;
    size_t capacity;
    bool shared;
} PnTable;

/* They lie in `shared`, which is `memory` bytes, zeroed at first and aligned to 64; or if that is
 * NULL, in memory of their own. */
PnTable pn_table_create(void *shared, size_t memory);
void pn_table_destroy(PnTable *numbers);

/* `hash` is that of the key's tt_key. NULL if there are none; valid until the next change. */
const ProofNumbers *pn_table_get(const PnTable *numbers, uint64_t hash, unsigned heap);
void pn_table_prefetch(const PnTable *numbers, uint64_t hash, unsigned heap);
void pn_table_set(PnTable *numbers, uint64_t hash, unsigned heap, ProofNumbers proof, uint8_t cost);
void pn_table_drop(PnTable *numbers, uint64_t hash, unsigned heap);

/* About how many expansions a couple had taken when its numbers were set; 0 if there are none. */
uint64_t pn_table_work(const PnTable *numbers, uint64_t hash, unsigned heap);

/* As search_save_frontier() and search_load_frontier(). */
size_t pn_table_save(const PnTable *numbers, uint8_t *bytes, size_t capacity);
void pn_table_load(PnTable *numbers, const uint8_t *bytes, size_t size);

#endif
