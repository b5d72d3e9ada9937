/* Running out of memory under alloc_guard(). */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/alloc.h"

static bool map_too_much(void *reached, Error *error) {
    (void)error;
    (void)alloc_map(SIZE_MAX / 2);
    return *(bool *)reached = true;
}

static bool fail_inside_and_go_on(void *inner, Error *error) {
    bool reached = false;
    assert_false(alloc_guard(map_too_much, &reached, inner));
    assert_int_equal(error->status, STATUS_OK);
    return map_too_much(&reached, error);
}

static void a_failure_ends_the_innermost_guard_only(void **state) {
    (void)state;
    Error inner = {0};
    Error outer = {0};
    assert_false(alloc_guard(fail_inside_and_go_on, &inner, &outer));
    assert_int_equal(inner.status, STATUS_FAILURE);
    assert_int_equal(outer.status, STATUS_FAILURE);
    assert_true(outer.out_of_memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_failure_ends_the_innermost_guard_only)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
