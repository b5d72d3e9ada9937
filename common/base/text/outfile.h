/* A file that appears whole or not at all: it is written under another name and then renamed.
 * "-" is standard output; that, a pipe and a device are written directly. A name that ends in .zst
 * is compressed. */
#ifndef SPROUTS_BASE_TEXT_OUTFILE_H
#define SPROUTS_BASE_TEXT_OUTFILE_H

#include <limits.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream;
    FILE *raw;            /* the same, unless that compresses into this */
    const char *name;     /* as it was given; must outlive the Outfile */
    char path[PATH_MAX];  /* the same with links followed */
    char draft[PATH_MAX]; /* empty if it is written directly */
} Outfile;

/* Whether `name` is written directly. */
bool outfile_is_direct(const char *name);

/* Whether `name` could be written, to be asked before long work. Leaves nothing behind. */
bool outfile_probe(const char *name, Error *error);

/* After success, end with outfile_commit() or outfile_discard(). */
bool outfile_open(Outfile *file, const char *name, Error *error);

/* The same with a level of compression, from zstd_stream.h. */
bool outfile_open_at_level(Outfile *file, const char *name, int level, Error *error);

/* Reports any earlier write error too. On failure the old file, if any, is as it was. */
bool outfile_commit(Outfile *file, Error *error);
void outfile_discard(Outfile *file);

#endif
