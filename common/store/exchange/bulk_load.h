/* Entries from elsewhere, of any number and in any order, on their way into a database. They are
 * all checked, against each other and the database, before the first is written. */
#ifndef SPROUTS_STORE_EXCHANGE_BULK_LOAD_H
#define SPROUTS_STORE_EXCHANGE_BULK_LOAD_H

#include "store/exchange/exchange.h"
#include "store/internal.h"

typedef struct BulkLoad BulkLoad;

/* Where an entry was found, for messages. */
typedef struct {
    const char *name; /* must outlive the intake */
    uint64_t line;    /* 0 for none */
} Origin;

/* Becomes the writer of the database at `path` if there is one. NULL on failure. */
BulkLoad *bulk_load_create(const char *path, Error *error);
void bulk_load_destroy(BulkLoad *load);

/* Takes a fact. */
bool bulk_load_add(BulkLoad *load, const Entry *entry, Origin origin, Error *error);

/* Adds the entries to the database, which it creates if need be, and fills in the report but for
 * `read`. A contradiction changes nothing, and has STATUS_USAGE. A database that has
 * results of its own and is about to change is first copied to PATH.before-`occasion`-N. */
bool bulk_load_finish(BulkLoad *load, Provenance provenance, const char *occasion,
                      ExchangeReport *report, Error *error);

#endif
