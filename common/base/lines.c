#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"

/* A byte of UTF-16 takes at most one and a half in UTF-8. */
enum { CHUNK = 1 << 16, TEXT_SIZE = LINE_LENGTH_MAX + 2 * CHUNK };

/*   text:  [ returned | searched for a line end | not yet searched | free ]
 *                     start                     scan               end    */
struct Lines {
    const char *name;
    int fd;
    bool begun, ended;
    bool after_cr; /* an LF that comes next belongs to the line before */
    bool wide, damaged;
    iconv_t from_utf16;
    uint64_t number;
    size_t indent;
    size_t start, scan, end;
    size_t raw_size;
    char raw[CHUNK];
    char text[TEXT_SIZE + 1];
};

Lines *lines_open(const char *path, Error *error) {
    bool standard = strcmp(path, "-") == 0;
    int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_set(error, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    Lines *lines = alloc_zeroed(1, sizeof *lines);
    lines->name = standard ? "standard input" : path;
    lines->fd = fd;
    return lines;
}

void lines_close(Lines *lines) {
    if (!lines)
        return;
    if (lines->wide)
        (void)iconv_close(lines->from_utf16);
    (void)close(lines->fd);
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

static bool read_raw(Lines *lines, Error *error) {
    ssize_t got = 0;
    do {
        got = read(lines->fd, lines->raw + lines->raw_size, CHUNK - lines->raw_size);
    } while (got < 0 && errno == EINTR);
    if (got < 0)
        return error_set(error, errno == EISDIR ? STATUS_USAGE : STATUS_FAILURE,
                         "cannot read %s: %s", lines->name, strerror(errno));
    lines->raw_size += (size_t)got;
    lines->ended = got == 0;
    return true;
}

/* Without a byte-order mark, UTF-16 shows by the zero half of each of its first characters. */
static const char *utf16_encoding(const char *raw, size_t size) {
    if (size < 2)
        return NULL;
    for (size_t high = 0; high < 2; high++) {
        size_t low = 1 - high;
        bool marked = raw[high] == '\xFE' && raw[low] == '\xFF';
        if (marked || (!raw[high] && raw[low] && (size < 4 || !raw[2 + high])))
            return high ? "UTF-16LE" : "UTF-16BE";
    }
    return NULL;
}

static bool begin(Lines *lines, Error *error) {
    lines->begun = true;
    while (lines->raw_size < 4 && !lines->ended) {
        if (!read_raw(lines, error))
            return false;
    }
    const char *encoding = utf16_encoding(lines->raw, lines->raw_size);
    if (!encoding)
        return true;
    lines->from_utf16 = iconv_open("UTF-8", encoding);
    lines->wide = (intptr_t)lines->from_utf16 != -1;
    return lines->wide || error_set(error, STATUS_FAILURE, "cannot read %s as %s: %s", lines->name,
                                    encoding, strerror(errno));
}

/* Moves the unfinished line to the front, and adds the next chunk after it. */
static bool refill(Lines *lines, Error *error) {
    memmove(lines->text, lines->text + lines->start, lines->end - lines->start);
    lines->scan -= lines->start;
    lines->end -= lines->start;
    lines->start = 0;
    if (!(lines->begun ? read_raw(lines, error) : begin(lines, error)))
        return false;
    char *out = lines->text + lines->end;
    if (lines->wide) {
        char *in = lines->raw;
        size_t room = TEXT_SIZE - lines->end;
        if (iconv(lines->from_utf16, &in, &lines->raw_size, &out, &room) == (size_t)-1)
            lines->damaged = errno != EINVAL || lines->ended;
        memmove(lines->raw, in, lines->raw_size);
    } else {
        out = mempcpy(out, lines->raw, lines->raw_size);
        lines->raw_size = 0;
    }
    *out = '\0';
    lines->end = (size_t)(out - lines->text);
    return true;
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

/* Hands out text[start..scan), and steps over its line end. */
static void take_line(Lines *lines, Line *line) {
    char *text = lines->text + lines->start;
    size_t length = lines->scan - lines->start;
    lines->after_cr = text[length] == '\r';
    lines->scan += lines->scan < lines->end;
    lines->start = lines->scan;
    text[length] = '\0';
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++)
        bits |= (unsigned char)text[i];
    if (bits & 0x80)
        length = simplify_spaces(text, length);
    size_t indent = 0;
    while (indent < length && is_blank(text[indent]))
        indent++;
    lines->indent = indent;
    *line = (Line){text + indent, length - indent, indent, ++lines->number};
    trim_end(line);
}

static LinesResult refuse_line(Lines *lines, Error *error) {
    size_t length = lines->scan - lines->start;
    size_t column = simplify_spaces(lines->text + lines->start, length) + 1;
    if (length > LINE_LENGTH_MAX)
        error_set(error, STATUS_USAGE, "the line is longer than %d bytes", LINE_LENGTH_MAX);
    else if (lines->scan < lines->end)
        error_at(error, column, "a NUL byte: the file is damaged, compressed or not text");
    else
        error_at(error, column, "the UTF-16 text is damaged or cut short");
    lines->number++;
    lines->indent = 0;
    lines_locate(lines, error);
    return LINES_FAILED;
}

LinesResult lines_next(Lines *lines, Line *line, Error *error) {
    for (;;) {
        if (lines->after_cr && lines->start < lines->end) {
            lines->after_cr = false;
            lines->start += lines->text[lines->start] == '\n';
            lines->scan = lines->start;
        }
        lines->scan += strcspn(lines->text + lines->scan, "\r\n");
        bool stopped = lines->scan < lines->end;
        if (lines->scan - lines->start > LINE_LENGTH_MAX ||
            (stopped ? !lines->text[lines->scan] : lines->damaged))
            return refuse_line(lines, error);
        if (stopped || (lines->ended && lines->start < lines->end)) {
            take_line(lines, line);
            return LINES_READ;
        }
        if (lines->ended)
            return LINES_END;
        if (!refill(lines, error))
            return LINES_FAILED;
    }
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
