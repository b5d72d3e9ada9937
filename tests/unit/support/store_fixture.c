#include "store_fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/random.h"

typedef struct {
    char *before, *folder;
} Visit;

int fixture_enter(void **state) {
    Visit *visit = *state = alloc_zeroed(1, sizeof *visit);
    const char *parent = getenv("TMPDIR");
    visit->before = get_current_dir_name();
    if (asprintf(&visit->folder, "%s/sprouts-test-XXXXXX", parent && *parent ? parent : "/tmp") < 0)
        return -1;
    return mkdtemp(visit->folder) ? chdir(visit->folder) : -1;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void fixture_remove(const char *path) {
    (void)nftw(path, remove_file, 8, FTW_DEPTH | FTW_PHYS);
}

int fixture_leave(void **state) {
    Visit *visit = *state;
    int result = chdir(visit->before);
    fixture_remove(visit->folder);
    free(visit->before);
    free(visit->folder);
    free(visit);
    return result;
}

void fixture_require(bool done, const Error *error) {
    if (!done)
        fail_msg("%s", error->message);
}

void fixture_expect_error(const Error *error, Status status, const char *part) {
    if (error->status != status || !strstr(error->message, part))
        fail_msg("expected status %d and \"%s\", got %d and \"%s\"", status, part, error->status,
                 error->message);
}

FixtureKey fixture_key(uint32_t number) {
    uint64_t hash = random_mix(number + 1);
    FixtureKey key = {.size = sizeof hash + sizeof number + number % 12};
    memcpy(key.bytes, &hash, sizeof hash);
    memcpy(key.bytes + sizeof hash, &number, sizeof number);
    return key;
}

uint32_t fixture_number(Key key) {
    uint32_t number;
    memcpy(&number, key.bytes + sizeof(uint64_t), sizeof number);
    return number;
}

Fact fixture_fact(uint32_t number) {
    uint8_t cost = (uint8_t)__builtin_ffs((int)number); /* each cost is half as common */
    if (number % 3)
        return (Fact){.exact = true, .nimber = number % NIMBER_LIMIT, .cost = cost};
    return (Fact){.excluded = (number | 1) << number % 24, .cost = cost};
}

bool fixture_same_fact(Fact a, Fact b) {
    return a.exact == b.exact && a.nimber == b.nimber && a.excluded == b.excluded &&
           a.cost == b.cost;
}

Store *fixture_open(const char *path, StoreMode mode) {
    Error error;
    Store *store = store_open(path, mode, &error);
    fixture_require(store, &error);
    return store;
}

StoreSummary fixture_summary(Store *store) {
    Error error;
    StoreSummary summary;
    fixture_require(store_summary(store, &summary, &error), &error);
    return summary;
}

void fixture_take(Store *store, FactTaker *put, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        FixtureKey key = fixture_key(number);
        put(store, RULES_NORMAL, (Key){key.bytes, key.size}, fixture_fact(number));
    }
}

void fixture_put(Store *store, uint32_t first, uint32_t end) {
    fixture_take(store, store_put, first, end);
}

void fixture_commit(Store *store) {
    Error error;
    fixture_require(store_commit(store, NULL, (Bytes){0}, &error), &error);
}

void fixture_fill(const char *path, uint32_t first, uint32_t end) {
    Store *store = fixture_open(path, STORE_WRITE);
    fixture_put(store, first, end);
    fixture_commit(store);
    store_close(store);
}

int64_t fixture_count_known(Store *store, uint32_t first, uint32_t end, Error *error) {
    enum { AT_ONCE = 256 };
    int64_t known = 0;
    for (; first < end; first += AT_ONCE) {
        uint32_t count = end - first < AT_ONCE ? end - first : AT_ONCE;
        FixtureKey bytes[AT_ONCE];
        Key keys[AT_ONCE];
        Fact facts[AT_ONCE];
        for (uint32_t i = 0; i < count; i++) {
            bytes[i] = fixture_key(first + i);
            keys[i] = (Key){bytes[i].bytes, bytes[i].size};
        }
        if (!store_get_many(store, RULES_NORMAL, keys, count, facts, error))
            return -1;
        for (uint32_t i = 0; i < count; i++) {
            if (!fact_is_empty(facts[i]) && !fixture_same_fact(facts[i], fixture_fact(first + i)))
                fail_msg("fact %u is wrong", first + i);
            known += !fact_is_empty(facts[i]);
        }
    }
    return known;
}

void fixture_expect_facts(const char *path, uint32_t end) {
    Error error;
    Store *store = fixture_open(path, STORE_READ);
    fixture_require(store_check(store, &error), &error);
    assert_int_equal(fixture_summary(store).facts[RULES_NORMAL], end);
    assert_int_equal(fixture_count_known(store, 0, end, &error), end);
    assert_int_equal(fixture_count_known(store, end, end + 50, &error), 0);
    store_close(store);
}
