/* A database on storage that hosts share, where LMDB's locks and shared maps fail or lie. Its data
 * file is never changed there. The writer holds the folder's lease, works on a copy on its own
 * host, and now and then publishes that: it replaces the data file with a whole new one. */
#ifndef SPROUTS_STORE_WORKING_COPY_H
#define SPROUTS_STORE_WORKING_COPY_H

#include "store/lmdb/db_dir.h"
#include "store/lmdb/environment.h"

typedef struct WorkingCopy WorkingCopy;

/* Copies the database in `folder`, or goes on with the copy of a writer that died on this host.
 * The writers of one process share it. Returns NULL on failure. */
WorkingCopy *working_copy_open(const char *folder, StorePoll poll, Error *error);

/* Publishes what is left. If that fails, the copy stays for the next writer on this host. Accepts
 * NULL. */
void working_copy_close(WorkingCopy *copy);

/* The database to write to. */
const char *working_copy_path(const WorkingCopy *copy);

/* Notes a commit, for a thread to publish. If that has failed, it tries again itself. */
bool working_copy_committed(WorkingCopy *copy, Error *error);

/* Publishes all commits now. */
bool working_copy_publish(WorkingCopy *copy, Error *error);

/* ---- For readers ---- */

/* Whether this host has the working copy of `folder`, which holds the latest commit, and where. */
bool working_copy_find(const char *folder, Path *path);

/* Opens the published database, for ACCESS_READ_UNLOCKED. A file that is replaced on another host
 * can no longer be read, so if `lasting`, it opens a private copy. */
Environment *working_copy_read_published(const char *folder, bool lasting, Error *error);

#endif
