/* An engine as the options of a command ask for it: with the database, its snapshots and the book,
 * the launcher's other ranks as workers, progress on standard error, and a stop at a signal or at
 * the time limit. Under a launcher, a process opens at most one. */
#ifndef SPROUTS_CLI_IO_SESSION_H
#define SPROUTS_CLI_IO_SESSION_H

#include "cli/io/progress.h"
#include "cli/io/snapshot_rotation.h"

typedef struct {
    /* The caller sets these, and zeroes the rest. */
    const Options *options;
    Rules rules;
    const char *subject; /* names the work in `status` */
    /* Whether to write to the database, and show progress. If not, it is only read, and `store` is
     * NULL if there is none. */
    bool record;
    bool parallel;               /* as in the Command: the other ranks are its workers */
    size_t memory;               /* if not 0, in place of --memory */
    void (*tick)(void *context); /* if set, called at each poll of the engine */
    void *context;

    double began;
    Store *store;
    Engine *engine;
    Progress progress; /* the caller may keep `sample.target`, `sample.solved` and `sample.count` */
    EngineSetup setup;
    SnapshotRotation rotation;
} Session;

/* Catches the signals and starts the clock of the time limit, for a caller that has long work to do
 * before session_open(), which otherwise does it. */
void session_start(Session *session);

/* The session must not move until it is closed. On failure there is nothing to close. */
bool session_open(Session *session, Error *error);

/* The engine's poll, for a caller's own long work: false, with STATUS_STOPPED, after a signal or
 * the time limit. */
bool session_poll(void *context, Error *error);

/* Of two failures, keeps the first in `error`, unless that was only a stop. */
void session_add_failure(Error *error, const Error *later);

/* Commits, dismisses the workers and makes the last snapshot. `error` says how the work ended, with
 * STATUS_OK if it is complete; a failure to save it replaces that or a stop. Returns whether the
 * status is then STATUS_OK. */
bool session_close(Session *session, Error *error);

#endif
