#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "game/position/notation.h"
#include "store/exchange/exchange.h"
#include "store/exchange/sorter.h"
#include "store/internal.h"
#include "support/store_fixture.h"

static Key text_key(const char *text) {
    return (Key){(const uint8_t *)text, strlen(text)};
}

static Bytes text_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static Fact get(Store *store, Rules rules, Key key) {
    Error error;
    Fact fact;
    fixture_require(store_get(store, rules, key, &fact, &error), &error);
    return fact;
}

static void a_reader_creates_nothing(void **state) {
    (void)state;
    Error error;
    assert_null(store_open("db", STORE_READ, &error));
    fixture_expect_error(&error, STATUS_FAILURE, "database db: not found");
    assert_int_equal(access("db", F_OK), -1);

    fixture_fill("db", 0, 10);
    assert_int_equal(unlink("db/lock.mdb") | unlink("db/owner"), 0);
    fixture_expect_facts("db", 10);
    assert_int_equal(access("db/lock.mdb", F_OK) & access("db/owner", F_OK), -1);
}

static void a_writer_creates_missing_and_empty_directories(void **state) {
    (void)state;
    assert_int_equal(mkdir("empty", 0777), 0);
    const char *paths[] = {"a/b/db/", "empty", "."};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fixture_fill(paths[i], 0, 10);
        fixture_expect_facts(paths[i], 10);
    }
    Error error;
    assert_null(store_open("empty/owner", STORE_WRITE, &error));
    fixture_expect_error(&error, STATUS_FAILURE, "Not a directory");
}

static void a_database_with_the_name_of_a_draft_is_left_alone(void **state) {
    (void)state;
    fixture_fill("db.partial", 0, 10);
    Error error;
    assert_null(store_open("db", STORE_WRITE, &error));
    fixture_expect_error(&error, STATUS_FAILURE, "db.partial is in the way");
    fixture_expect_facts("db.partial", 10);
}

static void only_what_is_committed_lasts(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    fixture_put(store, 0, 1000);
    fixture_commit(store);
    assert_int_equal(store_queued_bytes(store), 0);
    fixture_put(store, 1000, 2000);
    assert_true(store_queued_bytes(store) > 0);
    store_close(store);
    fixture_expect_facts("db", 1000);
}

static void facts_merge_within_their_rule_set(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    Key key = text_key("land");
    store_put(store, RULES_NORMAL, key, (Fact){.excluded = 1, .cost = 9});
    store_put(store, RULES_NORMAL, key, (Fact){.excluded = 1U << 31, .cost = 2});
    store_put(store, RULES_MISERE, key, (Fact){.exact = true});
    store_put(store, RULES_BLACK_WHITE, key, (Fact){0});
    fixture_commit(store);
    assert_true(fixture_same_fact(get(store, RULES_NORMAL, key),
                                  (Fact){.excluded = 0x80000001, .cost = 9}));
    store_put(store, RULES_NORMAL, key, (Fact){.exact = true, .nimber = 3, .cost = 4});
    fixture_commit(store);
    assert_true(fixture_same_fact(get(store, RULES_NORMAL, key),
                                  (Fact){.exact = true, .nimber = 3, .cost = 9}));
    assert_true(fixture_same_fact(get(store, RULES_MISERE, key), (Fact){.exact = true}));
    assert_true(fact_is_empty(get(store, RULES_BLACK_WHITE, key)));
    assert_int_equal(fixture_summary(store).all_facts, 2);
    store_close(store);
}

static void a_contradiction_shows_both_facts(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    Position start = position_start(3);
    store_put(store, RULES_NORMAL, start.lands[0], (Fact){.excluded = 5});
    fixture_commit(store);
    store_put(store, RULES_NORMAL, start.lands[0], (Fact){.exact = true, .nimber = 2});
    Error error;
    assert_false(store_commit(store, NULL, (Bytes){0}, &error));
    fixture_expect_error(&error, STATUS_FAILURE,
                         "0*3 has nimber 2, but an earlier one says nimber not 0, 2");
    assert_int_equal(get(store, RULES_NORMAL, start.lands[0]).excluded, 5);
    position_free(&start);
    store_close(store);
}

