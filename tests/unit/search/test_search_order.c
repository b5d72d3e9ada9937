/* Weights, shadows, proof numbers and memory order the search, and change no answer. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "game/position/notation.h"
#include "search/eval/shadow.h"
#include "search/eval/weights.h"
#include "search/plan.h"
#include "support/games.h"
#include "train/sample.h"

/* With `small`, the layers' weights are of a size that training could give. */
static Net *random_net(Rules rules, uint64_t *seed, bool small) {
    const Net *builtin = weights_net(weights_builtin(), RULES_NORMAL);
    Net *net = net_create(rules, builtin->row_count);
    for (uint8_t *byte = (uint8_t *)&net->layers; byte < (uint8_t *)net_owners(net); byte++)
        *byte = (uint8_t)hash_next(seed);
    memcpy(net_owners(net), net_owners(builtin), net->row_count * sizeof(uint16_t));
    NetLayers *layers = &net->layers;
    for (size_t i = 0; small && i < NET_WIDTH * NET_FIRST; i++) {
        layers->first[i] /= 256;
        layers->second[i % (NET_FIRST * NET_SECOND)] /= 16;
        layers->last[i % (NET_SECOND * NET_OUTPUTS)] %= 256;
        layers->first_bias[i % NET_FIRST] = layers->second_bias[i % NET_SECOND] = 0;
        layers->last_bias[i % NET_OUTPUTS] = 0;
    }
    return net;
}

/* Solves in slices of `budget` expansions. */
static Answer answer_of(Search *search, Rules rules, const Position *position, uint64_t budget,
                        uint64_t *expansions) {
    Plan *plan = plan_create(search, position, true);
    Error error;
    Answer answer = plan_answer(plan);
    for (; rules_misere(rules) ? answer.outcome == OUTCOME_UNKNOWN : answer.nimber < 0;
         answer = plan_answer(plan)) {
        if (!plan_run(plan, budget, &error))
            fail_msg("%s: %s", notation_write(position), error.message);
    }
    *expansions += search_expansions(search);
    plan_destroy(plan);
    search_destroy(search);
    return answer;
}

/* Compares a setup with the default one, and checks that it did order the search differently. */
static void assert_same_answers(SearchSetup setup, uint64_t budget) {
    uint64_t seed = games_seed();
    uint64_t usual = 0;
    uint64_t other = 0;
    Rules rules = setup.rules;
    setup.memory = SEARCH_MEMORY_MIN;
    for (unsigned i = 0; i < games_scale(8); i++) {
        Position start = position_start((rules == RULES_NORMAL ? 4 : 5) +
                                        i % (rules_black_white(rules) ? 1 : 3));
        Position position = sample_position(&start, 1 + i % 4, rules, &seed);
        Answer expected =
            answer_of(search_create(&(SearchSetup){.rules = rules, .memory = 64 << 20}), rules,
                      &position, UINT64_MAX, &usual);
        Answer answer = answer_of(search_create(&setup), rules, &position, budget, &other);
        if (answer.outcome != expected.outcome || answer.nimber != expected.nimber)
            fail_msg("%s, %s", notation_write(&position), rules_name(rules));
        position_free(&position);
        position_free(&start);
    }
    assert_int_not_equal(usual, other);
}

static void random_weights_give_the_same_answers(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned trial = 0; trial < 2 * RULES_COUNT; trial += games_hurried() ? 3 : 1) {
        Net *net = random_net(trial / 2, &seed, trial % 2);
        Weights *weights = weights_with_net(NULL, net);
        assert_same_answers((SearchSetup){.rules = trial / 2, .weights = weights}, UINT64_MAX);
        free(weights);
        free(net);
    }
}

static void parameters_at_the_ends_of_their_ranges_give_the_same_answers(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned trial = 0; trial < (games_hurried() ? 2U : 6U); trial++) {
        SearchParams params;
#define PARAM(name, normal, misere, least, most, meaning)                                          \
    params.name = ((const float[]){(float)(least), (float)(most)})[hash_next(&seed) & 1];
#include "search/params.def"
#undef PARAM
        assert_same_answers((SearchSetup){.rules = trial % 2, .params = &params}, UINT64_MAX);
    }
}

