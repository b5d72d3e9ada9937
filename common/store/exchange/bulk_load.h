/* Facts and claims from elsewhere, of any number and in any order, on their way into a database.
 * They are all checked, against each other and the database, before the first is written. */
#ifndef SPROUTS_STORE_EXCHANGE_BULK_LOAD_H
#define SPROUTS_STORE_EXCHANGE_BULK_LOAD_H

#include <limits.h>

#include "store/format/entry.h"
#include "store/store.h"

/* read + derived = added + known + dropped */
typedef struct {
    uint64_t read;           /* lines with a land, or facts and claims */
    uint64_t derived;        /* the winning starts that those lines imply */
    uint64_t added;          /* those that told the database something new */
    uint64_t claims;         /* how many of the added are claims */
    uint64_t known;          /* those that it knew, or that came twice */
    uint64_t dropped;        /* claims that a fact or an earlier claim contradicts */
    char snapshot[PATH_MAX]; /* the database as it was before, or empty if none was needed */
} ExchangeReport;

typedef struct BulkLoad BulkLoad;

/* Where an entry was found, for messages. */
typedef struct {
    const char *name; /* must outlive the load */
    uint64_t line;    /* 0 for none */
} Origin;

/* What becomes of a claim that is contradicted. Facts that contradict are always refused. */
typedef enum { FALSE_CLAIM_REFUSED, FALSE_CLAIM_DROPPED } FalseClaim;

/* Becomes the writer of the database at `path` if there is one. NULL on failure. */
BulkLoad *bulk_load_create(const char *path, FalseClaim false_claim, Error *error);
void bulk_load_destroy(BulkLoad *load);

bool bulk_load_add(BulkLoad *load, Section section, Key key, Fact fact, Origin origin,
                   Error *error);

/* Says that store_rekey() with that version would add nothing to the entries of a section. */
void bulk_load_set_simplification(BulkLoad *load, Section section, uint32_t version);

/* Adds the entries to the database, which it creates if need be, and fills in the report, with
 * every entry as read. A refusal changes nothing, and has STATUS_USAGE. Unless `occasion` is NULL,
 * a database that has facts and is about to change is first copied to PATH.before-`occasion`-N. */
bool bulk_load_finish(BulkLoad *load, const char *occasion, ExchangeReport *report, Error *error);

/* The database, once the load is finished. */
Store *bulk_load_store(BulkLoad *load);

#endif