static const size_t LONG_SIZES[] = {1, 239, 240, 255, 256, 257, 511, 512, 3000, KEY_SIZE_MAX};
enum { LONG_COUNT = sizeof LONG_SIZES / sizeof *LONG_SIZES };

static bool count_long_key(void *count, Key key, Fact fact, Error *error) {
    (void)error;
    assert_int_equal(key.size, LONG_SIZES[fact.nimber]);
    ++*(size_t *)count;
    return true;
}

static void keys_of_any_size_stay_apart_and_whole(void **state) {
    (void)state;
    static const uint8_t ZEROS[KEY_SIZE_MAX];
    Store *store = fixture_open("db", STORE_WRITE);
    for (size_t i = 0; i < LONG_COUNT; i++)
        store_put(store, RULES_NORMAL, (Key){ZEROS, LONG_SIZES[i]},
                  (Fact){.exact = true, .nimber = (uint8_t)i, .cost = 20});
    fixture_commit(store);
    for (size_t i = 0; i < LONG_COUNT; i++)
        assert_int_equal(get(store, RULES_NORMAL, (Key){ZEROS, LONG_SIZES[i]}).nimber, i);
    assert_true(fact_is_empty(get(store, RULES_NORMAL, (Key){ZEROS, 3001})));
    Error error;
    size_t count = 0;
    assert_true(store_each(store, RULES_NORMAL, count_long_key, &count, &error));
    assert_true(store_preload(store, RULES_NORMAL, LONG_COUNT - 1, count_long_key, &count, &error));
    assert_int_equal(count, 2 * LONG_COUNT - 1);
    store_close(store);

    RepairReport report;
    fixture_require(exchange_repair("db", "repaired", &report, &error), &error);
    assert_int_equal(report.saved, LONG_COUNT);
}

typedef struct {
    uint32_t count, by_cost[33];
} Tally;

static bool tally_fact(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Tally *tally = context;
    assert_true(fixture_same_fact(fact, fixture_fact(fixture_number(key))));
    tally->count++;
    tally->by_cost[fact.cost]++;
    return true;
}

static Tally preload(Store *store, uint64_t limit) {
    Error error;
    Tally tally = {0};
    fixture_require(store_preload(store, RULES_NORMAL, limit, tally_fact, &tally, &error), &error);
    return tally;
}

static void a_preload_takes_the_costliest(void **state) {
    (void)state;
    for (uint32_t first = 0; first < 8192; first += 1024)
        fixture_fill("db", first, first + 1024);
    Store *store = fixture_open("db", STORE_WRITE);
    store_put(store, RULES_MISERE, text_key("other"), (Fact){.exact = true, .cost = 30});
    fixture_commit(store);

    Tally all = preload(store, 8192);
    assert_int_equal(all.count, 8192);
    const uint32_t limits[] = {0, 1, 100, 2047, 5000, 8191};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        Tally some = preload(store, limits[i]);
        assert_int_equal(some.count, limits[i]);
        uint32_t left = limits[i];
        for (size_t cost = 32; cost >= 3; cost--) { /* the cheaper ones are in no order */
            assert_int_equal(some.by_cost[cost],
                             left < all.by_cost[cost] ? left : all.by_cost[cost]);
            left -= some.by_cost[cost];
        }
    }
    store_close(store);
}

