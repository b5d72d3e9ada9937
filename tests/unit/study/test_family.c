/* The period that is seen in a family's values. */
#include "study/family.h"
#include "support/games.h"

/* The values are digits or `?`, row by row; both variables start from 1. */
static void check_period(const char *text, unsigned columns, size_t variable, Period expected) {
    int values[64];
    size_t count = strlen(text);
    for (size_t i = 0; i < count; i++)
        values[i] = text[i] == '?' ? -1 : text[i] - '0';
    Family family = {.variables = {{"p", 1, (unsigned)count / columns}, {"q", 1, columns}}};
    Period period = family_period(&family, variable, values);
    if (memcmp(&period, &expected, sizeof period) != 0)
        fail_msg("%s: period %u from %u to %u", text, period.length, period.first, period.last);
}

static void a_period_starts_where_the_values_settle(void **state) {
    (void)state;
    check_period("230101010", 1, 0, (Period){2, 3, 9});
    check_period("000111000111000", 1, 0, (Period){6, 1, 15});
    check_period("51111", 1, 0, (Period){1, 2, 5});
}

static void a_short_run_at_the_end_does_not_hide_a_longer_period(void **state) {
    (void)state;
    check_period("011110111101111", 1, 0, (Period){5, 1, 15});
}

static void too_few_repeats_are_no_period(void **state) {
    (void)state;
    check_period("0123111", 1, 0, (Period){0});
    check_period("00011100011", 1, 0, (Period){0});
    check_period("1", 1, 0, (Period){0});
}

static void unknown_values_are_no_evidence(void **state) {
    (void)state;
    check_period("01??????", 1, 0, (Period){0});
    check_period("01010?1", 1, 0, (Period){2, 1, 5});
}

static void a_period_holds_in_every_row(void **state) {
    (void)state;
    check_period("0101010"
                 "2333333",
                 7, 1, (Period){2, 2, 7});
    check_period("0101010"
                 "2333332",
                 7, 1, (Period){0});
    check_period("23"
                 "01"
                 "01"
                 "01"
                 "01",
                 2, 0, (Period){1, 2, 5});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_period_starts_where_the_values_settle),
        cmocka_unit_test(a_short_run_at_the_end_does_not_hide_a_longer_period),
        cmocka_unit_test(too_few_repeats_are_no_period),
        cmocka_unit_test(unknown_values_are_no_evidence),
        cmocka_unit_test(a_period_holds_in_every_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
