/* How the commands that use workers start and end, under a launcher or through `--jobs`. */
#ifndef SPROUTS_CLI_LAUNCH_H
#define SPROUTS_CLI_LAUNCH_H

#include <stdio.h>

#include "engine/engine.h"
#include "options/options.h"

/* Called by main() for such a command, before it reads options or any file. On a worker rank it
 * serves the master and exits; elsewhere it returns. */
void launch_begin(void);

/* Called by main() after such a command, whatever came of it, once its error is printed. Lets the
 * other ranks go, and returns the status to exit with. */
int launch_end(Status status);

/* Whether `--jobs` asks for ranks that no launcher has started yet. */
bool launch_needed(unsigned jobs);

/* Runs this process's command line again through mpirun with `jobs` workers, and returns its
 * status; `error` is filled, and false returned, only if the ranks could not give one. Call it when
 * the input is known to be good, with no database open. Rank 0 writes to this process's standard
 * output and error, and reads `input`, which may be NULL, as its standard input. */
bool launch_run(unsigned jobs, const char *input, Status *status, Error *error);

/* The same with the input in a file that has just been written; NULL if it could not be made. */
bool launch_run_from(unsigned jobs, FILE *input, Status *status, Error *error);

/* Whether a launcher has started other ranks beside this one. */
bool launch_has_workers(void);

/* Whether this process is the rank 0 that launch_run() started. */
bool launch_is_child(void);

/* Fills in and checks what the options say of an engine: rules, memory and weights. On
 * success, launch_setup_free() releases the weights once the engine is gone. */
bool launch_setup(const Options *options, EngineSetup *setup, Error *error);
void launch_setup_free(EngineSetup *setup);

#endif
