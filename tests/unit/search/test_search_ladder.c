/* The steps that a plan takes on the way to a start. */
#include "game/position/notation.h"
#include "search/plan.h"
#include "support/games.h"

enum { NAMES_SIZE = 400 };

/* Solves a start, and lists the names of its steps, each with a comma after it. */
static void list_steps(Search *search, unsigned spots, char names[NAMES_SIZE]) {
    Position start = position_start(spots);
    Plan *plan = plan_create(search, &start, false);
    size_t length = 0;
    names[0] = '\0';
    uint64_t began = search_expansions(search);
    for (Step step; plan_next(plan, search_expansions(search) - began, &step);) {
        ProofNumbers proof;
        Error error;
        assert_true(search_run(search, step.couple, step.budget, &proof, &error));
        length += (size_t)snprintf(names + length, NAMES_SIZE - length, "%s,", step.name);
        assert_in_range(length, 1, NAMES_SIZE - 1);
    }
    plan_destroy(plan);
    position_free(&start);
}

static Search *search_for(Rules rules) {
    return search_create(&(SearchSetup){.rules = rules, .memory = 32 << 20});
}

static void a_start_of_five_modulo_six_comes_after_its_halves(void **state) {
    (void)state;
    char names[NAMES_SIZE];
    Search *search = search_for(RULES_NORMAL);
    list_steps(search, 11, names);
    assert_non_null(strstr(names, "0*2.AB|0*2.AB,5 spots,"));
    assert_non_null(strstr(names, "0*5.AB|0*5.AB,11 spots,"));
    search_destroy(search);
}

static void the_halves_of_a_solved_start_are_passed_over(void **state) {
    (void)state;
    char names[NAMES_SIZE];
    Search *search = search_for(RULES_NORMAL);
    Position eleven = position_start(11);
    Error error;
    assert_true(search_add_fact(search, eleven.lands[0], (Fact){.excluded = 1}, &error));
    list_steps(search, 17, names);
    assert_null(strstr(names, "0*5.AB|0*5.AB"));
    assert_non_null(strstr(names, "0*8.AB|0*8.AB,17 spots,"));
    position_free(&eleven);
    search_destroy(search);
}

static void halves_are_passed_over_if_another_move_is_known_to_win(void **state) {
    (void)state;
    char names[NAMES_SIZE];
    const char text[] = "0*2.AB|0*8.AB";
    Search *search = search_for(RULES_NORMAL);
    Position loop = {0};
    Error error;
    assert_true(notation_parse(text, sizeof text - 1, &loop, &error));
    assert_true(search_add_fact(search, loop.lands[0], (Fact){.exact = true}, &error));
    list_steps(search, 11, names);
    assert_non_null(strstr(names, "11 spots,"));
    assert_null(strstr(names, "0*5.AB|0*5.AB"));
    position_free(&loop);
    search_destroy(search);
}

static void other_classes_and_rules_have_only_starts(void **state) {
    (void)state;
    const Rules rules[] = {RULES_NORMAL, RULES_MISERE, RULES_BLACK_WHITE};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        char names[NAMES_SIZE];
        Search *search = search_for(rules[i]);
        list_steps(search, rules[i] == RULES_NORMAL ? 10 : 5, names);
        assert_non_null(strstr(names, "spots,"));
        assert_null(strchr(names, '|'));
        search_destroy(search);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_start_of_five_modulo_six_comes_after_its_halves),
        cmocka_unit_test(the_halves_of_a_solved_start_are_passed_over),
        cmocka_unit_test(halves_are_passed_over_if_another_move_is_known_to_win),
        cmocka_unit_test(other_classes_and_rules_have_only_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