static void a_reader_follows_a_map_that_grows(void **state) {
    (void)state;
    enum { FACTS = 400000 }; /* twice the first map, and several transactions a commit */
    fixture_fill("db", 0, 10);
    /* Without a limit, the first map has room for it all. */
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    rlim_t finite = limit.rlim_cur == RLIM_INFINITY ? RLIM_INFINITY / 4 : limit.rlim_cur;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){finite, limit.rlim_max}), 0);
    Store *reader = fixture_open("db", STORE_READ);
    pid_t writer = fork();
    if (!writer) {
        fixture_fill("db", 10, FACTS / 2);
        fixture_fill("db", FACTS / 2, FACTS);
        _exit(0);
    }
    Error error;
    int status;
    while (waitpid(writer, &status, WNOHANG) == 0) {
        assert_int_equal(fixture_count_known(reader, 0, 10, &error), 10);
        clock_sleep(0.005);
    }
    assert_int_equal(status, 0);
    assert_true(fixture_summary(reader).bytes > 16 << 20);
    assert_int_equal(fixture_count_known(reader, FACTS - 1000, FACTS, &error), 1000);
    fixture_require(store_check(reader, &error), &error);
    assert_int_equal(fixture_summary(reader).all_facts, FACTS);
    store_close(reader);
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

static void the_job_and_its_frontier_are_kept(void **state) {
    (void)state;
    Error error;
    Store *store = fixture_open("db", STORE_WRITE);
    assert_int_equal(fixture_summary(store).job.state, JOB_NONE);
    StoreJob job = {JOB_RUNNING, RULES_MISERE, "1-20", "17 spots", 4, 1234, .seconds = 2.5};
    fixture_require(store_commit(store, &job, text_bytes("frontier"), &error), &error);
    fixture_require(store_commit(store, &job, (Bytes){0}, &error), &error);
    fixture_commit(store);
    assert_int_equal(fixture_summary(store).job.state, JOB_RUNNING);
    store_close(store);

    store = fixture_open("db", STORE_READ);
    job = fixture_summary(store).job;
    assert_int_equal(job.state, JOB_KILLED);
    assert_string_equal(job.targets, "1-20");
    assert_string_equal(job.step, "17 spots");
    assert_true(job.workers == 4 && job.expansions == 1234 && job.seconds == 2.5);
    assert_int_equal(job.pid, getpid());
    uint8_t *bytes;
    size_t size;
    assert_true(store_frontier(store, RULES_NORMAL, &bytes, &size, &error));
    assert_null(bytes);
    assert_true(store_frontier(store, RULES_MISERE, &bytes, &size, &error));
    assert_int_equal(size, 8);
    assert_memory_equal(bytes, "frontier", 8);
    free(bytes);
    store_close(store);
}

static void *copy_database(void *error) {
    Store *store = store_open("db", STORE_READ, error);
    bool done = store && store_snapshot(store, "copy", error);
    store_close(store);
    return done ? error : NULL;
}

static void a_snapshot_runs_beside_commits(void **state) {
    (void)state;
    fixture_fill("db", 0, 30000);
    Store *store = fixture_open("db", STORE_WRITE);
    Error error;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, copy_database, &error), 0);
    uint32_t end = 30000;
    void *done;
    do {
        fixture_put(store, end, end + 100);
        fixture_commit(store);
        end += 100;
    } while (pthread_tryjoin_np(thread, &done));
    fixture_require(done, &error);
    assert_null(copy_database(&error));
    fixture_expect_error(&error, STATUS_USAGE, "a database is there already");
    store_close(store);
    fixture_expect_facts("db", end);

    store = fixture_open("copy", STORE_READ);
    uint64_t copied = fixture_summary(store).all_facts;
    store_close(store);
    assert_true(copied >= 30000 && copied % 100 == 0);
    fixture_expect_facts("copy", (uint32_t)copied);
}

typedef struct {
    uint32_t count, last_number;
    FixtureKey last;
} Order;

static bool check_order(void *context, const Entry *entry, Error *error) {
    (void)error;
    Order *order = context;
    uint32_t number;
    memcpy(&number, entry->payload.bytes, sizeof number);
    int comparison = key_compare((Key){order->last.bytes, order->last.size}, entry->key);
    assert_true(comparison < 0 || (!comparison && order->last_number < number));
    assert_int_equal(fixture_number(entry->key), number % 1000);
    *order = (Order){order->count + 1, number, fixture_key(number % 1000)};
    return true;
}

