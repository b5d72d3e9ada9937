/* Moves that are proved in rounds, with a stop by the count of expansions in place of the time. */
#include <stdlib.h>

#include "game/movegen/children.h"
#include "study/move_answers.h"
#include "support/games.h"

enum { EXPANSIONS = 12000 };

static bool stop_when_spent(void *engine, Error *error) {
    return engine_report(*(Engine **)engine).expansions < EXPANSIONS ||
           error_set(error, STATUS_STOPPED, "spent");
}

static size_t count_answered(const char *text, bool rounds) {
    Error error;
    Position position = games_parse(text);
    PositionList children;
    assert_true(children_list(&position, RULES_NORMAL, &(WorkLimits){0}, &children, &error));
    Engine *engine = NULL;
    EngineSetup setup = {.memory = 64 << 20, .poll = stop_when_spent, .context = (void *)&engine};
    engine = engine_create(&setup, NULL, &error);
    assert_non_null(engine);
    MoveAnswers moves = {
        .position = &position, .children = &children, .budget = ENGINE_NO_BUDGET, .rounds = rounds};
    assert_false(move_answers_find(engine, &moves, &error));
    assert_int_equal(error.status, STATUS_STOPPED);
    size_t answered = children.count - moves.open;
    free(moves.answers);
    engine_destroy(engine);
    position_list_free(&children);
    position_free(&position);
    return answered;
}

/* The position is out of reach, but a move to the pivot leaves its first land twice, which cancels.
 */
static void a_hard_move_does_not_hide_the_easy_ones(void **state) {
    (void)state;
    const char *text = "121212.1122.11222.111122.12221+121212.1122.11222.111122.12221.A|0*4.A1";
    assert_true(count_answered(text, true) > count_answered(text, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hard_move_does_not_hide_the_easy_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
