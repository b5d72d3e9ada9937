/* Words: lists of names in one string with spaces or bars between them, and text for messages. */
#ifndef SPROUTS_BASE_TEXT_WORDS_H
#define SPROUTS_BASE_TEXT_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* The place of `word` in `list`, from 0, or -1. */
int words_index(const char *list, const char *word);

/* Whether `typed` looks like a slip for `word`: its beginning, or an edit or two away. */
bool words_near(const char *typed, size_t length, const char *word);

/* Copies input for a message, cut short with "..." and with control characters as "?". */
enum { WORDS_EXCERPT_SIZE = 64 };
const char *words_excerpt(const char *text, size_t length, char excerpt[WORDS_EXCERPT_SIZE]);

/* Prints text wrapped to 80 columns, and a line end. The stream is at column `indent`, where later
 * lines start too; "\n" in the text begins a paragraph. */
void words_print_wrapped(const char *text, size_t indent, FILE *stream);

#endif
