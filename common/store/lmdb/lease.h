/* The right to write to a folder that several hosts share. It needs neither locks nor links: the
 * lease is a directory, and its holder keeps rewriting a file in it. One that has been silent for
 * half a minute, or whose process is seen to be gone, is taken over. */
#ifndef SPROUTS_STORE_LMDB_LEASE_H
#define SPROUTS_STORE_LMDB_LEASE_H

#include "store/lmdb/db_dir.h"

typedef struct Lease Lease;

/* Waits a few seconds for a holder to go, and then names it. Returns NULL on failure. */
Lease *lease_take(const char *folder, StorePoll poll, Error *error);

/* Both accept NULL. An abandoned lease stays, with its note, as if its holder had died. */
void lease_release(Lease *lease);
void lease_abandon(Lease *lease);

/* False if it has been taken over. */
bool lease_is_held(const Lease *lease);

/* A path for a file that is to be renamed out of the lease. If lease_is_held() is true after the
 * file is made, that rename cannot succeed once the lease is lost. */
Path lease_draft(const Lease *lease);

/* A path on the holder's host, for others there to find. At first it is that of the lease's last
 * holder, if that died on this host, and else empty. */
const char *lease_note(const Lease *lease);
bool lease_set_note(Lease *lease, const char *note, Error *error);

typedef struct {
    unsigned pid; /* 0 unless the holder seems alive */
    Path note;    /* empty unless it is, or was, on this host */
} LeaseHolder;

LeaseHolder lease_holder(const char *folder);

#endif
