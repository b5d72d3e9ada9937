/* One file of the book: keys with their nimbers. The format is in docs/certificates.md. */
#ifndef SPROUTS_BOOK_BOOK_FILE_H
#define SPROUTS_BOOK_BOOK_FILE_H

#include "store/store.h"

typedef struct {
    Key key;
    uint8_t nimber;
} BookLand;

/* Sorts the lands, and writes them to a file that appears whole or not at all. */
bool book_file_write(const char *path, Rules rules, BookLand *lands, size_t count, Error *error);

/* Visits the lands of a file, by the keys that the search uses now. */
bool book_file_read(const char *path, Rules rules, FactVisitor *visit, void *context, Error *error);

#endif
