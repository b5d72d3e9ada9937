/* The store on a system that fails. This program's own versions of some system calls take the
 * place of the C library's, for LMDB too, so a fault can be put at each step in turn. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/exchange/exchange.h"
#include "support/store_fixture.h"

typedef enum { FAULT_NONE, FAULT_KILL, FAULT_FULL } Fault;

/* The calls below have no other way to be told. */
static struct {
    Fault fault;
    unsigned steps; /* that still succeed */
    bool no_locks;
    long file_system;
} mock;

static bool step_fails(void) {
    if (mock.fault == FAULT_NONE)
        return false;
    if (mock.steps) {
        mock.steps--;
        return false;
    }
    if (mock.fault == FAULT_KILL)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return true;
}

#define STEP(...) (step_fails() ? -1 : syscall(__VA_ARGS__))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    return STEP(SYS_pwrite64, file, bytes, size, offset);
}

ssize_t write(int file, const void *bytes, size_t size) {
    return STEP(SYS_write, file, bytes, size);
}

ssize_t writev(int file, const struct iovec *parts, int count) {
    return STEP(SYS_writev, file, parts, count);
}

int fsync(int file) {
    return (int)STEP(SYS_fsync, file);
}

int fdatasync(int file) {
    return (int)STEP(SYS_fdatasync, file);
}

int mkdir(const char *path, mode_t mode) {
    return (int)STEP(SYS_mkdirat, AT_FDCWD, path, mode);
}

