/* What only a C caller of the library meets. The rest is in tests/python. */
#include "api/sprouts.h"
#include "support/store_fixture.h"

static void results_outlast_other_calls_and_serve_as_their_targets(void **state) {
    (void)state;
    SproutsError error;
    Sprouts *solver = sprouts_open(&(SproutsOptions){.db = "db"}, &error);
    assert_non_null(solver);
    const SproutsAnswer *moves;
    size_t count;
    assert_true(sprouts_moves(solver, "3", false, NULL, &moves, &count, &error));
    size_t losses = 0;
    for (size_t i = 0; i < count; i++) {
        SproutsAnswer answer;
        const char *text = sprouts_canonical(solver, moves[i].position, &error);
        assert_true(sprouts_solve(solver, text, NULL, &answer, &error));
        assert_true(sprouts_solve(solver, answer.position, NULL, &answer, &error));
        assert_string_equal(answer.position, moves[i].position);
        losses += answer.outcome == SPROUTS_LOSS;
    }
    assert_int_equal(count, 3);
    assert_int_equal(losses, 2);
    const SproutsFact *facts;
    assert_true(sprouts_facts(solver, &(SproutsCursor){0}, &facts, &count, &error));
    assert_true(count > 0);
    assert_true(sprouts_moves(solver, facts[0].position, true, NULL, &moves, &count, &error));
    sprouts_close(solver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(results_outlast_other_calls_and_serve_as_their_targets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
