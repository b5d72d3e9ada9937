/* What a worker asks of its search: numbers that a host shares, and a run that is cut short. */
#include "base/alloc.h"
#include "search/search.h"
#include "support/games.h"

enum { NUMBERS_BYTES = 1 << 20, SPOTS = 39 };

static void searches_that_share_numbers_see_each_others_work(void **state) {
    (void)state;
    SearchSetup setup = {.memory = SEARCH_MEMORY_MIN,
                         .numbers = alloc_map(NUMBERS_BYTES),
                         .pn_table_size = NUMBERS_BYTES};
    Search *first = search_create(&setup);
    Search *second = search_create(&setup);
    Position start = position_start(SPOTS);
    Couple couple = {start.lands[0], 0};
    assert_true(search_prior(second, couple).work == 0);
    ProofNumbers proof;
    Error error;
    assert_true(search_run(first, couple, 300, &proof, &error));
    search_destroy(first);
    ProofNumbers seen = search_proof(second, couple);
    assert_memory_equal(&seen, &proof, sizeof proof);
    assert_in_range((uint64_t)search_prior(second, couple).work, 256, 511);
    search_destroy(second);
    position_free(&start);
    alloc_unmap(setup.numbers, NUMBERS_BYTES);
}

typedef struct {
    Search *search;
    uint64_t deadline;
} Cut;

static bool cut_short(void *context) {
    Cut *cut = context;
    if (!cut->deadline)
        cut->deadline = search_expansions(cut->search) + 7;
    search_lower_deadline(cut->search, cut->deadline);
    search_lower_deadline(cut->search, UINT64_MAX);
    return true;
}

static void a_shortened_run_ends_at_its_deadline(void **state) {
    (void)state;
    Cut cut = {0};
    cut.search = search_create(
        &(SearchSetup){.memory = SEARCH_MEMORY_MIN, .poll = cut_short, .context = &cut});
    Position start = position_start(SPOTS);
    ProofNumbers proof;
    Error error;
    assert_true(search_run(cut.search, (Couple){start.lands[0], 0}, 5000, &proof, &error));
    assert_int_equal(search_expansions(cut.search), cut.deadline);
    search_destroy(cut.search);
    position_free(&start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_that_share_numbers_see_each_others_work),
        cmocka_unit_test(a_shortened_run_ends_at_its_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