/* Small lands differ from their shadows most often, so a shadow taken for a fact would show. */
static void searching_shadows_early_gives_the_same_answers(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (Rules rules = RULES_NORMAL; rules <= RULES_MISERE; rules++) {
        SearchParams params = params_default(rules);
        params.deepening_spots = SHADOW_PERIOD + 1;
        SearchSetup setup = {.rules = rules, .memory = 64 << 20, .params = &params};
        uint64_t never = 0;
        uint64_t early = 0;
        for (unsigned i = 0; i < games_scale(6); i++) {
            Position start = position_start(9);
            Position position = sample_position(&start, i % 3, rules, &seed);
            params.deepening_work = INFINITY;
            Answer expected =
                answer_of(search_create(&setup), rules, &position, UINT64_MAX, &never);
            params.deepening_work = 1;
            Answer answer = answer_of(search_create(&setup), rules, &position, UINT64_MAX, &early);
            if (answer.outcome != expected.outcome || answer.nimber != expected.nimber)
                fail_msg("%s, %s", notation_write(&position), rules_name(rules));
            position_free(&position);
            position_free(&start);
        }
        assert_int_not_equal(never, early);
    }
}

static float loss_number_after(const char *land, const SearchParams *params, uint64_t budget) {
    Search *search = search_create(&(SearchSetup){.memory = 64 << 20, .params = params});
    Position position = games_parse(land);
    ProofNumbers proof;
    Error error;
    assert_true(search_run(search, (Couple){position.lands[0], 0}, budget, &proof, &error));
    position_free(&position);
    search_destroy(search);
    return proof.loss;
}

static void an_open_shadow_raises_a_couples_numbers(void **state) {
    (void)state;
    SearchParams params = params_default(RULES_NORMAL);
    params.deepening_work = 16;
    params.expansion_cost = 0;
    params.deepening_open = 0;
    float plain = loss_number_after("0*8.A|0*14.A", &params, 100);
    float no_shadow = loss_number_after("0*8.A|0*8.A", &params, 100);
    params.deepening_open = 3;
    assert_true(loss_number_after("0*8.A|0*14.A", &params, 100) > 4 * plain);
    assert_float_equal(loss_number_after("0*8.A|0*8.A", &params, 100) / no_shadow, 1, 0.001);
}

static void note_least_work(void *least, const Child *child) {
    *(float *)least = fminf(*(float *)least, child->work);
}

/* The work of the open child that has had least, after a search of 27 spots that is cut short. */
static float least_work_of_a_child(const SearchParams *params, uint64_t budget) {
    Search *search = search_create(&(SearchSetup){.memory = 64 << 20, .params = params});
    Position start = position_start(27);
    Couple couple = {start.lands[0], 0};
    ProofNumbers proof;
    Error error;
    float least = INFINITY;
    assert_true(search_run(search, couple, budget, &proof, &error));
    assert_true(search_children(search, couple, note_least_work, &least, &error));
    assert_true(isfinite(least));
    position_free(&start);
    search_destroy(search);
    return least;
}

static void a_costly_couple_gives_every_child_a_share(void **state) {
    (void)state;
    enum { BUDGET = 4000, CHILDREN = 15, SOME_WORK = BUDGET / CHILDREN / 8 };
    SearchParams params = params_default(RULES_NORMAL);
    params.even_win = params.even_loss = 0.5F;
    params.even_work = BUDGET + 1;
    assert_true(least_work_of_a_child(&params, BUDGET) < SOME_WORK);
    params.even_work = 16;
    assert_true(least_work_of_a_child(&params, BUDGET) >= SOME_WORK);
}

static void sharing_all_work_evenly_gives_the_same_answers(void **state) {
    (void)state;
    for (Rules rules = RULES_NORMAL; rules <= RULES_MISERE; rules++) {
        SearchParams params = params_default(rules);
        params.even_work = 0;
        params.even_win = params.even_loss = 100;
        assert_same_answers((SearchSetup){.rules = rules, .params = &params}, UINT64_MAX);
    }
}

static void count_false_claim(void *count, Key key, Fact claim, Fact fact) {
    (void)key;
    assert_int_equal(fact_merge(&claim, fact), FACT_CONTRADICTS);
    ++*(unsigned *)count;
}

static void claim_truly(void *search, Key key, Fact fact) {
    search_add_claim(search, key, fact);
}

static void claim_falsely(void *search, Key key, Fact fact) {
    search_add_claim(
        search, key,
        (Fact){.exact = true,
               .nimber = (uint8_t)(fact.exact ? fact.nimber ^ 1 : __builtin_ctz(fact.excluded))});
}

static void true_claims_save_work_and_false_ones_are_named(void **state) {
    (void)state;
    Position start = position_start(9);
    for (unsigned truly = 0; truly <= 1; truly++) {
        unsigned named = 0;
        uint64_t alone = 0;
        uint64_t claimed = 0;
        SearchSetup setup = {.memory = 64 << 20,
                             .without = TECHNIQUE_NET,
                             .false_claim = count_false_claim,
                             .context = &named};
        Search *second = search_create(&setup);
        setup.learned = truly ? claim_truly : claim_falsely;
        setup.context = second;
        assert_int_equal(
            answer_of(search_create(&setup), RULES_NORMAL, &start, UINT64_MAX, &alone).nimber, 1);
        assert_true(fact_is_empty(search_fact(second, start.lands[0])));
        assert_int_equal(answer_of(second, RULES_NORMAL, &start, UINT64_MAX, &claimed).nimber, 1);
        assert_true(truly ? named == 0 && claimed < alone : named > 0);
    }
    position_free(&start);
}

