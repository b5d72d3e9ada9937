/* The book: the published results of one rule set, and the losing lands of their proofs. The rest
 * of a proof follows from those by playing moves. See docs/certificates.md. */
#ifndef SPROUTS_BOOK_BOOK_H
#define SPROUTS_BOOK_BOOK_H

#include "store/store.h"

typedef struct Book Book;

/* Reads only the list of results, so it is instant. A NULL `folder` is $SPROUTS_BOOK, or else the
 * book that was installed or built with this program. Returns NULL on failure; a rule set with no
 * results has an empty book. */
Book *book_open(const char *folder, Rules rules, Error *error);

/* The same for a library, whose book is found from its own path. */
Book *book_open_beside(const char *program, Rules rules, Error *error);

void book_close(Book *book); /* accepts NULL */

/* What the list of results says of a position: enough to answer a published start, or to tell the
 * user that the book would. */
Answer book_result(const Book *book, const Position *position);

/* Fails, naming the position, if that result contradicts what is `known` from elsewhere. */
bool book_agrees(Answer listed, Answer known, const Position *position, Error *error);

/* Reads the lands, which the functions below need. A second call does nothing. */
bool book_load(Book *book, Error *error);

/* The proof of a result uses only the files up to its own, so that later ones do not change it.
 * This gives their count for a question, or 0 if the list does not answer it. */
size_t book_files_for(const Book *book, const Position *position, bool nimber);
bool book_load_first(Book *book, size_t files, Error *error);

/* The list of results, in the order in which they were added. Neighbours may share a file. */
typedef struct {
    char *file;
    Position position;
    Answer answer; /* unknown for an open start, of which the file has solved lands */
} BookEntry;
const BookEntry *book_entries(const Book *book, size_t *count);

size_t book_land_count(const Book *book);

/* A FactLookup on a Book: the nimbers that it holds. Threads may call it at the same time. */
Fact book_fact(void *book, Key key);

/* The same from the first files alone. */
Fact book_fact_in(const Book *book, size_t files, Key key);

/* As book_fact(), and also what one move to such lands shows, which answers the winning positions
 * of the proofs. It costs an expansion, so it is for queries and not for a search; one thread at a
 * time.
 */
Fact book_fact_by_moves(void *book, Key key);

/* Visits every land once, until the visitor fills `error` and returns false. */
bool book_each(const Book *book, FactVisitor *visit, void *context, Error *error);

#endif
