#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/clock.h"
#include "base/text/units.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))

static void times_read_as_people_and_slurm_write_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } CASES[] = {{"90", 90},           {"90s", 90},           {"0.5", 0.5},    {"30m", 1800},
                 {"12h", 43200},       {"1.5 hours", 5400},   {"1h30m", 5400}, {"2d", 172800},
                 {"30:00", 1800},      {"12:00:00", 43200},   {"1-2", 93600},  {"1-2:30", 95400},
                 {"48:00:01", 172801}, {"2-12:00:00", 216000}};
    for (size_t i = 0; i < COUNT(CASES); i++) {
        double seconds = 0;
        if (!units_parse_seconds(CASES[i].text, &seconds) || seconds != CASES[i].seconds)
            fail_msg("%s read as %g", CASES[i].text, seconds);
    }
}

static void other_times_are_refused(void **state) {
    (void)state;
    static const char *const CASES[] = {"",     "s",    "-5",      "5x",   "1e3", "0x10",
                                        "nan",  "inf",  "1:2:3:4", "1:",   ":30", "1:60",
                                        "1h30", "1,5h", "100ms",   "1--2", "1-",  "."};
    for (size_t i = 0; i < COUNT(CASES); i++) {
        double seconds = 0;
        if (units_parse_seconds(CASES[i], &seconds))
            fail_msg("%s read as %g", CASES[i], seconds);
    }
}

static void sizes_are_powers_of_1024(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t bytes;
    } CASES[] = {{"512M", 512 << 20}, {"4G", 4ULL << 30},       {"4 GiB", 4ULL << 30},
                 {"1.5gb", 3 << 29},  {"1000", 1000},           {"1T", 1ULL << 40},
                 {"2k", 2048},        {"99999999E", UINT64_MAX}};
    uint64_t bytes = 0;
    for (size_t i = 0; i < COUNT(CASES); i++) {
        assert_true(units_parse_size(CASES[i].text, &bytes));
        assert_int_equal(bytes, CASES[i].bytes);
    }
    static const char *const BAD[] = {"", "G", "-1G", "4X", "4GG", "1,5G", "1e9"};
    for (size_t i = 0; i < COUNT(BAD); i++)
        assert_false(units_parse_size(BAD[i], &bytes));
}

static void figures_are_written_for_people(void **state) {
    (void)state;
    char text[CLOCK_TEXT_SIZE];
    assert_string_equal(units_count_text(999, text), "999");
    assert_string_equal(units_count_text(UINT64_MAX, text), "18,446,744,073,709,551,615");
    assert_string_equal(units_size_text(1023, text), "1023 bytes");
    assert_string_equal(units_size_text(3 << 29, text), "1.5 GiB");
    assert_string_equal(clock_text(0.031, text), "0.03 s");
    assert_string_equal(clock_text(310, text), "5 min 10 s");
    assert_string_equal(clock_text(190800, text), "2 d 5 h");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_read_as_people_and_slurm_write_them),
        cmocka_unit_test(other_times_are_refused),
        cmocka_unit_test(sizes_are_powers_of_1024),
        cmocka_unit_test(figures_are_written_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
