/* The objects that a process must have only one of for each file, however often it opens a
 * database. LMDB's locks belong to the process: a second environment would reset the first one's
 * table of readers. */
#ifndef SPROUTS_STORE_LMDB_REGISTRY_H
#define SPROUTS_STORE_LMDB_REGISTRY_H

#include <sys/types.h>

#include "store/lmdb/fault_guard.h"

/* The first member of such an object, which keeps its file from being replaced by another with the
 * same number. */
typedef struct Registered {
    struct Registered *next;
    dev_t device;
    ino_t inode;
    pid_t process; /* a child of fork() must open its own */
    unsigned users;
} Registered;

/* Runs `work` under alloc_guard(), alone in the process. Only it may call the functions below. */
bool registry_run(Guarded *work, void *context, Error *error);

/* The object for a file, which gains a user. If there is none, it is `size` zeroed bytes with one
 * user. NULL, with errno, if the file cannot be found. */
void *registry_join(const char *path, size_t size);

/* Returns true if that was the last user, who then frees the object. */
bool registry_leave(Registered *object);

#endif