static void the_sorter_merges_many_runs_stably(void **state) {
    (void)state;
    Error error;
    Sorter *sorter = sorter_create(".", 100000, &error);
    uint32_t *payload = calloc(50000, sizeof *payload);
    for (uint32_t number = 0; number < 20000; number++) {
        FixtureKey key = fixture_key(number % 1000);
        payload[0] = number;
        Bytes bytes = {(uint8_t *)payload, number % 7001 ? 4 : 200000};
        assert_true(
            sorter_add(sorter, &(Entry){SECTION_FACTS, {key.bytes, key.size}, bytes}, &error));
    }
    for (int pass = 0; pass < 2; pass++) {
        Order order = {0};
        assert_true(sorter_each(sorter, check_order, &order, &error));
        assert_int_equal(order.count, 20000);
    }
    free(payload);
    sorter_destroy(sorter);
}

static void the_revision_follows_the_facts_and_not_the_job(void **state) {
    (void)state;
    Error error;
    Store *store = fixture_open("db", STORE_WRITE);
    store_put(store, RULES_NORMAL, text_key("land"), (Fact){.excluded = 1});
    fixture_commit(store);
    uint64_t revision = fixture_summary(store).revision;
    store_put(store, RULES_NORMAL, text_key("land"), (Fact){.excluded = 1});
    store_put_history(store, RULES_MISERE, text_bytes("history"));
    fixture_require(store_commit(store, &(StoreJob){0}, text_bytes("frontier"), &error), &error);
    fixture_require(store_snapshot(store, "copy", &error), &error);
    store_put(store, RULES_NORMAL, text_key("land"), (Fact){.exact = true, .nimber = 1});
    fixture_commit(store);
    assert_int_not_equal(fixture_summary(store).revision, revision);
    store_close(store);

    store = fixture_open("copy", STORE_READ);
    assert_int_equal(fixture_summary(store).revision, revision);
    store_close(store);
    ExchangeReport report;
    fixture_require(exchange_merge("all", (const char *[]){"copy"}, 1, &report, &error), &error);
    store = fixture_open("all", STORE_READ);
    Buffer history = {0};
    assert_true(store_history(store, RULES_MISERE, &history.bytes, &history.size, &error));
    assert_int_equal(history.size, 7);
    assert_memory_equal(history.bytes, "history", 7);
    free(history.bytes);
    store_close(store);
}

static bool count_block(void *bytes, const Entry *entry, Error *error) {
    (void)error;
    *(size_t *)bytes += entry->payload.size;
    return true;
}

static bool measure_index(Txn *txn, void *bytes, Error *error) {
    return txn_scan(txn, SECTION_COST_INDEX, (Scan){.visit = count_block, .context = bytes}, error);
}

static bool note_latest(void *costs, Key key, Fact fact, Error *error) {
    (void)error;
    uint8_t *cost = (uint8_t *)costs + fixture_number(key);
    *cost = fact.cost > *cost ? fact.cost : *cost;
    return true;
}

static void updates_do_not_make_the_cost_index_grow(void **state) {
    (void)state;
    enum { FACTS = 5000, PART = 500, ROUNDS = 20 };
    Error error;
    Store *store = fixture_open("db", STORE_WRITE);
    size_t first_bytes = 0;
    for (uint32_t i = 0; i < FACTS * ROUNDS; i++) {
        FixtureKey key = fixture_key(i % FACTS);
        store_put(store, RULES_NORMAL, (Key){key.bytes, key.size},
                  (Fact){.excluded = 1, .cost = (uint8_t)(3 + i / FACTS + i % 3)});
        if ((i + 1) % PART)
            continue;
        fixture_commit(store);
        size_t bytes = 0;
        fixture_require(store_read(store, measure_index, &bytes, &error), &error);
        first_bytes = i < FACTS ? bytes : first_bytes;
        assert_in_range(bytes, first_bytes, 2 * first_bytes);
    }
    fixture_require(store_check(store, &error), &error);
    uint8_t costs[FACTS] = {0};
    Preload preload = {.limit = UINT64_MAX, .visit = note_latest, .context = costs};
    while (preload.stage < PRELOAD_CHEAP)
        fixture_require(store_preload_some(store, &preload, 100, &error), &error);
    for (uint32_t i = 0; i < FACTS; i++)
        assert_int_equal(costs[i], 2 + ROUNDS + (FACTS * (ROUNDS - 1) + i) % 3);
    store_close(store);
}

