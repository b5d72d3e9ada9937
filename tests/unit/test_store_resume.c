/* What a long solve asks of the store: the journal, facts put off, and a preload in turns. */
#include <stdlib.h>

#include "store/exchange/exchange.h"
#include "store/internal.h"
#include "support/store_fixture.h"

enum { NUMBERS = 20000 };

typedef struct {
    Preload preload;
    unsigned stored[NUMBERS], noted[NUMBERS]; /* how often each came */
    unsigned stored_count, noted_count, turns;
    uint32_t first_noted;
} Seen;

static bool see(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Seen *seen = context;
    uint32_t number = fixture_number(key);
    assert_true(fixture_same_fact(fact, fixture_fact(number)));
    if (seen->preload.stage != PRELOAD_JOURNAL) {
        seen->stored[number]++;
        seen->stored_count++;
        return true;
    }
    seen->noted[number]++;
    if (!seen->noted_count++)
        seen->first_noted = number;
    return true;
}

/* With a commit between each two turns. The caller frees the result. */
static Seen *load(Store *store, uint64_t limit, uint64_t in_order) {
    Seen *seen = alloc_zeroed(1, sizeof *seen);
    seen->preload = (Preload){.limit = limit, .in_order = in_order, .visit = see, .context = seen};
    for (Error error; seen->preload.stage != PRELOAD_DONE; seen->turns++) {
        fixture_require(store_preload_some(store, &seen->preload, 1000, &error), &error);
        fixture_commit(store);
    }
    return seen;
}

static void take(Store *store, FactTaker *put, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        FixtureKey key = fixture_key(number);
        put(store, RULES_NORMAL, (Key){key.bytes, key.size}, fixture_fact(number));
    }
}

static void release(Store *store, Rules rules, size_t count, size_t bytes) {
    Error error;
    fixture_require(store_release(store, rules, count, bytes, &error), &error);
}

static int64_t known(Store *store, uint32_t first, uint32_t end) {
    Error error;
    return fixture_count_known(store, first, end, &error);
}

static void boundary_symmetry_give_each_fact_once_and_then_the_journal(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    take(store, store_put, 0, 9000);
    take(store, store_put_journal, 9000, 12000);
    fixture_commit(store);
    assert_int_equal(known(store, 9000, 12000), 0);
    for (uint64_t in_order = 0; in_order <= 9000; in_order += 9000) {
        Seen *seen = load(store, UINT64_MAX, in_order);
        for (uint32_t number = 0; number < 12000; number++) {
            assert_int_equal(seen->stored[number], number < 9000);
            assert_int_equal(seen->noted[number], number >= 9000);
        }
        assert_true(seen->turns >= 12 && seen->preload.whole);
        free(seen);
    }
    Seen *seen = load(store, 10000, 0);
    assert_int_equal(seen->stored_count, 9000);
    assert_int_equal(seen->noted_count, 1000);
    free(seen);
    seen = load(store, 5000, UINT64_MAX);
    assert_int_equal(seen->stored_count, 5000);
    assert_false(seen->noted_count || seen->preload.whole);
    free(seen);
    store_close(store);
    fixture_expect_facts("db", 9000);
}

static void the_journal_keeps_the_newest_and_gives_them_first(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    store->journal.ring.slots = 8;
    for (uint32_t first = 0; first < NUMBERS; first += 2000) {
        take(store, store_put_journal, first, first + 2000);
        fixture_commit(store);
    }
    Seen *seen = load(store, UINT64_MAX, 0);
    assert_in_range(seen->noted_count, 500, 4000);
    for (uint32_t number = 0; number < NUMBERS; number++)
        assert_int_equal(seen->noted[number], number >= NUMBERS - seen->noted_count);
    assert_true(seen->first_noted > NUMBERS - seen->noted_count / 4);
    free(seen);
    Error error;
    fixture_require(store_check(store, &error), &error);
    store_close(store);
}

static void facts_put_off_are_in_the_journal_until_they_are_stored(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    for (uint32_t end = 1000; end <= 10000; end += 1000) {
        take(store, store_put_later, end - 1000, end);
        release(store, RULES_NORMAL, 2500, SIZE_MAX);
        fixture_commit(store);
        assert_int_equal(known(store, 0, end), end > 2500 ? end - 2500 : 0);
    }
    assert_int_equal(known(store, 0, 4000), 4000); /* none waits for ever */
    Seen *seen = load(store, UINT64_MAX, 0);
    assert_int_equal(seen->noted_count, 10000);
    free(seen);

    take(store, store_put_later, 10000, 11000);
    release(store, RULES_NORMAL, SIZE_MAX, 10000);
    fixture_commit(store);
    assert_in_range(known(store, 0, 11000), 10500, 10999);
    release(store, RULES_NORMAL, 0, SIZE_MAX);
    fixture_commit(store);
    store_close(store);
    fixture_expect_facts("db", 11000);
}

