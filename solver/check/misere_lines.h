/* What the lines of a misere certificate say, as it is read and looked up. misere.c checks it. */
#ifndef SPROUTS_CHECK_MISERE_LINES_H
#define SPROUTS_CHECK_MISERE_LINES_H

#include "lemma.h"

enum { TERMS_MAX = MARKS_ROOM };

/* An even tree. The odd one after it is the same plus a heap of one. */
typedef struct {
    int value;
    int count;
    int *options;
} Tree;

/* What the lines say of a sum: the tree that it equals, its value, and bit k for "not k". */
typedef struct {
    int tree, value;
    uint64_t excluded;
} Said;

typedef struct {
    int tree;  /* that a `same` line gives to it alone, or UNKNOWN */
    bool kept; /* it stands in a line about values */
} Listed;

/* A sum is a list of terms in rising order. A term is an even tree other than t0, or ~n for land n.
 */
typedef struct {
    const Lemmas *lemmas;
    Intern trees, lands, sums;
    Listed *listed; /* for each land */
    Said *said;     /* for each sum */
} Lines;

typedef enum { LINE_TREE, LINE_SAME, LINE_VALUE, LINE_NOT } LineKind;

void *misere_lines_create(const Lemmas *lemmas);
const char *misere_lines_read(void *context, Words words);

/* Takes the word that starts a line of that kind, if it has one. */
LineKind misere_lines_kind(Words *words);

/* The number in a word or term such as t14; UNKNOWN if it is none. It may be NULL. */
int misere_lines_tree_number(const char *word);

/* The even tree of a pair, or NULL if no line defines it. */
const Tree *misere_lines_tree(const Lines *lines, int number);

/* The text of the term after this one, or NULL. */
const char *misere_lines_next_term(const char *term);

#endif
