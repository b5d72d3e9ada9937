/* Moving facts between databases, and to and from the .spr files of GLOP and SPOTS. All of it is
 * streamed in bounded memory. Bad or contradictory input has STATUS_USAGE and changes nothing. */
#ifndef SPROUTS_STORE_EXCHANGE_EXCHANGE_H
#define SPROUTS_STORE_EXCHANGE_EXCHANGE_H

#include <limits.h>
#include <stdio.h>

#include "base/lines.h"
#include "store/store.h"

typedef struct {
    uint64_t read;           /* lines with a land, or records */
    uint64_t distinct;       /* the records that they make */
    uint64_t added;          /* those of them that told the database something new */
    char snapshot[PATH_MAX]; /* the database as it was before, or empty if none was needed */
    char warning[512];       /* store_warning(), or empty */
} ExchangeReport;

typedef struct {
    void (*bad_line)(void *context, const Error *error); /* gets the first few */
    void (*progress)(void *context, uint64_t lines);     /* called now and then */
    void *context;
} ImportWatcher;

/* Adds the facts of normal play in .spr files, where "-" is standard input, to the database at
 * `path`. They are taken on trust. */
bool exchange_import(const char *path, const char *const *files, size_t count,
                     const ImportWatcher *watcher, ExchangeReport *report, Error *error);

/* Reads a line "land nimber" into an empty position, which the caller frees whatever the result.
 * It stays empty for a land that has no move. */
bool exchange_parse_line(const Line *line, Position *position, uint8_t *nimber, Error *error);

/* Writes the exact nimbers of normal play as a .spr file, and counts them. */
bool exchange_export(Store *store, FILE *stream, uint64_t *lines, Error *error);

/* Adds the facts of other databases, live or not, to the one at `path`. */
bool exchange_merge(const char *path, const char *const *sources, size_t count,
                    ExchangeReport *report, Error *error);

typedef struct {
    uint64_t saved;
    int64_t lost; /* by the latest sound manifest; -1 if none is recent enough to tell */
} RepairReport;

/* Makes a new database at `out` of every sound fact in the one at `path`. */
bool exchange_repair(const char *path, const char *out, RepairReport *report, Error *error);

#endif
