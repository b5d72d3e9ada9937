#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/engine.h"
#include "game/position/notation.h"
#include "support/store_fixture.h"

/* No test will see it solved. */
#define HARD "0*6.1.12.112.A|0*6.2.122.A"

static Position parse(const char *text) {
    Position position = {0};
    Error error;
    assert_true(notation_parse(text, strlen(text), &position, &error));
    return position;
}

static Engine *create(EngineSetup setup) {
    Error error;
    setup.memory = 128 << 20;
    Engine *engine = engine_create(&setup, NULL, &error);
    assert_non_null(engine);
    return engine;
}

static EngineTarget solve(Engine *engine, const char *text, uint64_t budget) {
    Position position = parse(text);
    EngineTarget target = {.position = &position};
    Error error;
    assert_true(engine_solve(engine, &target, budget, &error));
    position_free(&position);
    target.position = NULL;
    return target;
}

typedef struct {
    Engine *engine;
    uint64_t end;
} Limit;

static bool stop_at_limit(void *context, Error *error) {
    const Limit *limit = context;
    return engine_report(limit->engine).expansions < limit->end ||
           error_set(error, STATUS_STOPPED, "stopped");
}

static void engines_in_one_process_share_nothing(void **state) {
    (void)state;
    Engine *normal = create((EngineSetup){.rules = RULES_NORMAL});
    Engine *misere = create((EngineSetup){.rules = RULES_MISERE});
    assert_int_equal(solve(normal, "0*6", ENGINE_NO_BUDGET).answer.outcome, OUTCOME_LOSS);
    assert_false(solve(misere, "0*6", 0).solved);
    assert_int_equal(solve(misere, "0*6", ENGINE_NO_BUDGET).answer.outcome, OUTCOME_WIN);
    assert_int_equal(solve(normal, "0*6", 0).answer.outcome, OUTCOME_LOSS);
    engine_destroy(normal);
    engine_destroy(misere);
}

static void rounds_solve_the_easy_targets_before_a_stop_which_does_not_last(void **state) {
    (void)state;
    Position positions[] = {parse(HARD), parse("0*99+0*99+0*5")};
    for (int rounds = 0; rounds < 2; rounds++) {
        Limit limit = {.end = 1000};
        limit.engine = create((EngineSetup){.poll = stop_at_limit, .context = &limit});
        EngineTarget targets[] = {{.position = &positions[0]}, {.position = &positions[1]}};
        EngineBatch batch = {targets, 2, ENGINE_NO_BUDGET, .rounds = rounds};
        Error error;
        assert_false(engine_solve_all(limit.engine, &batch, &error));
        assert_int_equal(error.status, STATUS_STOPPED);
        assert_false(targets[0].solved);
        assert_int_equal(targets[1].expansions > 0, rounds);
        assert_true(targets[1].solved || !rounds);
        limit.end = UINT64_MAX;
        assert_int_equal(solve(limit.engine, "0*7", ENGINE_NO_BUDGET).answer.outcome, OUTCOME_LOSS);
        engine_destroy(limit.engine);
    }
    position_free(&positions[0]);
    position_free(&positions[1]);
}

static History *stored_history(Store *store) {
    History *history = calloc(1, sizeof *history);
    uint8_t *bytes;
    size_t size;
    Error error;
    assert_true(store_history(store, RULES_NORMAL, &bytes, &size, &error));
    history_decode(history, (Bytes){bytes, size});
    free(bytes);
    return history;
}

static void run(Store *store, const char *target, uint64_t budget) {
    Engine *engine = create((EngineSetup){.store = store, .record = true});
    Error error;
    (void)solve(engine, target, budget);
    assert_true(engine_commit(engine, JOB_STOPPED, &error));
    engine_destroy(engine);
}

static void a_resumed_run_goes_straight_to_its_step(void **state) {
    (void)state;
    Error error;
    Store *store = store_open("db", STORE_WRITE, &error);
    run(store, "0*47", 1);
    /* As if that run had given up all steps but the last, none of which is solved. */
    History *history = stored_history(store);
    uint32_t last = history->targets[0].steps - 1;
    assert_true(last > history->targets[0].step);
    history->targets[0].step = last;
    Buffer bytes = {0};
    history_encode(history, &history->view, &bytes);
    store_put_history(store, RULES_NORMAL, buffer_bytes(&bytes));
    assert_true(store_commit(store, NULL, (Bytes){0}, &error));
    history_free(history);
    free(history);

    run(store, "0*47", 20);
    history = stored_history(store);
    assert_true(history->view.record.step >= last);
    assert_int_equal(history->totals.runs, 2);
    assert_int_equal(history->totals.expansions, history->view.record.expansions);
    history_free(history);

    for (size_t size = 0; size < bytes.size; size++) {
        *history = (History){0};
        history_decode(history, (Bytes){bytes.bytes, size});
        assert_int_equal(history->totals.runs, 0);
    }
    free(history);
    free(bytes.bytes);
    store_close(store);
}

/* Lands that no test meets. */
static Position filler(unsigned number) {
    char text[64];
    (void)snprintf(text, sizeof text, "0*%u.A|0*%u.1AB|0*%u.B2", 10 + number % 50,
                   10 + number / 50 % 50, 10 + number / 2500);
    return parse(text);
}

static void a_short_solve_uses_a_large_database_without_loading_it(void **state) {
    (void)state;
    enum { FILLERS = 100000 };
    Error error;
    Store *store = store_open("db", STORE_WRITE, &error);
    run(store, "0*9", ENGINE_NO_BUDGET);
    for (unsigned i = 0; i < FILLERS; i++) {
        Position land = filler(i);
        store_put(store, RULES_NORMAL, land.lands[0], (Fact){.excluded = 1U << 30, .cost = 9});
        position_free(&land);
    }
    assert_true(store_commit(store, NULL, (Bytes){0}, &error));

    Engine *engine = create((EngineSetup){.store = store});
    assert_int_equal(solve(engine, "0*2.1AB|0*2.2AB", ENGINE_NO_BUDGET).solved, true);
    unsigned loaded[2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < FILLERS; i += 100) {
            Position land = filler(i);
            loaded[pass] += !fact_is_empty(search_fact(engine_search(engine), land.lands[0]));
            position_free(&land);
        }
        if (!pass)
            (void)solve(engine, HARD, FILLERS / 40);
    }
    assert_in_range(loaded[0], 0, 700);
    assert_in_range(loaded[1], 950, 1000); /* a growing table forgets a few */
    engine_destroy(engine);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_in_one_process_share_nothing),
        cmocka_unit_test(rounds_solve_the_easy_targets_before_a_stop_which_does_not_last),
        FIXTURE_TEST(a_resumed_run_goes_straight_to_its_step),
        FIXTURE_TEST(a_short_solve_uses_a_large_database_without_loading_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
