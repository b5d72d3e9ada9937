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
                              fmin(demand / exp2f(throttle->strain), 1) * TURN_SECONDS);
    }
    return (throttle->work_seconds - before) / 10;
}

static void jobs_grow_until_the_master_keeps_up_and_shrink_again(void **state) {
    (void)state;
    Throttle throttle = {0};
    double now = 0;
    assert_true(settle(&throttle, &now, 0.4) > 0.39 && throttle.strain == 0);
    double busy = settle(&throttle, &now, 40);
    assert_true(busy >= 0.3 && busy <= 0.5);
    assert_true(settle(&throttle, &now, 0.1) > 0.09 && throttle.strain == 0);
}

static void costly_rounds_leave_time_for_the_mail(void **state) {
    (void)state;
    Throttle throttle = {0};
    double spent[DUTY_SURVEY + 1] = {0};
    for (double now = 1; now < 101;) {
        Duty duty = throttle_duty(&throttle, now, true);
        double cost = duty == DUTY_SURVEY ? 0.05 : duty == DUTY_ROUND ? 0.004 : TURN_SECONDS;
        now += cost;
        spent[duty] += cost;
        if (duty != DUTY_NONE)
            throttle_dealt(&throttle, now, duty, cost);
    }
    assert_in_range((uint64_t)spent[DUTY_ROUND], 15, 25);
    assert_in_range((uint64_t)spent[DUTY_SURVEY], 5, 10);
}

static void without_results_only_a_rare_survey_is_due(void **state) {
    (void)state;
    Throttle throttle = {0};
    throttle_dealt(&throttle, 1, DUTY_SURVEY, 0);
    assert_int_equal(throttle_duty(&throttle, 1.001, true), DUTY_ROUND);
    assert_int_equal(throttle_duty(&throttle, 1.1, false), DUTY_NONE);
    assert_int_equal(throttle_duty(&throttle, 1.101 + throttle_rest(&throttle, 1.1, false), false),
                     DUTY_SURVEY);
    throttle_hurry(&throttle);
    assert_int_equal(throttle_duty(&throttle, 1.001, false), DUTY_SURVEY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_grow_until_the_master_keeps_up_and_shrink_again),
        cmocka_unit_test(costly_rounds_leave_time_for_the_mail),
        cmocka_unit_test(without_results_only_a_rare_survey_is_due),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
