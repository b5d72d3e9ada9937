/* Streams the lines of a text file in bounded memory. Files as people save them read alike: lines
 * may end in LF, CRLF, CR or the end of the file, and the text may be UTF-8, or UTF-16 with a
 * byte-order mark. A file whose name ends in .zst is decompressed. */
#ifndef SPROUTS_BASE_TEXT_LINES_H
#define SPROUTS_BASE_TEXT_LINES_H

#include <stdint.h>

#include "base/error.h"

enum { LINE_LENGTH_MAX = 1 << 17 }; /* bytes */

/* A line without its end or the blanks around it, as UTF-8. No-break spaces and their like are
 * plain spaces. The text ends in a NUL, holds no other, and is the caller's to change until the
 * reader's next call. */
typedef struct {
    char *text;
    size_t length;
    size_t indent;   /* the characters that were trimmed before `text` */
    uint64_t number; /* from 1 */
} Line;

typedef enum { LINES_READ, LINES_END, LINES_FAILED } LinesResult;

typedef struct Lines Lines;

/* Opens a file, or standard input for "-". `path` must outlive the reader. NULL on failure. */
Lines *lines_open(const char *path, Error *error);
void lines_close(Lines *lines);

/* Reads the next line, blank or not. An error, such as a NUL byte or a line past the limit,
 * already names its place, and ends the reading. */
LinesResult lines_next(Lines *lines, Line *line, Error *error);

/* The same, but cuts each `#` comment off, and skips the lines that are then blank. */
LinesResult lines_next_item(Lines *lines, Line *line, Error *error);

/* Puts "FILE:LINE:COLUMN: " before an error about the last line read, whose `column`, if any,
 * counts from the start of Line.text. Returns false. */
bool lines_locate(const Lines *lines, Error *error);

/* Takes the text of one item, which is valid during the call. Returns false on an error. */
typedef bool LinesTaker(void *context, const char *text, Error *error);

/* Hands each item of a file, as lines_next_item() reads them, to `take`. The first error ends the
 * reading, and names its place. */
bool lines_read_items(const char *path, LinesTaker *take, void *context, Error *error);

#endif
