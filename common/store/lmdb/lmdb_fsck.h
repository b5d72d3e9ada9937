/* LMDB's data file read directly, trusting none of it: to find the damage that LMDB would follow
 * blindly, and to salvage records where no path leads to them any more. The layout is version 1 of
 * LMDB's data format on 64-bit machines, as described in its mdb.c. */
#ifndef SPROUTS_STORE_LMDB_LMDB_FSCK_H
#define SPROUTS_STORE_LMDB_LMDB_FSCK_H

#include "store/format/record_codec.h"

typedef struct {
    uint32_t page_size; /* in the free list's root only */
    uint16_t flags, depth;
    uint64_t branches, leaves, overflows, records, page;
} PagesRoot;

/* The file begins with two of these, which commits overwrite in turn. */
typedef struct {
    uint64_t page, page_flags;
    uint32_t magic, version;
    uint64_t address, map_size;
    PagesRoot free_list, names;
    uint64_t last_page, commit;
} PagesHeader;

/* Checks both headers and gives the newer one. */
bool lmdb_fsck_header(int file, PagesHeader *header, Error *error);

/* Checks that every page is well formed, in order, and used exactly once. A reader's transaction
 * must keep the header's commit from being overwritten. */
bool lmdb_fsck_check(int file, const PagesHeader *header, Error *error);

/* Visits every sound record anywhere in the file, those of earlier commits included. */
bool lmdb_fsck_salvage(int file, EntryVisitor *visit, void *context, Error *error);

/* Whether the size that LMDB gives for a value could be right: a wrong one leads out of the map. */
bool lmdb_fsck_value_fits(Sealed record, size_t page_size);

/* Where the map begins, given a pointer to a record's key in a page of it. */
uint8_t *lmdb_fsck_map_start(void *key, size_t page_size);

#endif
