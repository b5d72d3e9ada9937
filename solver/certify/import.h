/* Reads a certificate as facts. None of its lines is taken on trust: each is derived again. */
#ifndef SPROUTS_CERTIFY_IMPORT_H
#define SPROUTS_CERTIFY_IMPORT_H

#include "base/text/lines.h"
#include "store/store.h"

/* Reads on from the certificate's `first` line. Once all of it has been derived, sets `rules` and
 * visits the facts. One that is malformed or false is an error with STATUS_USAGE. */
bool certify_import(Lines *lines, const Line *first, Rules *rules, FactVisitor *visit,
                    void *context, Error *error);

#endif
