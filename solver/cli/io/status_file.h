/* The state of a solve as two small files, status.json and status.txt, which it replaces every few
 * seconds. Unlike a live database, they can be read from another machine. */
#ifndef SPROUTS_CLI_IO_STATUS_FILE_H
#define SPROUTS_CLI_IO_STATUS_FILE_H

#include <stdio.h>
#include <time.h>

#include "engine/engine.h"

#define WATCH_SECONDS 5.0

typedef struct {
    const char *state; /* "running", "finished", "stopped", "lost" or "failed" */
    Rules rules;
    const char *targets, *target;
    size_t solved, count; /* of the targets */
    char step[100];
    EngineReport report; /* its pointers are not used */
    double seconds, rate, idle_share;
    time_t snapshot; /* when the newest was made; 0 if there is none */
    Buffer history;  /* the engine's, if there is a folder of snapshots */
} StatusSample;

/* One line. */
void status_file_write_json(FILE *stream, const StatusSample *sample);

/* Replaces both files in `folder`. False, with errno, on failure. */
bool status_file_publish(const char *folder, const StatusSample *sample);

/* The history goes to a third file, for `status --tree`. The second reads it into an empty one. */
bool status_file_publish_history(const char *folder, const StatusSample *sample);
bool status_file_read_history(const char *folder, History *history, Error *error);

/* Prints one of the files on standard output; the text with its age. */
bool status_file_show(const char *folder, bool json, Error *error);

#endif
