/* LMDB's environment: the map of the data file, and guarded transactions on it. */
#ifndef SPROUTS_STORE_LMDB_ENVIRONMENT_H
#define SPROUTS_STORE_LMDB_ENVIRONMENT_H

#include "store/lmdb/txn.h"

typedef struct Environment Environment;

typedef bool TxnWork(Txn *txn, void *context, Error *error);

/* A DbDirFiller that writes an empty database. */
bool environment_create(void *unused, const char *folder, Error *error);

/* A writer must hold the folder's lock. Returns NULL on failure. */
Environment *environment_open(const char *folder, StoreMode mode, Error *error);
void environment_close(Environment *environment);

/* Runs `work` on the latest commit. */
bool environment_read(Environment *environment, TxnWork *work, void *context, Error *error);

/* The same for work that reads much of the file, which the system then reads ahead. */
bool environment_sweep(Environment *environment, TxnWork *work, void *context, Error *error);

/* Runs `work` and commits it with the manifest. If the map must grow, it runs `work` afresh. */
bool environment_write(Environment *environment, TxnWork *work, void *context, Error *error);

/* Reads every page and record. */
bool environment_check(Environment *environment, Error *error);

/* A DbDirFiller that checks the environment given as `context`, and writes a compact copy of it.
 * It may run on a thread beside a writer, whose map cannot grow until it is done. */
bool environment_copy(void *context, const char *folder, Error *error);

/* Grows the map well ahead of need, if there is room, so that no commit waits for a copy. */
void environment_make_room(Environment *environment);

/* The size of the data file. */
uint64_t environment_bytes(const Environment *environment);

#endif
