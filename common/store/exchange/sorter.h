/* Sorts any number of entries in bounded memory, through a temporary file with no name. */
#ifndef SPROUTS_STORE_EXCHANGE_SORTER_H
#define SPROUTS_STORE_EXCHANGE_SORTER_H

#include "store/format/entry.h"

typedef struct Sorter Sorter;

/* Sorts `run_bytes` at a time in memory. The file is made in `folder`. NULL on failure. */
Sorter *sorter_create(const char *folder, size_t run_bytes, Error *error);
void sorter_destroy(Sorter *sorter);

bool sorter_add(Sorter *sorter, const Entry *entry, Error *error);

/* Visits all entries in order, equal ones as they came. It may be called again. */
bool sorter_each(Sorter *sorter, EntryVisitor *visit, void *context, Error *error);

#endif
