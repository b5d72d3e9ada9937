/* A database's directory: its files, the writer's lock, and making one appear all at once. */
#ifndef SPROUTS_STORE_LMDB_DB_DIR_H
#define SPROUTS_STORE_LMDB_DB_DIR_H

#include <limits.h>

#include "store/types.h"

#define DB_DIR_DATA "data.mdb"
#define DB_DIR_READERS "lock.mdb"
#define DB_DIR_OWNER "owner"
#define DB_DIR_LEASE "writer.lease"

typedef struct {
    char text[PATH_MAX];
} Path;

/* Too long a path comes back as one that the system refuses as too long. */
Path db_dir_file(const char *folder, const char *name);

/* Fails with STATUS_FAILURE and "cannot <action>: <cause>" for the error number `code`. */
bool db_dir_failure(Error *error, const char *action, int code);

/* Reports that the data file is `state`: "missing" or "empty". Returns false. */
bool db_dir_data_lost(const char *state, Error *error);

/* Reports that another writer has the folder. Returns false. */
bool db_dir_in_use(unsigned pid, const char *host, Error *error);

/* One pause in a wait for another writer. False if the poll ends the wait. */
bool db_dir_pause(StorePoll poll, double seconds, Error *error);

/* Whether the folder holds a database, sound or not. */
bool db_dir_exists(const char *folder);

/* Whether `path` still names the open `file`. */
bool db_dir_is_file(int file, const char *path);

/* Makes a file or a directory durable. */
bool db_dir_sync(const char *path, Error *error);

/* Takes the writer's lock, which dies with the process or its descriptor, and returns that
 * descriptor, or -1. Waits a few seconds for a holder to go, then names it. */
int db_dir_own(const char *folder, StorePoll poll, Error *error);

/* Keeps writers out for a reader that cannot tell them what it reads. Fails if one is at work.
 * `*lock` is a descriptor to close, or -1 where no writer could take a lock either. */
bool db_dir_exclude_writers(const char *folder, int *lock, Error *error);

/* The process id of the writer now at work, or 0. */
unsigned db_dir_writer(const char *folder);

/* Gives LMDB's table of readers its disk blocks: a full disk would fault in its map. */
bool db_dir_prepare_readers(const char *folder, Error *error);

/* Whether locks and shared maps cannot be relied on in the folder: it is on a network file system,
 * locks fail there, or a writer that found it so holds its lease. */
bool db_dir_is_shared(const char *folder);

/* Removes a database's files, and the directory if that empties it. */
void db_dir_remove(const char *folder);

/* Writes the data file of a new database into the directory `draft`. */
typedef bool DbDirFiller(void *context, const char *draft, Error *error);

/* Makes a database at `folder` that is whole or absent, whenever the process dies. Fails with
 * STATUS_USAGE if one is there already. */
bool db_dir_create(const char *folder, DbDirFiller *fill, void *context, Error *error);

#endif
