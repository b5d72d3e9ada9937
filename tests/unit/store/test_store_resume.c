/* What a long solve asks of the store: the journal, facts put off, and a preload in turns. */
#include <stdlib.h>

#include "store/exchange/exchange.h"
#include "store/internal.h"
#include "support/store_fixture.h"

enum { NUMBERS = 20000 };

typedef struct {
    Preload preload;
    unsigned stored[NUMBERS], logged[NUMBERS]; /* how often each came */
    unsigned stored_count, logged_count, turns;
    uint32_t first_logged;
} Seen;

static bool see(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Seen *seen = context;
    uint32_t number = fixture_number(key);
    assert_true(fixture_same_fact(fact, fixture_fact(number)));
    if (seen->preload.stage < PRELOAD_PUT_OFF) {
        seen->stored[number]++;
        seen->stored_count++;
        return true;
    }
    seen->logged[number]++;
    if (!seen->logged_count++)
        seen->first_logged = number;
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

static void release(Store *store, Rules rules, size_t count, size_t bytes) {
    Error error;
    fixture_require(store_release(store, rules, count, bytes, &error), &error);
}

static int64_t known(Store *store, uint32_t first, uint32_t end) {
    Error error;
    return fixture_count_known(store, first, end, &error);
}

static uint64_t stored(Store *store) {
    return fixture_summary(store).all_facts;
}

static bool gather(void *batch, Key key, Fact fact, Error *error) {
    (void)error;
    assert_true(fixture_same_fact(fact, fixture_fact(fixture_number(key))));
    Batch *facts = batch;
    assert_true(!facts->count || key_compare(batch_entry(facts, facts->count - 1).key, key) < 0);
    batch_add_fact(facts, SECTION_FACTS, key, fact);
    return true;
}

/* Every way of reading gives each of the facts before `end` once. */
static void expect_seen(Store *store, uint32_t end) {
    Error error;
    assert_int_equal(known(store, 0, end + 100), end);
    StoreSummary summary = fixture_summary(store);
    fixture_require(store_count_put_off(store, &summary, &error), &error);
    assert_int_equal(summary.all_facts, end);
    Batch facts = {0};
    fixture_require(store_each(store, RULES_NORMAL, gather, &facts, &error), &error);
    assert_int_equal(facts.count, end);
    batch_free(&facts);
    FixtureKey after = {0};
    for (size_t wanted = 0; facts.count == wanted;) {
        if (wanted)
            after = fixture_key(fixture_number(batch_entry(&facts, wanted - 1).key));
        wanted += 700;
        Key key = {after.bytes, after.size};
        assert_true(store_each_after(store, RULES_NORMAL, key, 700, gather, &facts, &error));
    }
    assert_int_equal(facts.count, end);
    batch_free(&facts);
}

static void turns_give_each_fact_once_and_then_the_journal(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    fixture_take(store, store_put, 0, 9000);
    fixture_take(store, store_put_journal, 9000, 12000);
    fixture_commit(store);
    assert_int_equal(known(store, 9000, 12000), 0);
    for (uint64_t in_order = 0; in_order <= 9000; in_order += 9000) {
        Seen *seen = load(store, UINT64_MAX, in_order);
        for (uint32_t number = 0; number < 12000; number++) {
            assert_int_equal(seen->stored[number], number < 9000);
            assert_int_equal(seen->logged[number], number >= 9000);
        }
        assert_true(seen->turns >= 12 && seen->preload.whole);
        free(seen);
    }
    Seen *seen = load(store, 10000, 0);
    assert_int_equal(seen->stored_count, 9000);
    assert_int_equal(seen->logged_count, 1000);
    free(seen);
    seen = load(store, 5000, UINT64_MAX);
    assert_int_equal(seen->stored_count, 5000);
    assert_false(seen->logged_count || seen->preload.whole);
    free(seen);
    store_close(store);
    fixture_expect_facts("db", 9000);
}

static void the_journal_keeps_the_newest_and_gives_them_first(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    store->journal.ring.slots = 8;
    for (uint32_t first = 0; first < NUMBERS; first += 2000) {
        fixture_take(store, store_put_journal, first, first + 2000);
        fixture_commit(store);
    }
    Seen *seen = load(store, UINT64_MAX, 0);
    assert_in_range(seen->logged_count, 500, 4000);
    for (uint32_t number = 0; number < NUMBERS; number++)
        assert_int_equal(seen->logged[number], number >= NUMBERS - seen->logged_count);
    assert_true(seen->first_logged > NUMBERS - seen->logged_count / 4);
    free(seen);
    Error error;
    fixture_require(store_check(store, &error), &error);
    store_close(store);
}

static void facts_put_off_are_seen_before_they_are_stored(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    for (uint32_t end = 1000; end <= 10000; end += 1000) {
        fixture_take(store, store_put_later, end - 1000, end);
        release(store, RULES_NORMAL, 2500, SIZE_MAX);
        fixture_commit(store);
        assert_int_equal(stored(store), end > 2500 ? end - 2500 : 0);
        expect_seen(store, end);
    }
    Seen *seen = load(store, UINT64_MAX, 0);
    for (uint32_t number = 0; number < 10000; number++) /* none waits for ever */
        assert_true(seen->stored[number] || (number >= 4000 && seen->logged[number]));
    free(seen);

    fixture_take(store, store_put_later, 10000, 11000);
    release(store, RULES_NORMAL, SIZE_MAX, 10000);
    fixture_commit(store);
    assert_in_range(stored(store), 10500, 10999);
    release(store, RULES_NORMAL, 0, SIZE_MAX);
    fixture_commit(store);
    store_close(store);
    fixture_expect_facts("db", 11000);
}

/* Puts off the numbers from `first` to `end`, and closes with the last 2,500 not stored. */
static void leave_put_off(uint32_t first, uint32_t end) {
    Store *store = fixture_open("db", STORE_WRITE);
    store->journal.ring.slots = 2;
    for (; first < end; first += 1000) {
        fixture_take(store, store_put_later, first, first + 1000);
        release(store, RULES_NORMAL, 2500, SIZE_MAX);
        fixture_commit(store);
    }
    assert_int_equal(stored(store), end - 2500);
    store_close(store);
}

static void the_next_writer_stores_what_was_put_off(void **state) {
    (void)state;
    leave_put_off(0, 10000);
    leave_put_off(10000, 20000);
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
    fixture_take(store, store_put_later, 0, MANY);
    fixture_commit(store);
    store_close(store);
    for (uint64_t writers = 0, before = 0; writers < 2; writers++) {
        store = fixture_open("db", STORE_WRITE);
        release(store, RULES_NORMAL, SIZE_MAX, SIZE_MAX);
        fixture_commit(store);
        assert_in_range(stored(store), before + 1, MANY - 1);
        before = stored(store);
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
        store->wal.ring.slots = 16;
        for (uint32_t first = 0; !writer && first < NUMBERS; first += 100) {
            fixture_take(store, store_put_later, first, first + 100);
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

static void readers_merge_and_repair_take_what_was_put_off(void **state) {
    (void)state;
    leave_put_off(0, 10000);
    ExchangeReport report;
    Error error;
    fixture_require(exchange_merge("merged", (const char *[]){"db"}, 1, &report, &error), &error);
    assert_int_equal(report.read, 10000);
    fixture_expect_facts("merged", 10000);
    RepairReport repair;
    fixture_require(exchange_repair("db", "repaired", &repair, &error), &error);
    assert_true(repair.saved == 10000 && repair.lost == 0);
    fixture_expect_facts("repaired", 10000);
    Store *store = fixture_open("db", STORE_READ);
    fixture_require(store_snapshot(store, "copy", &error), &error);
    expect_seen(store, 10000);
    store_close(store);
    store = fixture_open("copy", STORE_READ);
    expect_seen(store, 10000);
    store_close(store);
}

static bool count_long(void *count, Key key, Fact fact, Error *error) {
    (void)error;
    assert_int_equal(key.size, KEY_SIZE_MAX);
    assert_int_equal(key.bytes[KEY_SIZE_MAX - 1], fact.nimber);
    ++*(unsigned *)count;
    return true;
}

static void turns_may_end_at_the_longest_keys(void **state) {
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
    assert_int_equal(count, 20);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(turns_give_each_fact_once_and_then_the_journal),
        FIXTURE_TEST(the_journal_keeps_the_newest_and_gives_them_first),
        FIXTURE_TEST(facts_put_off_are_seen_before_they_are_stored),
        FIXTURE_TEST(the_next_writer_stores_what_was_put_off),
        FIXTURE_TEST(a_large_inheritance_is_stored_in_parts),
        FIXTURE_TEST(the_ring_never_overwrites_a_fact_that_waits),
        FIXTURE_TEST(readers_merge_and_repair_take_what_was_put_off),
        FIXTURE_TEST(turns_may_end_at_the_longest_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
