#include "book/book_file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/text/outfile.h"
#include "base/text/zstd_stream.h"
#include "game/pendant/lemmas.h"

enum { HEADER_SIZE = 128, LONG_NUMBER = 0x80 };

/* All of the first line but the version of the simplification. */
static const char *header_start(Rules rules, char text[HEADER_SIZE]) {
    (void)snprintf(text, HEADER_SIZE, "sprouts-book 1 rules %s key-form %d simplification ",
                   rules_name(rules), KEY_FORM_VERSION);
    return text;
}

static int compare_lands(const void *a, const void *b) {
    return key_compare(((const BookLand *)a)->key, ((const BookLand *)b)->key);
}

static void put_number(FILE *out, size_t number) {
    if (number >= LONG_NUMBER)
        (void)putc(LONG_NUMBER | (int)(number >> 8), out);
    (void)putc((int)(number & 0xFF), out);
}

/* SIZE_MAX at the end of the file. */
static size_t get_number(FILE *in) {
    int first = getc_unlocked(in);
    int number = first < LONG_NUMBER ? first : (first - LONG_NUMBER) << 8 | getc_unlocked(in);
    return number < 0 ? SIZE_MAX : (size_t)number;
}

bool book_file_write(const char *path, Rules rules, BookLand *lands, size_t count, Error *error) {
    Outfile file;
    if (!outfile_open_at_level(&file, path, ZSTD_STREAM_SMALL, error))
        return false;
    if (count)
        qsort(lands, count, sizeof *lands, compare_lands);
    char header[HEADER_SIZE];
    (void)fprintf(file.stream, "%s%d\n", header_start(rules, header), PENDANT_VERSION);
    for (size_t i = 0; i < count; i++) {
        Key key = lands[i].key;
        size_t shared = 0;
        while (i && shared < lands[i - 1].key.size && shared < key.size &&
               key.bytes[shared] == lands[i - 1].key.bytes[shared])
            shared++;
        put_number(file.stream, shared);
        put_number(file.stream, key.size - shared);
        (void)fwrite(key.bytes + shared, 1, key.size - shared, file.stream);
        put_number(file.stream, lands[i].nimber);
    }
    return outfile_commit(&file, error);
}

static bool read_lands(FILE *in, Rules rules, Answerer *answerer, FactVisitor *visit, void *context,
                       Error *error) {
    char wanted[HEADER_SIZE];
    char header[HEADER_SIZE];
    size_t length = strlen(header_start(rules, wanted));
    if (!fgets(header, sizeof header, in) || strncmp(header, wanted, length) != 0)
        return error_set(error, STATUS_FAILURE, "it does not start with \"%s\"", wanted);
    bool current = strtol(header + length, NULL, 10) == PENDANT_VERSION;
    uint8_t bytes[KEY_SIZE_MAX];
    size_t size = 0;
    for (size_t shared; (shared = get_number(in)) != SIZE_MAX;) {
        size_t more = get_number(in);
        bool fits = shared <= size && more && more <= KEY_SIZE_MAX - shared;
        size_t nimber = fits && fread(bytes + shared, more, 1, in) ? get_number(in) : SIZE_MAX;
        if (nimber >= NIMBER_LIMIT)
            return error_set(error, STATUS_FAILURE, "it is damaged");
        size = shared + more;
        Fact fact = {.exact = true, .nimber = (uint8_t)nimber};
        Key key = {bytes, size};
        if (!current)
            answerer_rekey(answerer, &key, &fact);
        if (!visit(context, key, fact, error))
            return false;
    }
    return true;
}

bool book_file_read(const char *path, Rules rules, FactVisitor *visit, void *context,
                    Error *error) {
    Answerer *answerer = answerer_create(rules);
    FILE *in = zstd_stream_open(path);
    bool read = in && read_lands(in, rules, answerer, visit, context, error);
    if (!in || ferror(in))
        read = error_set(error, STATUS_FAILURE, "%s", zstd_stream_strerror(errno));
    if (in)
        (void)fclose(in);
    answerer_destroy(answerer);
    return read || error_prefix(error, "cannot read the book's file %s: ", path);
}
