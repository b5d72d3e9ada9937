#include "base/text/lines.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text/zstd_stream.h"

struct Lines {
    const char *name;
    FILE *stream;
    bool utf16, big_endian;
    iconv_t from_utf16;
    bool after_cr; /* an LF that comes next belongs to the line before */
    uint64_t number;
    size_t indent;
    char text[LINE_LENGTH_MAX + 1];
    char raw[2 * LINE_LENGTH_MAX]; /* a line of UTF-16 */
};

/* A byte-order mark of UTF-16 begins with a byte that no UTF-8 has. */
static bool read_mark(Lines *lines, Error *error) {
    int first = getc(lines->stream);
    if (first != 0xFE && first != 0xFF) {
        (void)ungetc(first, lines->stream);
        return true;
    }
    if ((getc(lines->stream) ^ first) != 1)
        return error_set(error, STATUS_USAGE, "%s is not text in UTF-8 or UTF-16", lines->name);
    lines->big_endian = first == 0xFE;
    lines->from_utf16 = iconv_open("UTF-8", lines->big_endian ? "UTF-16BE" : "UTF-16LE");
    lines->utf16 = (intptr_t)lines->from_utf16 != -1;
    return lines->utf16 || error_set(error, STATUS_FAILURE, "cannot read %s as UTF-16: %s",
                                     lines->name, strerror(errno));
}

static bool check_stream(const Lines *lines, Error *error) {
    return !ferror(lines->stream) ||
           error_set(error, errno == EIO ? STATUS_FAILURE : STATUS_USAGE, "cannot read %s: %s",
                     lines->name, zstd_stream_strerror(errno));
}

Lines *lines_open(const char *path, Error *error) {
    bool standard = strcmp(path, "-") == 0;
    FILE *stream = standard ? stdin : zstd_stream_open(path);
    if (!stream) {
        error_set(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    Lines *lines = alloc_zeroed(1, sizeof *lines);
    lines->name = standard ? "standard input" : path;
    lines->stream = stream;
    if (read_mark(lines, error) && check_stream(lines, error))
        return lines;
    lines_close(lines);
    return NULL;
}

void lines_close(Lines *lines) {
    if (!lines)
        return;
    if (lines->utf16)
        (void)iconv_close(lines->from_utf16);
    if (lines->stream != stdin)
        (void)fclose(lines->stream);
    free(lines);
}

bool lines_locate(const Lines *lines, Error *error) {
    size_t column = error->column;
    error->column = 0;
    if (!column)
        return error_prefix(error, "%s:%" PRIu64 ": ", lines->name, lines->number);
    return error_prefix(error, "%s:%" PRIu64 ":%zu: ", lines->name, lines->number,
                        lines->indent + column);
}

/* Reads a line's bytes, and returns what ended it: '\n', '\r', NUL, EOF, or the first character
 * past the limit. getline() would take in all of a file that has no LF, however large. */
static int read_bytes(Lines *lines, char *bytes, size_t *size) {
    size_t width = lines->utf16 ? 2 : 1;
    for (*size = 0;;) {
        int first = getc_unlocked(lines->stream);
        int second = lines->utf16 && first != EOF ? getc_unlocked(lines->stream) : 0;
        int unit = lines->big_endian ? first * 256 + second : second * 256 + first;
        bool rest_of_crlf = lines->after_cr && unit == '\n';
        lines->after_cr = unit == '\r';
        if (rest_of_crlf)
            continue;
        if (first == EOF || !unit || unit == '\n' || unit == '\r' ||
            *size == width * LINE_LENGTH_MAX)
            return unit;
        bytes[(*size)++] = (char)first;
        if (second == EOF)
            return EOF;
        if (lines->utf16)
            bytes[(*size)++] = (char)second;
    }
}

/* Word processors and web pages leave no-break spaces, and joined files leave byte-order marks.
 * Returns the new length. */
static size_t simplify_spaces(char *text, size_t length) {
    static const struct {
        const char *bytes;
        bool visible;
    } SPACES[] = {{"\u00A0", true}, {"\u2007", true},  {"\u2009", true}, {"\u202F", true},
                  {"\u3000", true}, {"\u200B", false}, {"\uFEFF", false}};
    enum { COUNT = sizeof SPACES / sizeof *SPACES };
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        size_t k = text[at] & 0x80 ? 0 : COUNT;
        while (k < COUNT && strncmp(text + at, SPACES[k].bytes, strlen(SPACES[k].bytes)) != 0)
            k++;
        if (k == COUNT) {
            text[kept++] = text[at++];
            continue;
        }
        at += strlen(SPACES[k].bytes);
        if (SPACES[k].visible)
            text[kept++] = ' ';
    }
    return kept;
}

/* Control-Z ends files from DOS. */
static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1A';
}

static void trim_end(Line *line) {
    while (line->length && is_blank(line->text[line->length - 1]))
        line->length--;
    line->text[line->length] = '\0';
}

/* Converts `size` bytes of `raw` into `text`, and sets `size` to their length there. Returns the
 * errno of a failure, or 0. */
static int convert(Lines *lines, size_t *size) {
    char *in = lines->raw;
    char *out = lines->text;
    size_t room = LINE_LENGTH_MAX;
    int fault = iconv(lines->from_utf16, &in, size, &out, &room) == (size_t)-1 ? errno : 0;
    *size = LINE_LENGTH_MAX - room;
    return fault;
}

LinesResult lines_next(Lines *lines, Line *line, Error *error) {
    size_t size = 0;
    int end = read_bytes(lines, lines->utf16 ? lines->raw : lines->text, &size);
    if (!check_stream(lines, error))
        return LINES_FAILED;
    if (end < 0 && !size)
        return LINES_END;
    int fault = lines->utf16 ? convert(lines, &size) : 0;
    lines->text[size] = '\0';
    size = simplify_spaces(lines->text, size);
    lines->number++;
    lines->indent = 0;
    if (fault == E2BIG || (end > 0 && end != '\n' && end != '\r')) {
        error_set(error, STATUS_USAGE, "the line is longer than %d bytes", LINE_LENGTH_MAX);
    } else if (fault) {
        error_at(error, size + 1, "the UTF-16 text is damaged or cut short");
    } else if (!end) {
        error_at(error, size + 1,
                 "a NUL byte: the file is damaged, not text, or UTF-16 with no byte-order mark");
    } else {
        while (lines->indent < size && is_blank(lines->text[lines->indent]))
            lines->indent++;
        *line =
            (Line){lines->text + lines->indent, size - lines->indent, lines->indent, lines->number};
        trim_end(line);
        return LINES_READ;
    }
    lines_locate(lines, error);
    return LINES_FAILED;
}

LinesResult lines_next_item(Lines *lines, Line *line, Error *error) {
    LinesResult result = LINES_END;
    while ((result = lines_next(lines, line, error)) == LINES_READ) {
        line->length = (size_t)(strchrnul(line->text, '#') - line->text);
        trim_end(line);
        if (line->length)
            break;
    }
    return result;
}

bool lines_read_items(const char *path, LinesTaker *take, void *context, Error *error) {
    Lines *lines = lines_open(path, error);
    if (!lines)
        return false;
    Line line;
    LinesResult result = LINES_END;
    while ((result = lines_next_item(lines, &line, error)) == LINES_READ) {
        if (!take(context, line.text, error)) {
            lines_locate(lines, error);
            break;
        }
    }
    lines_close(lines);
    return result == LINES_END;
}
