/* Files whose names end in .zst, read and written as ordinary streams. */
#ifndef SPROUTS_BASE_TEXT_ZSTD_STREAM_H
#define SPROUTS_BASE_TEXT_ZSTD_STREAM_H

#include <stdbool.h>
#include <stdio.h>

enum { ZSTD_STREAM_FAST = 3, ZSTD_STREAM_SMALL = 19 }; /* levels of compression */

bool zstd_stream_named(const char *name);

/* fopen() for reading, which decompresses a file with such a name. A stream that is damaged or cut
 * short ends in a read error. */
FILE *zstd_stream_open(const char *name);

/* strerror() that also knows the cause of such an error. */
const char *zstd_stream_strerror(int code);

/* A stream that compresses into `raw`. Closing it ends the data, and leaves `raw` open. NULL, with
 * errno set, on failure. */
FILE *zstd_stream_writer(FILE *raw, int level);

#endif
