/* Damaged files give the right answer or an error. STORE_FLIP_ALL=1 flips a bit in every byte. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "store/exchange/exchange.h"
#include "store/internal.h"
#include "support/store_fixture.h"

/* Thousands of commits need not wait for the disk. */
int fdatasync(int file) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    return file < 0;
}

enum { FACTS = 300, PAGE = 4096, FILE_MAX = 1 << 20 };

/* Commits some facts, and a block that takes the place of the journal's oldest. */
static bool add_facts(uint32_t first, uint32_t end, Error *error) {
    Store *store = store_open("db", STORE_WRITE, error);
    if (!store)
        return false;
    store->journal.ring.slots = 2;
    fixture_put(store, first, end);
    fixture_take(store, store_put_journal, 1000, 1150);
    bool done = store_commit(store, NULL, (Bytes){0}, error);
    store_close(store);
    return done;
}

/* Several commits leave branches, overflow pages, a free list, and stale pages that a bad pointer
 * could reach. */
static Buffer make_database(void) {
    Error error;
    for (uint32_t first = 0; first < FACTS; first += FACTS / 3)
        fixture_require(add_facts(first, first + FACTS / 3, &error), &error);
    /* A header whose number is lowered by two looks like the commit before last. */
    fixture_fill("db", 0, 0);
    Buffer file = {.bytes = alloc_zeroed(FILE_MAX, 1)};
    int descriptor = open("db/data.mdb", O_RDONLY);
    file.size = (size_t)read(descriptor, file.bytes, FILE_MAX);
    (void)close(descriptor);
    return file;
}

static void write_data(const uint8_t *bytes, size_t size) {
    int descriptor = open("db/data.mdb", O_WRONLY);
    assert_int_equal(write(descriptor, bytes, size), size);
    assert_int_equal(ftruncate(descriptor, (off_t)size), 0);
    (void)close(descriptor);
}

static bool count_fact(void *count, Key key, Fact fact, Error *error) {
    (void)error;
    assert_true(fixture_same_fact(fact, fixture_fact(fixture_number(key))));
    ++*(uint32_t *)count;
    return true;
}

static bool noticed(bool done, const Error *error) {
    if (!done)
        fixture_expect_error(error, STATUS_FAILURE, "damaged");
    assert_true(done || error->damaged);
    return !done;
}

/* Reads the database in every way, and returns whether the check finds damage. */
static bool read_damaged(size_t at) {
    Error error;
    Store *store = store_open("db", STORE_READ, &error);
    if (noticed(store, &error))
        return true;
    bool seen = false;
    /* In small groups, so that an error for one key cannot hide a wrong answer for another. */
    for (uint32_t first = 0; first < FACTS + 20; first += 4) {
        int64_t known = fixture_count_known(store, first, first + 4, &error);
        seen |= noticed(known >= 0, &error);
        if (known >= 0 && known != (first < FACTS ? 4 : 0))
            fail_msg("byte %zu: a fact from %u on is silently lost", at, first);
    }
    for (uint64_t limit = FACTS - 1; limit <= FACTS; limit++) {
        uint32_t count = 0;
        if (noticed(store_preload(store, RULES_NORMAL, limit, count_fact, &count, &error), &error))
            seen = true;
        else if (count != limit)
            fail_msg("byte %zu: a scan silently gives %u facts", at, count);
    }
    bool found = noticed(store_check(store, &error), &error);
    store_close(store);
    if (seen && !found)
        fail_msg("byte %zu: the check misses damage that a reader meets", at);
    return found;
}

/* Notes which facts can be read. */
static void find_readable(bool readable[FACTS]) {
    Error error;
    Store *store = store_open("db", STORE_READ, &error);
    for (uint32_t number = 0; number < FACTS; number++)
        readable[number] = store && fixture_count_known(store, number, number + 1, &error) == 1;
    store_close(store);
}

/* What can be read of a damaged page may depend on the other pages that it points into. */
static bool is_in_page(uint32_t number, size_t page) {
    uint8_t bytes[PAGE];
    FixtureKey key = fixture_key(number);
    int descriptor = open("db/data.mdb", O_RDONLY);
    assert_int_equal(pread(descriptor, bytes, PAGE, (off_t)(page * PAGE)), PAGE);
    (void)close(descriptor);
    return memmem(bytes, PAGE, key.bytes, key.size);
}