static void no_technique_decides_an_answer(void **state) {
    (void)state;
    assert_same_answers((SearchSetup){.without = TECHNIQUE_NET | TECHNIQUE_SHADOW |
                                                 TECHNIQUE_LADDER | TECHNIQUE_LAZY},
                        UINT64_MAX);
}

static void a_search_can_stop_after_every_expansion(void **state) {
    (void)state;
    assert_same_answers((SearchSetup){0}, 1);
}

static void a_search_that_forgets_still_finishes(void **state) {
    (void)state;
    void *memory = alloc_map(TT_BYTES_MIN);
    Tt *table = tt_format(memory, TT_BYTES_MIN);
    Position start = position_start(games_hurried() ? 12 : 24);
    uint64_t expansions = 0;
    SearchSetup setup = {.table = table, .memory = SEARCH_MEMORY_MIN};
    assert_int_equal(
        answer_of(search_create(&setup), RULES_NORMAL, &start, UINT64_MAX, &expansions).nimber, 0);
    assert_true(games_hurried() || expansions > tt_capacity(table) / 2);
    position_free(&start);
    alloc_unmap(memory, TT_BYTES_MIN);
}

/* Numbers that fall or are forgotten can bring the search back to a threshold that it is already
 * at. */
static void a_threshold_that_is_always_reached_only_delays_the_proof(void **state) {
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
        Net *net = random_net(RULES_NORMAL, &seed, trial % 2);
        uint16_t rows[600];
        for (size_t i = 0; i < 600; i++)
            rows[i] = (uint16_t)(hash_next(&seed) % net->row_count);
        int16_t first[NET_OUTPUTS];
        unsigned k = 0;
        for (const Kernel *kernel; (kernel = net_kernel(k)); k++) {
            Vector start;
            Vector land = {0};
            int16_t outputs[NET_OUTPUTS];
            kernel->sum_rows(net, rows, trial < 2 ? 9 : 600, &start);
            kernel->add_region(net, &start, rows + 9, 4, &land);
            kernel->add_region(net, &(Vector){0}, rows + 13, 7, &land);
            kernel->finish(net, &land, outputs);
            if (k == 0)
                memcpy(first, outputs, sizeof first);
            assert_memory_equal(outputs, first, sizeof first);
        }
        assert_string_equal(net_kernel(k - 1)->name, "portable");
        free(net);
    }
}

static void damaged_weights_are_refused(void **state) {
    (void)state;
    Error error;
    Net *net = net_create(RULES_MISERE, NET_ROWS_UNIT);
    net->widths[1]++;
    Weights *weights = weights_with_net(NULL, net);
    assert_null(weights_load(weights, weights->size, &error));
    assert_non_null(strstr(error.message, "layers of 64, 65"));
    free(weights);
    free(net);
    size_t size = weights_builtin()->size;
    weights = weights_load(weights_builtin(), size, &error);
    assert_non_null(weights);
    assert_null(weights_load(weights, size - 1, &error));
    weights->net_count++;
    assert_null(weights_load(weights, size, &error));
    assert_non_null(strstr(error.message, "does not fit"));
    ((uint8_t *)weights)[size - 1] ^= 1;
    assert_null(weights_load(weights, size, &error));
    assert_non_null(strstr(error.message, "checksum"));
    weights->version = 3;
    assert_null(weights_load(weights, size, &error));
    assert_non_null(strstr(error.message, "version 3"));
    free(weights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_weights_give_the_same_answers),
        cmocka_unit_test(parameters_at_the_ends_of_their_ranges_give_the_same_answers),
        cmocka_unit_test(searching_shadows_early_gives_the_same_answers),
        cmocka_unit_test(an_open_shadow_raises_a_couples_numbers),
        cmocka_unit_test(a_costly_couple_gives_every_child_a_share),
        cmocka_unit_test(sharing_all_work_evenly_gives_the_same_answers),
        cmocka_unit_test(true_claims_save_work_and_false_ones_are_named),
        cmocka_unit_test(no_technique_decides_an_answer),
        cmocka_unit_test(a_search_can_stop_after_every_expansion),
        cmocka_unit_test(a_search_that_forgets_still_finishes),
        cmocka_unit_test(a_threshold_that_is_always_reached_only_delays_the_proof),
        cmocka_unit_test(every_kernel_gives_the_same_numbers),
        cmocka_unit_test(damaged_weights_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