/* Puts off the numbers from `first` to `end`, and closes with the last 2,500 not stored. */
static void leave_owing(uint32_t first, uint32_t end) {
    Store *store = fixture_open("db", STORE_WRITE);
    store->journal.ring.slots = 2;
    for (; first < end; first += 1000) {
        take(store, store_put_later, first, first + 1000);
        release(store, RULES_NORMAL, 2500, SIZE_MAX);
        fixture_commit(store);
    }
    assert_int_equal(known(store, 0, end), end - 2500);
    store_close(store);
}

static void the_next_writer_stores_what_was_put_off(void **state) {
    (void)state;
    leave_owing(0, 10000);
    leave_owing(10000, 20000);
    Store *store = fixture_open("db", STORE_WRITE);
    release(store, RULES_NORMAL, 0, 0);
    fixture_commit(store);
    store_close(store);
    fixture_expect_facts("db", 20000);

    store = fixture_open("db", STORE_WRITE);
    release(store, RULES_NORMAL, 0, 0);
    assert_int_equal(store->queue.count, 0);
    store_close(store);
}

static void a_large_inheritance_is_stored_in_parts(void **state) {
    (void)state;
    enum { MANY = 150000 };
    Store *store = fixture_open("db", STORE_WRITE);
    take(store, store_put_later, 0, MANY);
    fixture_commit(store);
    store_close(store);
    for (int64_t writers = 0, before = 0; writers < 2; writers++) {
        store = fixture_open("db", STORE_WRITE);
        release(store, RULES_NORMAL, SIZE_MAX, SIZE_MAX);
        fixture_commit(store);
        assert_in_range(known(store, 0, MANY), before + 1, MANY - 1);
        before = known(store, 0, MANY);
        store_close(store);
    }
    store = fixture_open("db", STORE_WRITE);
    release(store, RULES_NORMAL, 0, 0);
    fixture_commit(store);
    store_close(store);
    fixture_expect_facts("db", MANY);
}

static void the_ring_never_overwrites_a_fact_that_waits(void **state) {
    (void)state;
    for (int writer = 0; writer < 2; writer++) {
        Store *store = fixture_open("db", STORE_WRITE);
        store->owed.ring.slots = 16;
        for (uint32_t first = 0; !writer && first < NUMBERS; first += 100) {
            take(store, store_put_later, first, first + 100);
            release(store, RULES_NORMAL, SIZE_MAX, SIZE_MAX);
            fixture_commit(store);
        }
        if (writer)
            release(store, RULES_NORMAL, 0, 0);
        fixture_commit(store);
        store_close(store);
    }
    fixture_expect_facts("db", NUMBERS);
}

static void a_merge_takes_what_was_put_off(void **state) {
    (void)state;
    leave_owing(0, 10000);
    ExchangeReport report;
    Error error;
    fixture_require(exchange_merge("merged", (const char *[]){"db"}, 1, &report, &error), &error);
    fixture_expect_facts("merged", 10000);
}

static bool count_long(void *count, Key key, Fact fact, Error *error) {
    (void)error;
    assert_int_equal(key.size, KEY_SIZE_MAX);
    assert_int_equal(key.bytes[KEY_SIZE_MAX - 1], fact.nimber);
    ++*(unsigned *)count;
    return true;
}

static void boundary_symmetry_may_end_at_the_longest_keys(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    uint8_t bytes[KEY_SIZE_MAX] = {0};
    for (uint8_t i = 0; i < 20; i++) {
        bytes[KEY_SIZE_MAX - 1] = i;
        store_put_later(store, RULES_MISERE, (Key){bytes, sizeof bytes},
                        (Fact){.exact = true, .nimber = i});
    }
    release(store, RULES_MISERE, 0, 0);
    fixture_commit(store);
    unsigned count = 0;
    Preload preload = {.rules = RULES_MISERE, .limit = 99, .visit = count_long, .context = &count};
    for (Error error; preload.stage != PRELOAD_DONE;)
        fixture_require(store_preload_some(store, &preload, 3, &error), &error);
    assert_int_equal(count, 40);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(boundary_symmetry_give_each_fact_once_and_then_the_journal),
        FIXTURE_TEST(the_journal_keeps_the_newest_and_gives_them_first),
        FIXTURE_TEST(facts_put_off_are_in_the_journal_until_they_are_stored),
        FIXTURE_TEST(the_next_writer_stores_what_was_put_off),
        FIXTURE_TEST(a_large_inheritance_is_stored_in_parts),
        FIXTURE_TEST(the_ring_never_overwrites_a_fact_that_waits),
        FIXTURE_TEST(a_merge_takes_what_was_put_off),
        FIXTURE_TEST(boundary_symmetry_may_end_at_the_longest_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
