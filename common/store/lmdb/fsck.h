/* Walks over LMDB's data file that trust none of it. A reader's transaction must keep the latest
 * commit from being overwritten meanwhile. */
#ifndef SPROUTS_STORE_LMDB_FSCK_H
#define SPROUTS_STORE_LMDB_FSCK_H

#include "base/error.h"

/* Checks that every page is used exactly once, and so that no free page holds data. It reads the
 * branches and the free list, about a hundredth of the file; pages_may_change() covers the rest. */
bool fsck_check_allocation(int file, Error *error);

/* Checks every page and record. The error counts the damaged records. */
bool fsck_check(int file, Error *error);

/* Writes the pages that are in use to the empty file `out`, and checks them as they pass. */
bool fsck_copy(int file, int out, Error *error);

#endif
