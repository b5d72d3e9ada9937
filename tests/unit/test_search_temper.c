/* How numbers follow from children's, and which heap is tried for a nimber. */
#include "game/position/notation.h"
#include "search/branch.h"
#include "search/plan.h"
#include "search/temper.h"
#include "support/games.h"

/* Nearly sure of the nimber 6. */
static const Estimate HIGH = {.chance = {9, 9, 9, 9, 9, 9, 65000, 9}, .size = 5000};

static void a_limit_is_reached_just_where_its_reverse_says(void **state) {
    (void)state;
    const Rules RULES[] = {RULES_NORMAL, RULES_MISERE};
    for (unsigned trial = 0; trial < 2 * 40; trial++) {
        Temper temper = temper_of(RULES[trial % 2], &HIGH, (Fact){0}, trial % 7);
        float work = (float)(trial * trial);
        Brood brood = {{1e4F * (float)(1 + trial), 3e6F + 1e5F * work}, work / 2};
        Proof now = temper_numbers(&temper, brood, work);
        Proof limit = {2 * now.win, 3 * now.loss};
        Proof room = temper_limit(&temper, limit, brood, work);
        assert_true(room.win > brood.proof.win && room.loss > brood.proof.loss);
        for (unsigned step = 9; step <= 10; step++) {
            Brood winning = brood;
            Brood losing = brood;
            winning.proof.win = room.win * ((float)step / 10);
            losing.proof.loss = room.loss * ((float)step / 10);
            assert_int_equal(temper_numbers(&temper, winning, work).win >= limit.win, step == 10);
            assert_int_equal(temper_numbers(&temper, losing, work).loss >= limit.loss, step == 10);
        }
    }
}

static void work_in_open_children_counts_for_more_than_work_that_is_done(void **state) {
    (void)state;
    Temper temper = temper_of(RULES_NORMAL, &HIGH, (Fact){0}, 6);
    Proof children = {1e7F, 1e8F};
    float fresh = temper_numbers(&temper, (Brood){children, 0}, 0).loss;
    float done = temper_numbers(&temper, (Brood){children, 0}, 1000).loss;
    float stuck = temper_numbers(&temper, (Brood){children, 1000}, 1000).loss;
    assert_true(fresh < done && done / fresh < stuck / done);
}

static void open_numbers_stay_open(void **state) {
    (void)state;
    Temper temper = temper_of(RULES_NORMAL, &HIGH, (Fact){0}, 0);
    Brood vast = {{PROOF_NEVER, 100 * PROOF_NEVER}, 1e15F};
    Proof low = temper_numbers(&temper, (Brood){{0, 0}, 0}, 0);
    Proof high = temper_numbers(&temper, vast, 1e15F);
    Proof room = temper_limit(&temper, (Proof){PROOF_NEVER, PROOF_NEVER}, vast, 1e15F);
    assert_true(low.win > 0 && low.loss > 0);
    assert_true(high.win < PROOF_NEVER && high.loss < PROOF_NEVER);
    assert_true(room.win >= PROOF_NEVER && room.loss >= PROOF_NEVER);
}

static void a_smaller_land_is_tried_at_its_lowest_open_heap(void **state) {
    (void)state;
    Numbers numbers = numbers_create(NULL, 1 << 20);
    Part parts[2] = {{.hash = 1, .estimate = HIGH, .fact.excluded = 0x0B},
                     {.hash = 2, .estimate = HIGH}};
    Branch branch = {.parts = parts, .count = 2};
    assert_int_equal(branch_weigh(&branch, &numbers), OUTCOME_UNKNOWN);
    assert_int_equal(estimate_likeliest(&HIGH, parts[0].fact), 6);
    assert_int_equal(branch.next, 0);
    assert_int_equal(branch.next_heap, 2);
    assert_true(branch.lower && !branch.last);
    numbers_destroy(&numbers);
}

static void a_plan_seeks_a_nimber_from_heap_0_upwards(void **state) {
    (void)state;
    Position position;
    Error error;
    assert_true(notation_parse("12A2|A.12", 9, &position, &error));
    Search *search = search_create(&(SearchSetup){.memory = SEARCH_MEMORY_MIN});
    Plan *plan = plan_create(search, &position, true);
    for (Step step; plan_next(plan, 0, &step);) {
        Fact fact = search_fact(search, step.couple.key);
        for (unsigned lower = 0; lower < step.couple.heap; lower++)
            assert_int_equal(fact_outcome(fact, lower), OUTCOME_WIN);
        assert_true(search_run(search, step.couple, UINT64_MAX, &(Proof){0}, &error));
    }
    assert_int_equal(plan_answer(plan).nimber, 4);
    plan_destroy(plan);
    search_destroy(search);
    position_free(&position);
}

static void a_plan_gives_up_a_costly_rung_but_not_a_shadow(void **state) {
    (void)state;
    Position position = position_start(30);
    Search *search = search_create(&(SearchSetup){.memory = SEARCH_MEMORY_MIN});
    Plan *plan = plan_create(search, &position, false);
    Step step;
    assert_true(plan_next(plan, 0, &step));
    uint64_t allowed = step.budget;
    assert_true(plan_next(plan, allowed - 1, &step));
    assert_string_equal(step.name, "5 spots");
    assert_int_equal(step.budget, 1);
    for (uint64_t work = allowed; work < UINT32_MAX; work *= 100) {
        assert_true(plan_next(plan, work, &step));
        assert_string_equal(step.name, "6 spots");
    }
    plan_destroy(plan);
    search_destroy(search);
    position_free(&position);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_is_reached_just_where_its_reverse_says),
        cmocka_unit_test(work_in_open_children_counts_for_more_than_work_that_is_done),
        cmocka_unit_test(open_numbers_stay_open),
        cmocka_unit_test(a_smaller_land_is_tried_at_its_lowest_open_heap),
        cmocka_unit_test(a_plan_seeks_a_nimber_from_heap_0_upwards),
        cmocka_unit_test(a_plan_gives_up_a_costly_rung_but_not_a_shadow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
