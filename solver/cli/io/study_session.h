/* What the commands share that hold many positions beside their engine: moves, replay, table and
 * strategy. */
#ifndef SPROUTS_CLI_IO_STUDY_SESSION_H
#define SPROUTS_CLI_IO_STUDY_SESSION_H

#include "base/work_limits.h"
#include "cli/io/session.h"

/* Starts the session's clock, and divides --memory between the engine and the command's own work,
 * whose limits it returns. It leaves the signals to session_start(), so that until then Ctrl-C ends
 * a command that waits for input. */
WorkLimits study_session_start(Session *session);

/* If --jobs asks for ranks that are not there yet, runs the command on them, puts its status in
 * `error`, and returns true. `input` is as for launch_run(). */
bool study_session_delegate(const Options *options, const char *input, Error *error);

/* --budget, or ENGINE_NO_BUDGET. */
uint64_t study_session_budget(const Options *options);

/* Closes the session after work that left `open` positions unsolved, or that ended in `error`
 * unless it is `ok`. Returns whether there are results to print, which a stop leaves too. */
bool study_session_close(Session *session, bool ok, size_t open, Error *error);

#endif