/* Small commits, as the pages that one frees are used again by a later one. */
static void write_damaged(size_t at, bool found) {
    bool before[FACTS];
    bool after[FACTS];
    find_readable(before);
    bool failed = false;
    for (uint32_t first = FACTS; first < FACTS + 12; first += 2) {
        Error error;
        failed |= noticed(add_facts(first, first + 2, &error), &error);
    }
    assert_true(found || !failed);
    if (!found)
        fixture_expect_facts("db", FACTS + 12);
    find_readable(after);
    for (uint32_t number = 0; number < FACTS; number++) {
        if (before[number] && !after[number] && !is_in_page(number, at / PAGE))
            fail_msg("byte %zu: a writer destroys fact %u", at, number);
    }
}

/* Headers, and the ends of pages where branches keep their pointers, get the most attention. */
static bool is_chosen(size_t at, uint64_t *seed) {
    size_t offset = at % PAGE;
    bool structure = offset < (at < 2 * PAGE ? 152 : 20) || offset >= PAGE - 80;
    return random_below(seed, structure ? 4 : 400) == 0;
}

static void a_flipped_bit_gives_no_wrong_answer_and_does_not_spread(void **state) {
    (void)state;
    Buffer file = make_database();
    bool all = getenv("STORE_FLIP_ALL");
    uint64_t seed = 1;
    unsigned tried = 0;
    unsigned found = 0;
    for (size_t at = 0; at < file.size; at++) {
        if (!all && !is_chosen(at, &seed))
            continue;
        uint8_t bit = (uint8_t)(1 << random_below(&seed, 8));
        file.bytes[at] ^= bit;
        write_data(file.bytes, file.size);
        file.bytes[at] ^= bit;
        bool damaged = read_damaged(at);
        if (++tried % 8 == 0 || damaged)
            write_damaged(at, damaged);
        found += damaged;
    }
    assert_true(found > 50 && found < tried);
    free(file.bytes);
}

/* A pointer that lands on another sound leaf passes every checksum. */
static void a_leaf_in_the_wrong_place_is_noticed(void **state) {
    (void)state;
    Buffer file = make_database();
    uint8_t *changed = alloc_zeroed(file.size, 1);
    unsigned found = 0;
    for (size_t page = 2; page < file.size / PAGE; page++) {
        memcpy(changed, file.bytes, file.size);
        size_t other = page + 1 < file.size / PAGE ? page + 1 : 2;
        memcpy(changed + page * PAGE + 8, file.bytes + other * PAGE + 8, PAGE - 8);
        write_data(changed, file.size);
        found += read_damaged(page * PAGE);
    }
    assert_true(found >= 5);
    free(changed);
    free(file.bytes);
}

static uint64_t repair(int64_t *lost) {
    Error error;
    RepairReport report;
    fixture_remove("repaired");
    fixture_require(exchange_repair("db", "repaired", &report, &error), &error);
    Store *store = fixture_open("repaired", STORE_READ);
    fixture_require(store_check(store, &error), &error);
    assert_int_equal(fixture_count_known(store, 0, FACTS, &error), report.saved);
    store_close(store);
    *lost = report.lost;
    return report.saved;
}

static void a_truncated_file_is_named_and_never_begun_anew(void **state) {
    (void)state;
    Buffer file = make_database();
    for (size_t size = 0; size < file.size; size += PAGE / 2 + 1) {
        write_data(file.bytes, size);
        if (!read_damaged(size))
            continue; /* only free pages are gone */
        Error error;
        assert_null(store_open("db", STORE_WRITE, &error));
        fixture_expect_error(&error, STATUS_FAILURE,
                             !size               ? "is empty"
                             : size < PAGE + 152 ? "header"
                                                 : "truncated");
        struct stat status;
        assert_int_equal(stat("db/data.mdb", &status), 0);
        assert_int_equal(status.st_size, size);
    }
    write_data(file.bytes, file.size / 2);
    int64_t lost;
    assert_true(repair(&lost) >= FACTS / 3);

    assert_int_equal(unlink("db/data.mdb"), 0);
    Error error;
    assert_null(store_open("db", STORE_WRITE, &error));
    fixture_expect_error(&error, STATUS_FAILURE, "data.mdb is missing");
    free(file.bytes);
}

