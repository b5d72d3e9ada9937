/* Databases for tests, filled with numbered facts that can be told apart and made again. */
#ifndef SPROUTS_TESTS_STORE_FIXTURE_H
#define SPROUTS_TESTS_STORE_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "store/store.h"

/* A test that runs in an empty directory of its own. */
int fixture_enter(void **state);
int fixture_leave(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_enter, fixture_leave)

/* Fails the test with the error's message, unless `done`. */
void fixture_require(bool done, const Error *error);

/* Fails the test unless the error has that status and `part` in its message. */
void fixture_expect_error(const Error *error, Status status, const char *part);

void fixture_remove(const char *path);

typedef struct {
    uint8_t bytes[24];
    size_t size;
} FixtureKey;

/* Keys are scattered: their order is not that of their numbers. */
FixtureKey fixture_key(uint32_t number);
uint32_t fixture_number(Key key);
Fact fixture_fact(uint32_t number);
bool fixture_same_fact(Fact a, Fact b);

Store *fixture_open(const char *path, StoreMode mode);

StoreSummary fixture_summary(Store *store);

/* Hands the facts from `first` to before `end` to `put`, in normal play. */
void fixture_take(Store *store, FactTaker *put, uint32_t first, uint32_t end);

/* Queues the facts from `first` to before `end`, in normal play. */
void fixture_put(Store *store, uint32_t first, uint32_t end);
void fixture_commit(Store *store);

/* Opens a database, commits those facts, and closes it. */
void fixture_fill(const char *path, uint32_t first, uint32_t end);

/* Looks up the facts from `first` to before `end`, and fails the test if one is wrong. Returns how
 * many are known, or -1 with the error. */
int64_t fixture_count_known(Store *store, uint32_t first, uint32_t end, Error *error);

/* Fails the test unless the database is sound and holds exactly the facts before `end`. */
void fixture_expect_facts(const char *path, uint32_t end);

#endif
