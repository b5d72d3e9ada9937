/* One transaction's view of the sections. It checks every record that it touches and the links
 * around every gap, so damage gives an error and never a wrong or missing entry. */
#ifndef SPROUTS_STORE_VIEW_H
#define SPROUTS_STORE_VIEW_H

#include "store/manifest.h"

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
} View;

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
bool view_succeeded(View *view, int code, Error *error);

bool view_load_manifest(View *view, Error *error);
bool view_save_manifest(View *view, Error *error);

/* Releases what the view holds, but not its transaction. */
void view_release(View *view);

bool view_find(View *view, Section section, Key key, Place *place, Error *error);

/* Sets the payload at the place just found. */
bool view_put(View *view, Place *place, Bytes payload, Error *error);

/* Whether the transaction has taken its share of memory and should be committed. */
bool view_is_full(const View *view);

typedef struct {
    EntryVisitor *visit;
    void *context;
    Key from;           /* where to begin; empty for the section's start */
    const bool *enough; /* if set, the scan ends once this is true */
} Scan;

/* Visits a section's entries in order. The visitor must not use the view. */
bool view_scan(View *view, Section section, Scan scan, Error *error);

/* Reads every record. The error counts the damaged ones. */
bool view_check(View *view, Error *error);

#endif
