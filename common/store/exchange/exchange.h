/* Moving facts between databases, and to and from the .spr files of GLOP and SPOTS. All of it is
 * streamed in bounded memory. Bad or contradictory input has STATUS_USAGE and changes nothing. */
#ifndef SPROUTS_STORE_EXCHANGE_EXCHANGE_H
#define SPROUTS_STORE_EXCHANGE_EXCHANGE_H

#include <stdio.h>

#include "base/text/lines.h"
#include "store/exchange/bulk_load.h"
#include "store/exchange/glop_format.h"

/* Derives the facts of a certificate whose first line has been read, and visits them only if all
 * hold. It sets `rules` before that. */
typedef bool CertificateReader(Lines *lines, const Line *first, Rules *rules, FactVisitor *visit,
                               void *context, Error *error);

typedef struct {
    Rules rules; /* that the user asked for */
    CertificateReader *read_certificate;
    void (*bad_line)(void *context, const Error *error); /* gets the first few */
    void (*progress)(void *context, uint64_t lines);     /* called now and then */
    void *context;
} ImportSetup;

/* Adds files, where "-" is standard input, to the database at `path`: the lines of .spr files as
 * claims, and what certificates prove as facts. */
bool exchange_import(const char *path, const char *const *files, size_t count,
                     const ImportSetup *setup, ExchangeReport *report, Error *error);

/* Fails unless the rule set is the one that .spr files hold. */
bool exchange_check_rules(Rules rules, Error *error);

/* Reads a line "land nimber" into an empty position, which the caller frees whatever the result.
 * It stays empty for a land that has no move. */
bool exchange_parse_line(const Line *line, Position *position, uint8_t *nimber, Error *error);

/* Writes the exact nimbers of normal play as a .spr file, and counts them. */
bool exchange_export(Store *store, Peer peer, FILE *stream, uint64_t *lines, Error *error);

/* Adds the facts and the claims of other databases, live or not, to the one at `path`. */
bool exchange_merge(const char *path, const char *const *sources, size_t count,
                    ExchangeReport *report, Error *error);

typedef struct {
    uint64_t saved;  /* facts and claims */
    uint64_t claims; /* how many of those are claims */
    int64_t lost;    /* -1 if nothing tells */
} RepairReport;

/* Makes a new database at `out` of every sound fact and claim in the one at `path`. */
bool exchange_repair(const char *path, const char *out, RepairReport *report, Error *error);

#endif
