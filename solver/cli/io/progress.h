/* What a solve shows while it runs: progress on standard error, the status files and the log of
 * statistics. A file that cannot be written gets one warning, and the solve goes on. */
#ifndef SPROUTS_CLI_IO_PROGRESS_H
#define SPROUTS_CLI_IO_PROGRESS_H

#include "cli/io/status_file.h"
#include "options/options.h"

typedef struct {
    const Options *options;
    StatusSample
        sample; /* the caller keeps `targets`, `target`, `solved`, `count` and `snapshot` */
    FILE *log;
    bool terminal, line_shown, watched, warned, announced;
    double began, sampled, shown, logged, written;
    uint64_t expansions; /* when last sampled */
    double idle_seconds;
} Progress;

/* Fails if the log cannot be opened. `progress` needs progress_close() otherwise. */
bool progress_open(Progress *progress, const Options *options, Error *error);
void progress_close(Progress *progress);

/* Shows and writes whatever is due. */
void progress_tick(Progress *progress, Engine *engine);

/* Takes the last figures, before the engine goes; then writes them with the run's final state. */
void progress_sample(Progress *progress, Engine *engine);
void progress_finish(Progress *progress, const char *state);

/* Takes the updating line off a terminal, before anything else is printed. */
void progress_clear(Progress *progress);

#endif