static void repair_loses_only_the_damaged_record(void **state) {
    (void)state;
    Buffer file = make_database();
    FixtureKey key = fixture_key(FACTS - 1);
    for (uint8_t *at; (at = memmem(file.bytes, file.size, key.bytes, key.size));)
        at[3] ^= 1;
    write_data(file.bytes, file.size);
    Error error;
    Store *store = fixture_open("db", STORE_READ);
    assert_false(store_check(store, &error));
    fixture_expect_error(&error, STATUS_FAILURE, "1 record is changed or missing, in facts/normal");
    assert_false(store_snapshot(store, "copy", &error));
    assert_int_equal(access("copy", F_OK) & access("copy.partial", F_OK), -1);
    store_close(store);

    memset(file.bytes, 0, 2 * PAGE);
    for (size_t page = 2; page < file.size / PAGE; page++)
        memset(file.bytes + page * PAGE, 0xFF, 20);
    write_data(file.bytes, file.size);
    int64_t lost;
    assert_int_equal(repair(&lost), FACTS - 1);
    assert_int_equal(lost, 1);
    free(file.bytes);
}

/* Changes the versions in every manifest of the file, with a sound checksum. */
static void raise_version(bool format) {
    Buffer file = make_database();
    Manifest manifest = {0};
    Entry entry = manifest_entry(&manifest);
    Buffer value = {0};
    const uint32_t versions[] = {STORE_FORMAT, KEY_FORM_VERSION};
    for (uint8_t *at = file.bytes; at + sizeof manifest < file.bytes + file.size; at++) {
        if (memcmp(at, "manifest", 8) != 0 || memcmp(at + 8, versions, sizeof versions) != 0)
            continue;
        memcpy(&manifest, at + 8, sizeof manifest);
        *(format ? &manifest.format : &manifest.key_form) += 1;
        record_codec_value(TABLE_MANIFEST, &entry, entry.key, LINK_FIRST, &value);
        memcpy(at + 8, value.bytes, value.size);
    }
    write_data(file.bytes, file.size);
    free(value.bytes);
    free(file.bytes);
}

static void a_newer_format_or_key_form_is_refused_by_name(void **state) {
    (void)state;
    for (int format = 0; format < 2; format++) {
        const char *cause = format ? "use a newer sprouts" : "canonical form";
        Error error;
        fixture_remove("db");
        raise_version(format);
        for (StoreMode mode = STORE_READ; mode <= STORE_WRITE; mode++) {
            assert_null(store_open("db", mode, &error));
            fixture_expect_error(&error, STATUS_FAILURE, cause);
            assert_false(error.damaged || strstr(error.message, "export"));
        }
        RepairReport report;
        assert_false(exchange_repair("db", "repaired", &report, &error));
        fixture_expect_error(&error, STATUS_FAILURE, cause);
    }
}

/* Many commits leave stale nodes in the free space of pages, which overlap live ones. */
static void repair_saves_all_of_a_sound_database(void **state) {
    (void)state;
    enum { MANY = 60000, PART = 3000 };
    for (uint32_t first = 0; first < MANY; first += PART) {
        Store *store = fixture_open("db", STORE_WRITE);
        for (uint32_t number = first; number < first + PART; number++) {
            FixtureKey key = fixture_key(number);
            store_put(store, RULES_NORMAL, (Key){key.bytes, key.size}, (Fact){.exact = true});
        }
        fixture_commit(store);
        store_close(store);
    }
    Error error;
    RepairReport report;
    fixture_require(exchange_repair("db", "repaired", &report, &error), &error);
    assert_int_equal(report.saved, MANY);
    assert_int_equal(report.lost, 0);
}

static void a_file_cut_short_while_open_gives_an_error(void **state) {
    (void)state;
    for (StoreMode mode = STORE_READ; mode <= STORE_WRITE; mode++) {
        fixture_remove("db");
        fixture_fill("db", 0, FACTS);
        Store *store = fixture_open("db", mode);
        assert_int_equal(truncate("db/data.mdb", 2 * PAGE), 0);
        Error error;
        assert_true(noticed(mode == STORE_READ ? fixture_count_known(store, 0, 1, &error) >= 0
                                               : store_commit(store, NULL, (Bytes){0}, &error),
                            &error));
        store_close(store);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_flipped_bit_gives_no_wrong_answer_and_does_not_spread),
        FIXTURE_TEST(a_leaf_in_the_wrong_place_is_noticed),
        FIXTURE_TEST(a_truncated_file_is_named_and_never_begun_anew),
        FIXTURE_TEST(repair_loses_only_the_damaged_record),
        FIXTURE_TEST(repair_saves_all_of_a_sound_database),
        FIXTURE_TEST(a_newer_format_or_key_form_is_refused_by_name),
        FIXTURE_TEST(a_file_cut_short_while_open_gives_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
