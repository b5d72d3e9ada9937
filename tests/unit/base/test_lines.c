#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text/lines.h"
#include "support/scratch_file.h"

typedef LinesResult Next(Lines *lines, Line *line, Error *error);

/* Checks the lines of a file, written as "number[text]", and then any error after its path. */
static void check_read(Next *next, const char *bytes, size_t size, const char *expected) {
    ScratchFile file = scratch_file_create(bytes, size);
    char *seen = NULL;
    size_t seen_size = 0;
    FILE *stream = open_memstream(&seen, &seen_size);
    Error error;
    Lines *lines = lines_open(file.path, &error);
    Line line;
    LinesResult result = LINES_END;
    while ((result = next(lines, &line, &error)) == LINES_READ) {
        assert_int_equal(line.length, strlen(line.text));
        (void)fprintf(stream, "%u[%s]", (unsigned)line.number, line.text);
    }
    if (result == LINES_FAILED) {
        assert_int_equal(error.status, STATUS_USAGE);
        (void)fputs(error.message + strlen(file.path), stream);
    }
    (void)fclose(stream);
    assert_string_equal(seen, expected);
    free(seen);
    lines_close(lines);
    scratch_file_close(&file);
}

#define NUL_CAUSES "the file is damaged, not text, or UTF-16 with no byte-order mark"
#define CHECK(bytes, expected) check_read(lines_next, bytes, sizeof(bytes) - 1, expected)

static void every_kind_of_line_end_reads_alike(void **state) {
    (void)state;
    CHECK("a\n\nb\n", "1[a]2[]3[b]");
    CHECK("a\r\n\r\nb\r\n", "1[a]2[]3[b]");
    CHECK("a\r\rb\r", "1[a]2[]3[b]");
    CHECK("a\n\r\nb", "1[a]2[]3[b]");
    CHECK("", "");
    CHECK("a", "1[a]");
}

static void marks_and_stray_spaces_are_dropped(void **state) {
    (void)state;
    CHECK("\uFEFFx\n \ty z\t \n\uFEFF\u00A0x\u00A0y\u200B\n\x1A", "1[x]2[y z]3[x y]4[]");
}

static void utf16_reads_with_a_mark(void **state) {
    (void)state;
    CHECK("\xFF\xFEx\0\r\0\n\0\xE9\0", "1[x]2[\u00E9]");
    CHECK("\xFE\xFF\0x\0\r\0\n\0\xE9", "1[x]2[\u00E9]");
    CHECK("x\0\n\0y\0", ":1:2: a NUL byte: " NUL_CAUSES);
    CHECK("\xFF\xFE\n\x01\n\0", "1[\u010A]");
    CHECK("\xFF\xFE\x3D\xD8\x00\xDE", "1[\U0001F600]");
}

static void damage_is_named_by_line_and_column(void **state) {
    (void)state;
    CHECK("ab\ncd\0e\n", "1[ab]:2:3: a NUL byte: " NUL_CAUSES);
    CHECK("\xFF\xFEx\0\n\0y\0z", "1[x]:2:2: the UTF-16 text is damaged or cut short");
    CHECK("\xFF\xFEx\0\x00\xDEy\0", ":1:2: the UTF-16 text is damaged or cut short");
}

static void items_skip_comments_and_keep_their_numbers(void **state) {
    (void)state;
    const char text[] = "# title\n\n 11 # eleven\n  #\n12";
    check_read(lines_next_item, text, sizeof text - 1, "3[11]5[12]");
}

static void the_limit_on_length_is_exact(void **state) {
    (void)state;
    char *text = memset(alloc_zeroed(LINE_LENGTH_MAX + 1, 1), ' ', LINE_LENGTH_MAX + 1);
    text[0] = 'x';
    check_read(lines_next, text, LINE_LENGTH_MAX, "1[x]");
    check_read(lines_next, text, LINE_LENGTH_MAX + 1, ":1: the line is longer than 131072 bytes");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_end_reads_alike),
        cmocka_unit_test(marks_and_stray_spaces_are_dropped),
        cmocka_unit_test(utf16_reads_with_a_mark),
        cmocka_unit_test(damage_is_named_by_line_and_column),
        cmocka_unit_test(items_skip_comments_and_keep_their_numbers),
        cmocka_unit_test(the_limit_on_length_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
