/* The folder of --snapshots: numbered copies of a solve's database, on storage that outlasts the
 * node. The solve starts from the newest sound one, and only the last few are kept. `latest` is a
 * link to the newest, or a copy of it where the storage has no links. One job at a time has the
 * folder. */
#ifndef SPROUTS_CLI_IO_SNAPSHOT_ROTATION_H
#define SPROUTS_CLI_IO_SNAPSHOT_ROTATION_H

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "options/options.h"
#include "store/lmdb/lease.h"

/* Without --snapshots, it does nothing. */
typedef struct {
    const Options *options;
    Lease *lease;
    unsigned next;              /* the number of the next snapshot */
    _Atomic time_t newest_time; /* of the newest one's commit; 0 if there is none */
    uint64_t newest_revision;
    double due; /* of the next timed snapshot */
    /* The timed one under way: */
    pthread_t thread;
    bool running;
    atomic_bool ended;
    Error failure; /* unless its status is STATUS_OK */
} SnapshotRotation;

/* Takes the folder, and gives --db all that the newest sound snapshot has: a missing database is
 * restored, and one that did not come from that snapshot is merged with it. Says on standard error
 * what it does and passes over. Fails if there are snapshots and none is sound. The database must
 * not be open for writing. Needs rotation_close() even after a failure. */
bool rotation_open(SnapshotRotation *rotation, const Options *options, StorePoll poll,
                   Error *error);
void rotation_close(SnapshotRotation *rotation);

/* Begins a snapshot in the background when one is due. False once for each that has failed; the
 * next is tried when it is due. */
bool rotation_tend(SnapshotRotation *rotation, Error *error);

/* Makes a last snapshot, unless the newest has the same facts and the run has not `searched`. */
bool rotation_save(SnapshotRotation *rotation, bool searched, Error *error);

#endif
