/* Positions and numbers as text. */
#ifndef SPROUTS_CHECK_TEXT_H
#define SPROUTS_CHECK_TEXT_H

#include "land.h"

/* Reads a number of at most six digits and moves `*text` past it; -1 if there is none. */
int text_number(const char **text);

/* The same for a word that must be a number and no more. It may be NULL. */
int text_whole_number(const char *word);

/* Cuts the next word off `*line`; NULL if there is none. */
char *text_word(char **line);

/* Reads a position. Returns NULL, or why the text is none. */
const char *text_read(const char *text, Sketch *sketch);

void text_write_land(FILE *out, const Land *land);
void text_write_sum(FILE *out, const Sum *sum);

#endif
