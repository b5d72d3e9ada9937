/* How numbers follow from children's, and which heap is tried for a nimber. */
#include "game/position/notation.h"
#include "search/dfpn/child.h"
#include "search/dfpn/pn_backup.h"
#include "search/plan.h"
#include "support/games.h"

/* Nearly sure of the nimber 6. */
static const Estimate HIGH = {.chance = {9, 9, 9, 9, 9, 9, 65000, 9}, .size = 5000};

static void a_threshold_is_reached_just_where_the_inverse_says(void **state) {
    (void)state;
    const Rules RULES[] = {RULES_NORMAL, RULES_MISERE};
    for (unsigned trial = 0; trial < 2 * 40; trial++) {
        SearchParams params = params_default(RULES[trial % 2]);
        PnBackup backup = pn_backup_of(&params, &HIGH, (Fact){0}, trial % 7);
        float work = (float)(trial * trial);
        ChildTotals totals = {{1e4F * (float)(1 + trial), 3e6F + 1e5F * work}, work / 2};
        ProofNumbers now = pn_backup(&backup, totals, work);
        ProofNumbers threshold = {2 * now.win, 3 * now.loss};
        ProofNumbers room = pn_backup_thresholds(&backup, threshold, totals, work);
        assert_true(room.win > totals.proof.win && room.loss > totals.proof.loss);
        for (unsigned step = 9; step <= 10; step++) {
            ChildTotals winning = totals;
            ChildTotals losing = totals;
            winning.proof.win = room.win * ((float)step / 10);
            losing.proof.loss = room.loss * ((float)step / 10);
            assert_int_equal(pn_backup(&backup, winning, work).win >= threshold.win, step == 10);
            assert_int_equal(pn_backup(&backup, losing, work).loss >= threshold.loss, step == 10);
        }
    }
}

static void work_in_open_children_counts_for_more_than_work_that_is_done(void **state) {
    (void)state;
    SearchParams params = params_default(RULES_NORMAL);
    PnBackup backup = pn_backup_of(&params, &HIGH, (Fact){0}, 6);
    ProofNumbers children = {1e7F, 1e8F};
    float fresh = pn_backup(&backup, (ChildTotals){children, 0}, 0).loss;
    float done = pn_backup(&backup, (ChildTotals){children, 0}, 1000).loss;
    float stuck = pn_backup(&backup, (ChildTotals){children, 1000}, 1000).loss;
    assert_true(fresh < done && done / fresh < stuck / done);
}

static void open_numbers_stay_open(void **state) {
    (void)state;
    SearchParams params = params_default(RULES_NORMAL);
    PnBackup backup = pn_backup_of(&params, &HIGH, (Fact){0}, 0);
    ChildTotals vast = {{PN_INFINITY, 100 * PN_INFINITY}, 1e15F};
    ProofNumbers low = pn_backup(&backup, (ChildTotals){{0, 0}, 0}, 0);
    ProofNumbers high = pn_backup(&backup, vast, 1e15F);
    ProofNumbers room =
        pn_backup_thresholds(&backup, (ProofNumbers){PN_INFINITY, PN_INFINITY}, vast, 1e15F);
    assert_true(low.win > 0 && low.loss > 0);
    assert_true(high.win < PN_INFINITY && high.loss < PN_INFINITY);
    assert_true(room.win >= PN_INFINITY && room.loss >= PN_INFINITY);
}

static void a_smaller_land_is_tried_at_its_lowest_open_heap(void **state) {
    (void)state;
    PnTable numbers = pn_table_create(NULL, 1 << 20);
    Component parts[2] = {{.hash = 1, .estimate = HIGH, .fact.excluded = 0x0B},
                          {.hash = 2, .estimate = HIGH}};
    ChildEntry child = {.components = parts, .count = 2};
    SearchParams params = params_default(RULES_NORMAL);
    assert_int_equal(child_update(&child, &numbers, &params), OUTCOME_UNKNOWN);
    assert_int_equal(estimate_likeliest(&HIGH, parts[0].fact), 6);
    assert_int_equal(child.next, 0);
    assert_int_equal(child.next_heap, 2);
    assert_true(child.lower && !child.last);
    pn_table_destroy(&numbers);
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
        assert_true(search_run(search, step.couple, UINT64_MAX, &(ProofNumbers){0}, &error));
    }
    assert_int_equal(plan_answer(plan).nimber, 4);
    plan_destroy(plan);
    search_destroy(search);
    position_free(&position);
}

static void a_plan_gives_up_a_costly_step_but_not_a_shadow(void **state) {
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
        cmocka_unit_test(a_threshold_is_reached_just_where_the_inverse_says),
        cmocka_unit_test(work_in_open_children_counts_for_more_than_work_that_is_done),
        cmocka_unit_test(open_numbers_stay_open),
        cmocka_unit_test(a_smaller_land_is_tried_at_its_lowest_open_heap),
        cmocka_unit_test(a_plan_seeks_a_nimber_from_heap_0_upwards),
        cmocka_unit_test(a_plan_gives_up_a_costly_step_but_not_a_shadow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
