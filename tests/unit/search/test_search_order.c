/* Weights, shadows, proof numbers and memory order the search, and change no answer. */
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "game/position/notation.h"
#include "search/eval/net.h"
#include "search/plan.h"
#include "support/games.h"
#include "train/sample.h"

/* With `small`, the layers' weights are of a size that training could give. */
static Weights *random_weights(uint64_t *seed, bool small) {
    Weights *weights = alloc_zeroed(1, sizeof *weights);
    for (size_t i = offsetof(Weights, rows); i < sizeof *weights; i++)
        ((uint8_t *)weights)[i] = (uint8_t)hash_next(seed);
    memcpy(weights->owners, weights_builtin()->owners, sizeof weights->owners);
    for (size_t i = 0; small && i < NET_WIDTH * NET_FIRST; i++) {
        weights->first[i] /= 256;
        weights->second[i % (NET_FIRST * NET_SECOND)] /= 16;
        weights->last[i % (NET_SECOND * NET_OUTPUTS)] %= 256;
        weights->first_bias[i % NET_FIRST] = weights->second_bias[i % NET_SECOND] = 0;
        weights->last_bias[i % NET_OUTPUTS] = 0;
    }
    weights_seal(weights);
    return weights;
}

/* Solves in slices of `budget` expansions. */
static int nimber_of(const SearchSetup *setup, const Position *position, uint64_t budget,
                     uint64_t *expansions) {
    Search *search = search_create(setup);
    Plan *plan = plan_create(search, position, true);
    Error error;
    while (plan_answer(plan).nimber < 0) {
        if (!plan_run(plan, budget, &error))
            fail_msg("%s: %s", notation_write(position), error.message);
    }
    int nimber = plan_answer(plan).nimber;
    *expansions += search_expansions(search);
    plan_destroy(plan);
    search_destroy(search);
    return nimber;
}

/* Compares a setup with the default one, and checks that it did order the search differently. */
static void assert_same_nimbers(SearchSetup setup, uint64_t budget) {
    uint64_t seed = games_seed();
    uint64_t usual = 0;
    uint64_t other = 0;
    setup.memory = SEARCH_MEMORY_MIN;
    for (unsigned i = 0; i < games_scale(8); i++) {
        Position start = position_start(4 + i % 3);
        Position position = sample_position(&start, 1 + i % 4, RULES_NORMAL, &seed);
        int nimber = nimber_of(&(SearchSetup){.memory = 64 << 20}, &position, UINT64_MAX, &usual);
        if (nimber_of(&setup, &position, budget, &other) != nimber)
            fail_msg("%s: expected nimber %d", notation_write(&position), nimber);
        position_free(&position);
        position_free(&start);
    }
    assert_int_not_equal(usual, other);
}

static void random_weights_give_the_same_answers(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (int small = 0; small <= 1; small++) {
        Weights *weights = random_weights(&seed, small);
        assert_same_nimbers((SearchSetup){.weights = weights}, UINT64_MAX);
        free(weights);
    }
}

static void no_technique_decides_an_answer(void **state) {
    (void)state;
    assert_same_nimbers((SearchSetup){.without = TECHNIQUE_NET | TECHNIQUE_SHADOW |
                                                 TECHNIQUE_LADDER | TECHNIQUE_LAZY},
                        UINT64_MAX);
}

static void a_search_can_stop_after_every_expansion(void **state) {
    (void)state;
    assert_same_nimbers((SearchSetup){0}, 1);
}

static void a_search_that_forgets_still_finishes(void **state) {
    (void)state;
    void *memory = alloc_map(TT_BYTES_MIN);
    Tt *table = tt_format(memory, TT_BYTES_MIN);
    Position start = position_start(18);
    uint64_t expansions = 0;
    SearchSetup setup = {.table = table, .memory = SEARCH_MEMORY_MIN};
    assert_int_equal(nimber_of(&setup, &start, UINT64_MAX, &expansions), 0);
    assert_true(expansions > tt_capacity(table) / 2);
    position_free(&start);
    alloc_unmap(memory, TT_BYTES_MIN);
}

/* Numbers that fall or are forgotten can bring the search back to a limit that it is already at. */
static void a_limit_that_is_always_reached_only_delays_the_proof(void **state) {
    (void)state;
    Search *search = search_create(&(SearchSetup){.memory = SEARCH_MEMORY_MIN});
    Position start = position_start(6);
    Couple couple = {start.lands[0], 0};
    ProofNumbers proof = {1, 1};
    Error error;
    for (unsigned run = 0; run < 1000000 && proof.win > 0 && proof.loss > 0; run++)
        assert_true(
            search_run_within(search, couple, UINT64_MAX, (ProofNumbers){0, 0}, &proof, &error));
    assert_int_equal(fact_outcome(search_fact(search, couple.key), 0), OUTCOME_LOSS);
    position_free(&start);
    search_destroy(search);
}

static void every_kernel_gives_the_same_numbers(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned trial = 0; trial < 4; trial++) {
        Weights *weights = random_weights(&seed, trial % 2);
        uint16_t rows[600];
        for (size_t i = 0; i < 600; i++)
            rows[i] = (uint16_t)(hash_next(&seed) % NET_ROWS);
        int16_t first[NET_OUTPUTS];
        unsigned k = 0;
        for (const Kernel *kernel; (kernel = net_kernel(k)); k++) {
            Vector start;
            Vector land = {0};
            int16_t outputs[NET_OUTPUTS];
            kernel->sum_rows(weights, rows, trial < 2 ? 9 : 600, &start);
            kernel->add_region(weights, &start, rows + 9, 4, &land);
            kernel->add_region(weights, &(Vector){0}, rows + 13, 7, &land);
            kernel->finish(weights, &land, outputs);
            if (k == 0)
                memcpy(first, outputs, sizeof first);
            assert_memory_equal(outputs, first, sizeof first);
        }
        assert_string_equal(net_kernel(k - 1)->name, "portable");
        free(weights);
    }
}

static void damaged_weights_are_refused(void **state) {
    (void)state;
    Error error;
    Weights *weights = weights_load(weights_builtin(), sizeof(Weights), &error);
    assert_non_null(weights);
    assert_in_range(sizeof(Weights), 1, 2000000);
    assert_null(weights_load(weights, sizeof *weights - 1, &error));
    weights->last[7] ^= 1;
    assert_null(weights_load(weights, sizeof *weights, &error));
    assert_non_null(strstr(error.message, "checksum"));
    weights->version = 2;
    assert_null(weights_load(weights, sizeof *weights, &error));
    assert_non_null(strstr(error.message, "version 2"));
    free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_weights_give_the_same_answers),
        cmocka_unit_test(no_technique_decides_an_answer),
        cmocka_unit_test(a_search_can_stop_after_every_expansion),
        cmocka_unit_test(a_search_that_forgets_still_finishes),
        cmocka_unit_test(a_limit_that_is_always_reached_only_delays_the_proof),
        cmocka_unit_test(every_kernel_gives_the_same_numbers),
        cmocka_unit_test(damaged_weights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
