/* The folder of --snapshots: numbered copies of a solve's database, on storage that outlasts the
 * node. The solve starts from the newest sound one, and only the last few are kept. The link
 * `latest` names the newest. */
#ifndef SPROUTS_CLI_IO_SNAPSHOT_ROTATION_H
#define SPROUTS_CLI_IO_SNAPSHOT_ROTATION_H

#include <time.h>

#include "options/options.h"
#include "store/store.h"

/* Without --snapshots, it does nothing. */
typedef struct {
    const Options *options;
    unsigned next;         /* the number of the next snapshot */
    time_t newest_time;    /* of the newest one's commit; 0 if there is none */
    uint64_t newest_facts; /* how many it holds */
    double began;          /* when the last one, or else the run, began */
    bool running;
} SnapshotRotation;

/* Opens --db for writing, with all that the newest sound snapshot has: a missing database is
 * restored, and one that did not come from that snapshot is merged with it. Says on standard error
 * what it passes over. Fails, with NULL, if there are snapshots and none is sound. */
Store *rotation_open_store(SnapshotRotation *rotation, const Options *options, Error *error);

/* Begins a snapshot in the background when one is due, and ends one that is ready. `store` is NULL
 * while it is in use. After a failure, the next is tried when it is due. */
bool rotation_tend(SnapshotRotation *rotation, Store *store, Error *error);

/* Makes a last snapshot, unless the run has no `news` and the newest has as many facts. */
bool rotation_save(SnapshotRotation *rotation, Store *store, bool news, Error *error);

#endif
