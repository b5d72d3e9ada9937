/* Claims beside facts, the migration of format 1's imports, and rekeying. */
#include <stdio.h>

#include "store/exchange/exchange.h"
#include "store/internal.h"
#include "support/store_fixture.h"

static const Fact ZERO = {.exact = true}, TWO = {.exact = true, .nimber = 2};
static const Fact NOT_ZERO = {.excluded = 1};

static Key named(const char *text) {
    return (Key){(const uint8_t *)text, strlen(text)};
}

static void claim(Store *store, const char *key, Fact fact) {
    batch_add_fact(&store->queue, SECTION_CLAIMS, named(key), fact);
}

static bool describe(void *stream, Key key, Fact fact, Error *error) {
    (void)error;
    char text[FACT_TEXT_SIZE];
    return fprintf(stream, "%.*s:%s ", (int)key.size, key.bytes,
                   fact_text(fact, text) + strlen("nimber ")) > 0;
}

/* Compares the facts, and then the claims, with texts such as "a:0 b:not 0 ". */
static void expect(Store *store, const char *facts, const char *claims) {
    Error error;
    for (int kind = 0; kind < 2; kind++) {
        char text[200] = "";
        FILE *stream = fmemopen(text, sizeof text, "w");
        fixture_require(
            (kind ? store_each_claim : store_each)(store, RULES_NORMAL, describe, stream, &error),
            &error);
        (void)fclose(stream);
        assert_string_equal(text, kind ? claims : facts);
    }
}

static void expect_in(const char *path, const char *facts, const char *claims) {
    Store *store = fixture_open(path, STORE_READ);
    expect(store, facts, claims);
    store_close(store);
}

static Fact get(Store *store, const char *key) {
    Error error;
    Fact fact;
    fixture_require(store_get(store, RULES_NORMAL, named(key), &fact, &error), &error);
    return fact;
}

static void a_claim_lasts_until_a_fact_settles_it(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    claim(store, "false", ZERO);
    claim(store, "open", TWO);
    claim(store, "true", TWO);
    fixture_commit(store);
    expect(store, "", "false:0 open:2 true:2 ");
    assert_true(fact_is_empty(get(store, "true")));
    store_put(store, RULES_NORMAL, named("false"), NOT_ZERO);
    store_put(store, RULES_NORMAL, named("open"), NOT_ZERO);
    store_put(store, RULES_NORMAL, named("true"), TWO);
    claim(store, "only", ZERO);
    fixture_commit(store);
    expect(store, "false:not 0 open:not 0 true:2 ", "only:0 open:2 ");
    assert_int_equal(fixture_summary(store).imported, 2);

    claim(store, "false", TWO);
    store_put_later(store, RULES_NORMAL, named("only"), NOT_ZERO);
    fixture_commit(store);
    assert_int_equal(fixture_summary(store).imported, 3);
    store_trust_claims(store, true);
    assert_true(fixture_same_fact(get(store, "only"), NOT_ZERO));
    assert_true(fixture_same_fact(get(store, "open"), TWO));
    expect(store, "false:2 only:not 0 open:2 true:2 ", "false:2 open:2 ");
    store_close(store);
}

static void merge_keeps_claims_apart_and_its_counts_add_up(void **state) {
    (void)state;
    Store *store = fixture_open("a", STORE_WRITE);
    claim(store, "disputed", ZERO);
    claim(store, "false", ZERO);
    claim(store, "true", TWO);
    store_put(store, RULES_NORMAL, named("both"), TWO);
    fixture_commit(store);
    store_close(store);
    store = fixture_open("b", STORE_WRITE);
    claim(store, "disputed", TWO);
    store_put(store, RULES_NORMAL, named("both"), TWO);
    store_put(store, RULES_NORMAL, named("false"), NOT_ZERO);
    store_put(store, RULES_NORMAL, named("true"), TWO);
    fixture_commit(store);
    store_close(store);
    Error error;
    ExchangeReport report;
    fixture_require(exchange_merge("db", (const char *[]){"a", "b"}, 2, &report, &error), &error);
    expect_in("db", "both:2 false:not 0 true:2 ", "disputed:0 ");
    assert_true(report.read == 8 && report.added == 4 && report.claims == 1);
    assert_true(report.known == 2 && report.dropped == 2);
}

static bool mark_as_mixed(Txn *txn, void *unused, Error *error) {
    (void)unused;
    (void)error;
    txn->manifest.mixed_imports = 1;
    return true;
}

