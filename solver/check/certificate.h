/* A certificate file: its header, and its other lines in the hands of its rule set's theory. */
#ifndef SPROUTS_CHECK_CERTIFICATE_H
#define SPROUTS_CHECK_CERTIFICATE_H

#include "theory.h"

typedef struct {
    const char *name;
    bool black_white;
    const Theory *theory;
} RuleSet;

typedef struct {
    const RuleSet *rules;
    Claim claim;
    void *lines;
    size_t count;      /* of those lines */
    size_t *places;    /* their line numbers in the file */
    size_t lines_read; /* in the file */
} Certificate;

/* Reads into a zeroed certificate. Returns NULL, or why the last line read makes the file none. */
const char *certificate_read(Certificate *certificate, FILE *file);

void certificate_free(Certificate *certificate);

#endif
