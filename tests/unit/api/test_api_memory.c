/* The library when memory runs out. The linker sends our calls of calloc() and reallocarray() here,
 * and a chosen one fails. */
#include <stdatomic.h>
#include <stdlib.h>

#include "api/sprouts.h"
#include "support/store_fixture.h"

static atomic_long countdown; /* the allocation that takes it to 0 fails */

void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *items, size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return --countdown ? __real_calloc(count, size) : NULL;
}

void *__wrap_reallocarray(void *items, size_t count, size_t size) {
    return --countdown ? __real_reallocarray(items, count, size) : NULL;
}

/* A call that runs out of memory may leak what only its locals held. */
int __lsan_is_turned_off(void) {
    return 1;
}

/* 5 spots are a win in normal and in misere play. */
static bool use(Sprouts *solver, SproutsError *error) {
    SproutsAnswer answer;
    const SproutsAnswer *answers;
    const SproutsFact *facts;
    size_t count;
    if (!sprouts_solve(solver, "5", NULL, &answer, error))
        return false;
    assert_int_equal(answer.outcome, SPROUTS_WIN);
    if (!sprouts_moves(solver, "5", true, NULL, &answers, &count, error))
        return false;
    assert_int_equal(answers[0].outcome, SPROUTS_LOSS);
    if (!sprouts_facts(solver, &(SproutsCursor){0}, &facts, &count, error))
        return false;
    assert_true(count > 0);
    return sprouts_certify(solver, (const char *[]){"5"}, 1, "5.cert", NULL, &answers, error);
}

/* Returns whether there was such an allocation. */
static bool fail_allocation(long number, const char *rules) {
    SproutsError error;
    countdown = number;
    Sprouts *solver =
        sprouts_open(&(SproutsOptions){.db = "db", .rules = rules, .memory = "32M"}, &error);
    bool used = solver && use(solver, &error);
    bool reached = atomic_exchange(&countdown, 0) <= 0;
    if (!used && (!reached || error.cause != SPROUTS_NO_MEMORY))
        fail_msg("%s, allocation %ld: %s", rules, number, error.message);
    if (!used && solver && !use(solver, &error))
        fail_msg("%s, after allocation %ld: %s", rules, number, error.message);
    sprouts_close(solver);
    fixture_remove("db");
    return reached;
}

static void a_failed_allocation_is_an_error_and_the_handle_goes_on(void **state) {
    (void)state;
    static const char *const RULES[] = {"normal", "misere"};
    for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++) {
        long number = 1;
        while (fail_allocation(number, RULES[i]))
            number += 1 + number / 6;
        assert_true(number > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_failed_allocation_is_an_error_and_the_handle_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
