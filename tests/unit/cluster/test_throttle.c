/* The master's pace, on a made-up clock. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cluster/master/throttle.h"

#define TURN_SECONDS 0.001

/* Runs for half a minute with jobs that would keep the master so many times busy at their usual
 * size, and returns for which part of the last ten seconds it was. */
static double settle(Throttle *throttle, double *now, double demand) {
    double before = 0;
    for (unsigned turn = 0; turn < 30000; turn++) {
        before = turn == 20000 ? throttle->work_seconds : before;
        *now += TURN_SECONDS;
        (void)throttle_worked(throttle, *now,
                              fmin(demand / exp2f(throttle->overload), 1) * TURN_SECONDS);
    }
    return (throttle->work_seconds - before) / 10;
}

static void jobs_grow_until_the_master_keeps_up_and_shrink_again(void **state) {
    (void)state;
    Throttle throttle = {0};
    double now = 0;
    assert_true(settle(&throttle, &now, 0.4) > 0.39 && throttle.overload == 0);
    double busy = settle(&throttle, &now, 40);
    assert_true(busy >= 0.3 && busy <= 0.5);
    assert_true(settle(&throttle, &now, 0.1) > 0.09 && throttle.overload == 0);
}

static void costly_rounds_leave_time_for_messages(void **state) {
    (void)state;
    Throttle throttle = {0};
    double spent[DUTY_FULL_SCAN + 1] = {0};
    for (double now = 1; now < 101;) {
        Duty duty = throttle_duty(&throttle, now, true);
        double cost = duty == DUTY_FULL_SCAN ? 0.05 : duty == DUTY_ROUND ? 0.004 : TURN_SECONDS;
        now += cost;
        spent[duty] += cost;
        if (duty != DUTY_NONE)
            throttle_scheduled(&throttle, now, duty, cost);
    }
    assert_in_range((uint64_t)spent[DUTY_ROUND], 15, 25);
    assert_in_range((uint64_t)spent[DUTY_FULL_SCAN], 5, 10);
}

static void without_results_only_a_rare_full_scan_is_due(void **state) {
    (void)state;
    Throttle throttle = {0};
    throttle_scheduled(&throttle, 1, DUTY_FULL_SCAN, 0);
    assert_int_equal(throttle_duty(&throttle, 1.001, true), DUTY_ROUND);
    assert_int_equal(throttle_duty(&throttle, 1.1, false), DUTY_NONE);
    assert_int_equal(throttle_duty(&throttle, 1.101 + throttle_rest(&throttle, 1.1, false), false),
                     DUTY_FULL_SCAN);
    throttle_hurry(&throttle);
    assert_int_equal(throttle_duty(&throttle, 1.001, false), DUTY_FULL_SCAN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_grow_until_the_master_keeps_up_and_shrink_again),
        cmocka_unit_test(costly_rounds_leave_time_for_messages),
        cmocka_unit_test(without_results_only_a_rare_full_scan_is_due),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
