/* LMDB's environment: the map of the data file, and guarded transactions on it. All who open one
 * database in a process share an Environment, from any thread. */
#ifndef SPROUTS_STORE_LMDB_ENVIRONMENT_H
#define SPROUTS_STORE_LMDB_ENVIRONMENT_H

#include "store/lmdb/txn.h"

typedef struct Environment Environment;

typedef enum {
    ACCESS_READ,
    ACCESS_READ_UNLOCKED, /* a file that is only ever replaced whole needs no table of readers */
    ACCESS_WRITE,         /* takes the folder's lock, or shares this process's */
} Access;

typedef bool TxnWork(Txn *txn, void *context, Error *error);

/* A DbDirFiller that writes an empty database. */
bool environment_create(void *unused, const char *folder, Error *error);

/* Returns NULL on failure. Closing takes the same access, and accepts NULL. */
Environment *environment_open(const char *folder, Access access, Error *error);
Environment *environment_open_to_write(const char *folder, StorePoll poll, Error *error);
void environment_close(Environment *environment, Access access);

/* How many of its users write. */
unsigned environment_writers(const Environment *environment);

/* Whether the data file that is open is still the one in `folder`. */
bool environment_is_in(const Environment *environment, const char *folder);

/* Runs `work` on the latest commit. */
bool environment_read(Environment *environment, TxnWork *work, void *context, Error *error);

/* The same for work that reads much of the file, which the system then reads ahead. */
bool environment_sweep(Environment *environment, TxnWork *work, void *context, Error *error);

/* Runs `work` and commits it with the manifest. If the map must grow, it runs `work` afresh. */
bool environment_write(Environment *environment, TxnWork *work, void *context, Error *error);

/* Reads every page and record. */
bool environment_check(Environment *environment, Error *error);

/* A DbDirFiller that writes a compact and checked copy of the environment given as `context`. */
bool environment_copy(void *context, const char *folder, Error *error);

/* The same into an open, empty file. */
bool environment_copy_to(Environment *environment, int file, Error *error);

/* The size of the data file. */
uint64_t environment_bytes(const Environment *environment);

#endif
