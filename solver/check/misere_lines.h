/* The lines of a misere certificate, as they are read and looked up. misere.c checks them. */
#ifndef SPROUTS_CHECK_MISERE_LINES_H
#define SPROUTS_CHECK_MISERE_LINES_H

#include "catalog.h"

enum { VALUE_LIMIT = 64, UNKNOWN = -1, TERMS_MAX = MARKS_ROOM };

/* A sum of lands and even trees other than t0. A term is a tree's number, or ~n for land n of the
 * catalog. */
typedef struct {
    int count;
    int *at;
} Terms;

/* An even tree. The odd one after it is the same plus a heap of one. */
typedef struct {
    int value; /* UNKNOWN if no line defines the tree */
    int count;
    int *options;
} Tree;

/* What the lines say of a sum: the tree that it equals, its value, and bit k for "not k". */
typedef struct {
    int tree, value;
    uint64_t excluded;
} Said;

typedef struct {
    enum { LINE_TREE, LINE_SAME, LINE_VALUE, LINE_NOT } kind;
    int number;  /* the tree, or the value */
    Terms terms; /* in the order written */
    Land *lands; /* by term, as spelled on this line */
    char *hints; /* the pairs of number and move on a `not` line */
} Line;

typedef struct {
    int tree;  /* that a `same` line gives to it alone, or UNKNOWN */
    bool kept; /* it stands in a line about values */
} Listed;

typedef struct {
    bool black_white;
    size_t count;
    Line *lines;
    Catalog catalog;
    Listed *listed; /* for each land of the catalog */
    size_t tree_count;
    Tree *trees; /* by half their number */
    size_t sum_count, slot_count;
    struct SumSlot *slots;
} Lines;

void *misere_lines_create(bool black_white);
void misere_lines_destroy(void *context);
const char *misere_lines_read(void *context, char *text);

/* The number in a word such as t14; UNKNOWN if it is none. It may be NULL. */
int misere_lines_tree_number(const char *word);

/* The even tree of a pair, or NULL if no line defines it. */
const Tree *misere_lines_tree(const Lines *lines, int number);

/* What is said of a sum, whose terms it sorts. */
Said misere_lines_find(const Lines *lines, Terms terms);

static inline uint64_t value_bit(int value) {
    return value >= 0 && value < VALUE_LIMIT ? UINT64_C(1) << value : 0;
}

#endif
