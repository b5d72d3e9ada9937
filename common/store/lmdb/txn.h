/* One transaction's view of the sections. It checks every record that it touches and the links
 * around every gap, so damage gives an error and never a wrong or missing entry. */
#ifndef SPROUTS_STORE_LMDB_TXN_H
#define SPROUTS_STORE_LMDB_TXN_H

#include "store/format/manifest.h"

struct MDB_txn;
struct MDB_cursor;

typedef struct {
    struct MDB_txn *transaction;
    const unsigned *handles; /* of each section */
    size_t page_size;
    struct MDB_cursor *cursors[SECTION_COUNT];
    Manifest manifest;
    void *manifest_key; /* in the map, if the view only reads */
    int code;           /* LMDB's, if it has failed */
    size_t pages;       /* about how many it has written to */
    uintptr_t last_page;
    Buffer value;
} Txn;

/* Where a key is, or belongs. It is valid until the view's next call. */
typedef struct {
    bool found;
    Entry entry; /* the payload is empty unless found */
    Key stored;
    Link link;   /* what a record here holds */
    Sealed next; /* unless found; with an empty key at the section's end */
    uint8_t room[SEAL_KEY_MAX];
} Place;

/* Describes one of LMDB's codes, which the view remembers. Returns true for success. */
bool txn_succeeded(Txn *txn, int code, Error *error);

bool txn_load_manifest(Txn *txn, Error *error);
bool txn_save_manifest(Txn *txn, Error *error);

/* Releases what the view holds, but not its transaction. */
void txn_release(Txn *txn);

bool txn_find(Txn *txn, Section section, Key key, Place *place, Error *error);

/* Sets the payload at the place just found. */
bool txn_put(Txn *txn, Place *place, Bytes payload, Error *error);

/* Whether the transaction has taken its share of memory and should be committed. */
bool txn_is_full(const Txn *txn);

typedef struct {
    EntryVisitor *visit;
    void *context;
    Key from;           /* where to begin; empty for the section's start */
    const bool *enough; /* if set, the scan ends once this is true */
} Scan;

/* Visits a section's entries in order. The visitor must not use the view. */
bool txn_scan(Txn *txn, Section section, Scan scan, Error *error);

/* Reads every record. The error counts the damaged ones. */
bool txn_check(Txn *txn, Error *error);

#endif
