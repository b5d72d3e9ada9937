/* Positions and numbers as text. */
#ifndef SPROUTS_CHECK_TEXT_H
#define SPROUTS_CHECK_TEXT_H

#include "land.h"

/* Reads a number of at most nine digits and moves `*text` past it; -1 if there is none. */
int text_number(const char **text);

/* The same for a word that must be a number and no more. It may be NULL. */
int text_whole_number(const char *word);

/* The words of a line, one after another. Each ends in a NUL, and an empty one follows the last. */
typedef const char *Words;

/* Takes the next word; NULL if there is none. */
const char *text_word(Words *words);

/* Takes the next word if it is the one wanted. */
bool text_take(Words *words, const char *wanted);

/* The numbers in the pairs of number and move that end a `not` line; 0 if they are malformed. */
uint64_t text_excluded(Words words);

/* Reads and reduces a position. Returns NULL, or why the text is none. */
const char *text_read(const char *text, Sum *sum);

/* The same for the text up to the first `+`, which must be one land. */
const char *text_read_land(const char *text, Sum *sum);

void text_write_land(FILE *out, const Land *land);
void text_write_sum(FILE *out, const Sum *sum);

#endif