/* Blocks of format 1 lack the mark of a proved fact, as claims do. */
static void what_format_1_put_off_beside_imports_is_a_claim(void **state) {
    (void)state;
    Error error;
    Store *store = fixture_open("db", STORE_WRITE);
    fixture_require(store_write(store, mark_as_mixed, NULL, &error), &error);
    store_put_later(store, RULES_NORMAL, named("old"), ZERO);
    store->wal.items.bytes[3 + strlen("old")] &= 0xBF;
    store_put_later(store, RULES_NORMAL, named("new"), TWO);
    store_put_journal(store, RULES_NORMAL, named("cheap"), ZERO);
    store->journal.items.bytes[3 + strlen("cheap")] &= 0xBF;
    fixture_commit(store);
    store_close(store);

    store = fixture_open("db", STORE_WRITE);
    assert_true(fact_is_empty(get(store, "old")));
    for (int claims = 0; claims < 2; claims++) {
        char text[200] = "";
        FILE *stream = fmemopen(text, sizeof text, "w");
        Preload preload = {.claims = claims, .limit = 9, .visit = describe, .context = stream};
        while (preload.stage != PRELOAD_DONE)
            fixture_require(store_preload_some(store, &preload, 1, &error), &error);
        (void)fclose(stream);
        assert_string_equal(text, claims ? "old:0 cheap:0 " : "new:2 ");
    }
    expect(store, "new:2 ", "old:0 ");
    RepairReport report;
    fixture_require(exchange_repair("db", "repaired", &report, &error), &error);
    expect_in("repaired", "new:2 ", "old:0 ");
    fixture_require(store_release(store, RULES_NORMAL, 0, 0, &error), &error);
    fixture_commit(store);
    expect(store, "new:2 ", "old:0 ");
    assert_true(fixture_summary(store).all_facts == 1 && fixture_summary(store).imported == 1);
    store_close(store);
}

typedef struct {
    unsigned calls, stop_at;
} Mapping;

/* The land "+x" is the land "x" and a heap of two. */
static bool drop_plus(void *context, Key *key, Fact *fact, Error *error) {
    Mapping *mapping = context;
    if (++mapping->calls == mapping->stop_at)
        return error_set(error, STATUS_STOPPED, "stopped");
    if (key->bytes[0] == '+') {
        *key = (Key){key->bytes + 1, key->size - 1};
        fact->nimber ^= 2;
    }
    return true;
}

/* Returns how many facts and claims it went through. */
static unsigned rekey(const char *path, uint32_t version, unsigned stop_at) {
    Error error;
    Mapping mapping = {.stop_at = stop_at};
    Store *store = fixture_open(path, STORE_WRITE);
    bool done = store_rekey(store, RULES_NORMAL, version, drop_plus, &mapping, &error);
    store_close(store);
    assert_true(stop_at ? !done && error.status == STATUS_STOPPED : done);
    return mapping.calls;
}

static void fill(const char *path, FactTaker *put, const char *key) {
    Store *store = fixture_open(path, STORE_WRITE);
    put(store, RULES_NORMAL, named(key), ZERO);
    fixture_commit(store);
    store_close(store);
}

static void put_claim(Store *store, Rules rules, Key key, Fact fact) {
    (void)rules;
    batch_add_fact(&store->queue, SECTION_CLAIMS, key, fact);
}

static void rekeying_runs_once_and_goes_on_after_a_stop(void **state) {
    (void)state;
    fill("db", store_put, "+a");
    fill("db", store_put, "+b");
    fill("db", store_put_later, "+c");
    fill("db", put_claim, "+d");
    rekey("db", 1, 3);
    expect_in("db", "+a:0 +b:0 +c:0 a:2 b:2 ", "+d:0 ");
    assert_int_equal(rekey("db", 1, 0), 4);
    expect_in("db", "+a:0 +b:0 +c:0 a:2 b:2 c:2 ", "+d:0 d:2 ");
    assert_int_equal(rekey("db", 1, 0), 0);
    assert_int_equal(rekey("db", 2, 0), 8);
}

static void a_new_database_is_rekeyed_from_its_first_commit(void **state) {
    (void)state;
    Error error;
    Store *store = fixture_open("db", STORE_WRITE);
    fixture_require(store_rekey(store, RULES_NORMAL, 7, drop_plus, NULL, &error), &error);
    store_put(store, RULES_NORMAL, named("a"), ZERO);
    fixture_commit(store);
    assert_int_equal(fixture_summary(store).rekeyed[RULES_NORMAL], 7);
    assert_int_equal(fixture_summary(store).rekeyed[RULES_MISERE], 0);
    store_close(store);
    assert_int_equal(rekey("db", 7, 0), 0);
}

static void merge(const char *path, const char *source) {
    Error error;
    ExchangeReport report;
    fixture_require(exchange_merge(path, &source, 1, &report, &error), &error);
}

static void what_comes_from_elsewhere_is_rekeyed_if_it_needs_it(void **state) {
    (void)state;
    fill("a", store_put, "+a");
    fill("b", store_put, "+b");
    fill("c", store_put, "+c");
    fill("d", put_claim, "+d");
    rekey("a", 1, 0);
    rekey("b", 1, 0);
    merge("db", "a");
    merge("db", "b");
    assert_int_equal(rekey("db", 1, 0), 0);
    merge("db", "d");
    assert_int_equal(rekey("db", 1, 0), 1);
    merge("db", "c");
    assert_int_equal(rekey("db", 1, 0), 5);
    expect_in("db", "+a:0 +b:0 +c:0 a:2 b:2 c:2 ", "+d:0 d:2 ");
    Error error;
    RepairReport report;
    fixture_require(exchange_repair("db", "repaired", &report, &error), &error);
    assert_int_equal(rekey("repaired", 1, 0), 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_claim_lasts_until_a_fact_settles_it),
        FIXTURE_TEST(merge_keeps_claims_apart_and_its_counts_add_up),
        FIXTURE_TEST(what_format_1_put_off_beside_imports_is_a_claim),
        FIXTURE_TEST(rekeying_runs_once_and_goes_on_after_a_stop),
        FIXTURE_TEST(a_new_database_is_rekeyed_from_its_first_commit),
        FIXTURE_TEST(what_comes_from_elsewhere_is_rekeyed_if_it_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