int rename(const char *from, const char *to) {
    return (int)STEP(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int posix_fallocate(int file, off_t offset, off_t size) {
    return STEP(SYS_fallocate, file, 0, offset, size) && errno != EOPNOTSUPP ? errno : 0;
}

int fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (mock.no_locks && (command == F_SETLK || command == F_SETLKW || command == F_GETLK ||
                          command == F_OFD_SETLK || command == F_OFD_GETLK)) {
        errno = ENOLCK;
        return -1;
    }
    return (int)syscall(SYS_fcntl, file, command, argument);
}

int statfs(const char *path, struct statfs *status) {
    (void)path;
    *status = (struct statfs){.f_type = mock.file_system};
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef bool Action(Error *error);

/* Runs the action in a child with a fault after so many steps. Returns whether it finished. */
static bool attempt(Action *action, Fault fault, unsigned steps) {
    pid_t child = fork();
    if (!child) {
        mock.fault = fault;
        mock.steps = steps;
        Error error;
        bool done = action(&error);
        _exit(done ? 0 : strstr(error.message, "No space left") ? (int)error.status : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status && fault == FAULT_KILL)
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    else if (status)
        assert_true(WIFEXITED(status) && WEXITSTATUS(status) == STATUS_FAILURE);
    return !status;
}

/* Puts each fault at each step of the action, into a directory that is missing or empty. */
static void try_every_step(void (*prepare)(void), Action *action, void (*verify)(bool finished)) {
    for (int round = 0; round < 4; round++) {
        bool finished = false;
        unsigned steps = 0;
        for (; !finished; steps++) {
            fixture_remove("db");
            fixture_remove("out");
            if (round / 2)
                assert_int_equal(mkdir("db", 0777) | mkdir("out", 0777), 0);
            if (prepare)
                prepare();
            finished = attempt(action, round % 2 ? FAULT_FULL : FAULT_KILL, steps);
            verify(finished);
        }
        assert_true(steps > 3);
    }
}

static void fill(void) {
    fixture_fill("db", 0, 500);
}

static bool create(Error *error) {
    return store_open("db", STORE_WRITE, error);
}

static void verify_creation(bool finished) {
    if (finished || store_exists("db"))
        fixture_expect_facts("db", 0);
    fill();
    fixture_expect_facts("db", 500);
    assert_int_equal(access("db.partial", F_OK), -1);
}

static void a_creation_is_whole_or_absent(void **state) {
    (void)state;
    try_every_step(NULL, create, verify_creation);
}

static bool commit(Error *error) {
    Store *store = store_open("db", STORE_WRITE, error);
    if (!store)
        return false;
    fixture_put(store, 500, 1000);
    return store_commit(store, NULL, (Bytes){0}, error);
}

static void verify_commit(bool finished) {
    Error error;
    Store *store = fixture_open("db", STORE_READ);
    bool landed = fixture_count_known(store, 500, 1000, &error);
    store_close(store);
    fixture_expect_facts("db", finished || landed ? 1000 : 500);
    fixture_fill("db", 500, 1100);
    fixture_expect_facts("db", 1100);
}

static void a_failed_commit_leaves_the_one_before(void **state) {
    (void)state;
    try_every_step(fill, commit, verify_commit);
}

static bool snapshot(Error *error) {
    Store *store = store_open("db", STORE_READ, error);
    bool done = store && store_snapshot(store, "out", error);
    store_close(store);
    return done;
}

static bool repair(Error *error) {
    RepairReport report;
    return exchange_repair("db", "out", &report, error);
}

static void verify_copy(Action *action, bool finished) {
    Error error;
    if (!finished && !store_exists("out"))
        fixture_require(action(&error), &error);
    fixture_expect_facts("out", 500);
    fixture_expect_facts("db", 500);
    assert_int_equal(access("out.partial", F_OK), -1);
}

static void verify_snapshot(bool finished) {
    verify_copy(snapshot, finished);
}

static void a_snapshot_is_whole_or_absent(void **state) {
    (void)state;
    try_every_step(fill, snapshot, verify_snapshot);
}

static void verify_repair(bool finished) {
    verify_copy(repair, finished);
}

static void a_repair_is_whole_or_absent(void **state) {
    (void)state;
    try_every_step(fill, repair, verify_repair);
}

static void without_locks_a_writer_stops_and_a_reader_answers(void **state) {
    (void)state;
    fill();
    mock.no_locks = true;
    Error errors[2];
    Store *old = store_open("db", STORE_WRITE, &errors[0]);
    Store *fresh = store_open("new", STORE_WRITE, &errors[1]);
    fixture_expect_facts("db", 500);
    mock.no_locks = false;
    assert_true(!old && !fresh && !store_exists("new"));
    for (int i = 0; i < 2; i++)
        fixture_expect_error(&errors[i], STATUS_FAILURE, "cannot lock it: No locks available");
}

static void a_network_file_system_gets_a_warning(void **state) {
    (void)state;
    const struct {
        long magic;
        const char *name;
    } systems[] = {{0x6969, "NFS"}, {0x0BD00BD0, "Lustre"}, {0x47504653, "GPFS"}, {0xEF53, NULL}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        mock.file_system = systems[i].magic;
        Store *store = fixture_open("db", STORE_WRITE);
        const char *warning = store_warning(store);
        if (systems[i].name)
            assert_true(warning && strstr(warning, systems[i].name) &&
                        strstr(warning, "snapshots"));
        else
            assert_null(warning);
        store_close(store);
    }
}

static void a_writer_waits_for_one_that_is_ending(void **state) {
    (void)state;
    int ready[2];
    assert_int_equal(pipe(ready), 0);
    pid_t first = fork();
    if (!first) {
        Store *store = fixture_open("db", STORE_WRITE);
        (void)close(ready[1]);
        clock_sleep(0.2);
        fixture_put(store, 0, 10);
        fixture_commit(store);
        (void)raise(SIGKILL);
    }
    (void)close(ready[1]);
    char byte;
    assert_int_equal(read(ready[0], &byte, 1), 0);
    (void)close(ready[0]);
    fixture_fill("db", 10, 20);
    assert_int_equal(waitpid(first, NULL, 0), first);
    fixture_expect_facts("db", 20);
}

static void writers_that_race_to_create_share_one_database(void **state) {
    (void)state;
    enum { WRITERS = 4 };
    for (int round = 0; round < 6; round++) {
        fixture_remove("db");
        if (round % 2)
            assert_int_equal(mkdir("db", 0777), 0);
        for (uint32_t i = 0; i < WRITERS; i++) {
            if (!fork()) {
                Error error;
                Store *store = store_open("db", STORE_WRITE, &error);
                if (store)
                    fixture_put(store, 10 * i, 10 * i + 10);
                bool done = store && store_commit(store, NULL, (Bytes){0}, &error);
                _exit(done ? 0 : fprintf(stderr, "%s\n", error.message) > 0);
            }
        }
        for (int status; wait(&status) > 0;)
            assert_int_equal(status, 0);
        fixture_expect_facts("db", 10 * WRITERS);
    }
}

static bool die_reading(void *context, Key key, Fact fact, Error *error) {
    (void)context;
    (void)key;
    (void)fact;
    (void)error;
    return raise(SIGKILL);
}

static void a_killed_reader_does_not_make_the_file_grow(void **state) {
    (void)state;
    fill();
    Store *store = fixture_open("db", STORE_WRITE);
    Error error;
    if (!fork())
        _exit(store_each(fixture_open("db", STORE_READ), RULES_NORMAL, die_reading, NULL, &error));
    assert_true(wait(NULL) > 0);
    for (uint32_t number = 500; number < 600; number++) {
        fixture_put(store, number, number + 1);
        fixture_commit(store);
    }
    StoreSummary summary;
    assert_true(store_summary(store, &summary, &error));
    assert_true(summary.bytes < 400000); /* 2 MB if no page is used again */
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_creation_is_whole_or_absent),
        FIXTURE_TEST(a_failed_commit_leaves_the_one_before),
        FIXTURE_TEST(a_snapshot_is_whole_or_absent),
        FIXTURE_TEST(a_repair_is_whole_or_absent),
        FIXTURE_TEST(without_locks_a_writer_stops_and_a_reader_answers),
        FIXTURE_TEST(a_network_file_system_gets_a_warning),
        FIXTURE_TEST(a_writer_waits_for_one_that_is_ending),
        FIXTURE_TEST(writers_that_race_to_create_share_one_database),
        FIXTURE_TEST(a_killed_reader_does_not_make_the_file_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