static void *write_and_read(void *first) {
    Error error;
    for (uint32_t number = *(uint32_t *)first; number < *(uint32_t *)first + 500; number += 50) {
        Store *reader = store_open("db", STORE_READ, &error);
        Store *writer = store_open("db", STORE_WRITE, &error);
        if (reader && writer)
            fixture_take(writer, store_put_later, number, number + 50);
        bool done = reader && writer && store_release(writer, RULES_NORMAL, 0, 0, &error) &&
                    store_commit(writer, NULL, (Bytes){0}, &error);
        store_close(writer);
        done = done && fixture_count_known(reader, number, number + 50, &error) == 50;
        store_close(reader);
        if (!done)
            return strdup(error.message);
    }
    return NULL;
}

static void a_process_may_open_a_database_many_times(void **state) {
    (void)state;
    fixture_fill("db", 0, 0);
    assert_int_equal(unlink("db/lock.mdb"), 0); /* so that the first reader keeps writers out */
    Store *reader = fixture_open("db", STORE_READ);
    pthread_t threads[3];
    uint32_t firsts[] = {0, 500, 1000};
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_and_read, &firsts[i]), 0);
    for (size_t i = 0; i < 3; i++) {
        void *failure;
        assert_int_equal(pthread_join(threads[i], &failure), 0);
        if (failure)
            fail_msg("%s", (char *)failure);
    }
    if (!fork()) { /* the lock has gone with the last writer */
        fixture_fill("db", 1500, 2000);
        _exit(0);
    }
    assert_true(wait(NULL) > 0);
    Error error;
    assert_int_equal(fixture_count_known(reader, 0, 2000, &error), 2000);
    fixture_expect_facts("db", 2000);
    store_close(reader);
}

static bool has_handler(const struct sigaction *expected) {
    struct sigaction now;
    return sigaction(SIGBUS, NULL, &now) == 0 && now.sa_sigaction == expected->sa_sigaction;
}

static void no_signal_handler_is_left_installed(void **state) {
    (void)state;
    struct sigaction before;
    assert_int_equal(sigaction(SIGBUS, NULL, &before), 0);
    fixture_fill("db", 0, 10);
    assert_true(has_handler(&before));
    Store *store = fixture_open("db", STORE_READ);
    assert_false(has_handler(&before));
    store_confine_signals(store);
    Error error;
    assert_int_equal(fixture_count_known(store, 0, 10, &error), 10);
    assert_true(has_handler(&before));
    assert_int_equal(truncate("db/data.mdb", 8192), 0);
    assert_int_equal(fixture_count_known(store, 0, 10, &error), -1);
    assert_true(error.damaged && has_handler(&before));
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_reader_creates_nothing),
        FIXTURE_TEST(a_writer_creates_missing_and_empty_directories),
        FIXTURE_TEST(a_database_with_the_name_of_a_draft_is_left_alone),
        FIXTURE_TEST(only_what_is_committed_lasts),
        FIXTURE_TEST(facts_merge_within_their_rule_set),
        FIXTURE_TEST(a_contradiction_shows_both_facts),
        FIXTURE_TEST(keys_of_any_size_stay_apart_and_whole),
        FIXTURE_TEST(a_preload_takes_the_costliest),
        FIXTURE_TEST(a_reader_follows_a_map_that_grows),
        FIXTURE_TEST(the_job_and_its_frontier_are_kept),
        FIXTURE_TEST(a_snapshot_runs_beside_commits),
        FIXTURE_TEST(the_sorter_merges_many_runs_stably),
        FIXTURE_TEST(the_revision_follows_the_facts_and_not_the_job),
        FIXTURE_TEST(updates_do_not_make_the_cost_index_grow),
        FIXTURE_TEST(a_process_may_open_a_database_many_times),
        FIXTURE_TEST(no_signal_handler_is_left_installed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
