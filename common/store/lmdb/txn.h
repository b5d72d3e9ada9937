/* One transaction's view of the sections. It checks every record that it touches and the links
 * around every gap, so damage gives an error and never a wrong or missing entry. */
#ifndef SPROUTS_STORE_LMDB_TXN_H
#define SPROUTS_STORE_LMDB_TXN_H

#include "store/format/manifest.h"

struct MDB_txn;
struct MDB_cursor;

typedef struct {
    struct MDB_txn *transaction;
    const unsigned *handles; /* of each table */
    size_t page_size;
    bool writes;
    Bytes map; /* its start is known once the manifest is loaded */
    const uint8_t *checked_leaf;
    struct MDB_cursor *cursors[TABLE_COUNT];
    Manifest manifest;
    int code;     /* LMDB's, if it has failed */
    size_t pages; /* about how many it has written to */
    uintptr_t last_page;
    Buffer value;
} Txn;

/* Where a key is, or belongs. It is valid until the next call on its section, or the next write. */
typedef struct {
    bool found;
    Entry entry; /* the payload is empty unless found */
    Key stored;
    Link link;         /* what a record here holds */
    StoredRecord next; /* unless found; with an empty key at the section's end */
    uint8_t room[RECORD_KEY_MAX];
} Place;

/* Describes one of LMDB's codes. Returns true for success. */
bool lmdb_succeeded(int code, Error *error);

/* The same, and the transaction remembers the code. */
bool txn_succeeded(Txn *txn, int code, Error *error);

bool txn_load_manifest(Txn *txn, Error *error);
bool txn_save_manifest(Txn *txn, Error *error);

/* Releases what `txn` holds, but not LMDB's transaction. */
void txn_release(Txn *txn);

bool txn_find(Txn *txn, Section section, Key key, Place *place, Error *error);

/* Sets the payload at the place just found. */
bool txn_put(Txn *txn, Place *place, Bytes payload, Error *error);

/* A find and a put. */
bool txn_set(Txn *txn, Section section, Key key, Bytes payload, Error *error);

/* Removes a key that is there. Only for the cost index: see fsck.c. */
bool txn_delete(Txn *txn, Section section, Key key, Error *error);

/* Whether the transaction has taken its share of memory and should be committed. */
bool txn_is_full(const Txn *txn);

typedef struct {
    EntryVisitor *visit;
    void *context;
    Key from;           /* where to begin; empty for the section's start */
    const bool *enough; /* if set, the scan ends once this is true */
} Scan;

/* Visits a section's entries in order. The visitor may read other sections. */
bool txn_scan(Txn *txn, Section section, Scan scan, Error *error);

#endif
