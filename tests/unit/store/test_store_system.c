/* The store on a system that fails. This program's own versions of some system calls take the
 * place of the C library's, for LMDB too, so a fault can be put at each step in turn. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#include "base/clock.h"
#include "store/exchange/exchange.h"
#include "support/store_fixture.h"

typedef enum { FAULT_NONE, FAULT_KILL, FAULT_FULL } Fault;

/* The calls below have no other way to be told. */
static struct {
    Fault fault;
    unsigned steps;                 /* that still succeed */
    const char *lockless, *network; /* paths with these in them refuse locks, or are on NFS */
    const char *host;
    int read_failure;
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

/* No test cuts the power, so none need wait for the disk. */
int fsync(int file) {
    return file < 0 || step_fails() ? -1 : 0;
}

int fdatasync(int file) {
    return fsync(file);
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

static bool is_in(const char *path, const char *part) {
    char real[PATH_MAX];
    return part && realpath(path, real) && strstr(real, part);
}

static bool file_is_in(int file, const char *part) {
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return is_in(path, part);
}

ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    errno = file_is_in(file, mock.read_failure ? "data.mdb" : NULL) ? mock.read_failure : 0;
    return errno ? -1 : syscall(SYS_pread64, file, bytes, size, offset);
}

int gethostname(char *name, size_t size) {
    return snprintf(name, size, "%s", mock.host ? mock.host : "here") < 0;
}

int fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    bool locks = command == F_SETLK || command == F_SETLKW || command == F_GETLK ||
                 command == F_OFD_SETLK || command == F_OFD_GETLK;
    if (locks && file_is_in(file, mock.lockless)) {
        errno = ENOLCK;
        return -1;
    }
    if (locks && file_is_in(file, mock.network)) { /* each host has locks of its own */
        if (command == F_GETLK || command == F_OFD_GETLK)
            ((struct flock *)argument)->l_type = F_UNLCK;
        return 0;
    }
    return (int)syscall(SYS_fcntl, file, command, argument);
}

int statfs(const char *path, struct statfs *status) {
    *status = (struct statfs){.f_type = is_in(path, mock.network) ? 0x6969 : 0xEF53};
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

static void a_failed_read_is_not_taken_for_damage(void **state) {
    (void)state;
    fill();
    Store *store = fixture_open("db", STORE_READ);
    Error errors[3];
    mock.read_failure = EIO;
    bool done = store_check(store, &errors[0]) || store_snapshot(store, "out", &errors[1]);
    store_close(store);
    done = done || store_open("db", STORE_READ, &errors[2]);
    mock.read_failure = 0;
    assert_false(done);
    for (int i = 0; i < 3; i++) {
        fixture_expect_error(&errors[i], STATUS_FAILURE, "Input/output error");
        assert_false(errors[i].damaged);
    }
}

/* ---- Shared storage ---- */

/* "db" is on NFS, and the working copies go to "node". */
static int enter_cluster(void **state) {
    mock.network = "/db";
    return fixture_enter(state) || mkdir("node", 0777) || setenv("TMPDIR", "node", 1);
}

static int leave_cluster(void **state) {
    mock.network = mock.lockless = mock.host = NULL;
    return unsetenv("TMPDIR") || fixture_leave(state);
}

#define CLUSTER_TEST(test) cmocka_unit_test_setup_teardown(test, enter_cluster, leave_cluster)

static int64_t known_on(const char *host, uint32_t end) {
    Error error;
    mock.host = host;
    Store *store = fixture_open("db", STORE_READ);
    int64_t known = fixture_count_known(store, 0, end, &error);
    store_close(store);
    mock.host = NULL;
    return known;
}

static void storage_without_locks_takes_databases_and_snapshots(void **state) {
    (void)state;
    mock.network = NULL;
    mock.lockless = "/db";
    fill();
    fixture_fill("db", 500, 600);
    Error error;
    Store *store = fixture_open("db", STORE_READ);
    fixture_require(store_snapshot(store, "db-copy", &error), &error);
    store_close(store);
    fixture_expect_facts("db-copy", 600);
    assert_int_equal(rmdir("node"), 0);
}

static bool count_fact(void *count, Key key, Fact fact, Error *error) {
    (void)key;
    (void)fact;
    (void)error;
    return ++*(uint32_t *)count;
}

static void a_shared_data_file_is_replaced_and_never_changed(void **state) {
    (void)state;
    fill();
    assert_int_equal(mkdir("old", 0777) | link("db/data.mdb", "old/data.mdb"), 0);
    assert_int_equal(chmod("db/data.mdb", 0600), 0);
    Store *writer = fixture_open("db", STORE_WRITE);
    Store *second = fixture_open("db", STORE_WRITE);
    mock.host = "there";
    Store *reader = fixture_open("db", STORE_READ);
    Error error;
    fixture_put(writer, 500, 1000);
    fixture_require(store_commit(writer, &(StoreJob){.state = JOB_RUNNING}, (Bytes){0}, &error),
                    &error);
    for (int tries = 0; tries < 600 && fixture_count_known(reader, 0, 1000, &error) == 500; tries++)
        clock_sleep(0.1);
    uint32_t count = 0;
    fixture_require(store_each(reader, RULES_NORMAL, count_fact, &count, &error), &error);
    assert_int_equal(count, 1000);
    assert_int_equal(fixture_summary(reader).job.state, JOB_RUNNING);
    store_close(reader);

    fixture_put(second, 1000, 1100);
    fixture_commit(second);
    assert_int_equal(known_on("here", 1100), 1100);
    fixture_put(writer, 1100, 1200);
    fixture_require(store_commit(writer, &(StoreJob){.state = JOB_STOPPED}, (Bytes){0}, &error),
                    &error);
    assert_int_equal(known_on("there", 1200), 1200);
    store_close(writer);
    store_close(second);
    fixture_expect_facts("old", 500);
    struct stat status;
    assert_true(stat("db/data.mdb", &status) == 0 && (status.st_mode & ACCESSPERMS) == 0600);
    assert_int_equal(rmdir("node") | !access("db/writer.lease", F_OK), 0);
}

/* Starts a writer on a host, which commits the facts 500 to 1000 and then gets a signal. If it is
 * continued, it commits 1000 to 1100, and its status says whether that was refused by name. */
static pid_t start_writer(const char *host, int signal) {
    pid_t child = fork();
    if (!child) {
        mock.host = host;
        Store *store = fixture_open("db", STORE_WRITE);
        fixture_put(store, 500, 1000);
        fixture_commit(store);
        (void)raise(signal);
        fixture_put(store, 1000, 1100);
        Error error;
        bool done = store_commit(store, &(StoreJob){.state = JOB_FINISHED}, (Bytes){0}, &error);
        store_close(store);
        _exit(done ? 0 : strstr(error.message, "db.unmerged-") ? 1 : 2);
    }
    assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
    return child;
}

static void a_killed_writers_copy_serves_its_host(void **state) {
    (void)state;
    fill();
    start_writer("here", SIGKILL);
    assert_int_equal(known_on("here", 1000), 1000);
    store_close(fixture_open("db", STORE_WRITE));
    assert_int_equal(known_on("there", 1000), 1000);
    assert_int_equal(rmdir("node"), 0);
}

static void a_writer_on_another_host_is_refused_by_name(void **state) {
    (void)state;
    Store *store = fixture_open("db", STORE_WRITE);
    if (!fork()) {
        Error error;
        mock.host = "there";
        _exit(store_open("db", STORE_WRITE, &error) || !strstr(error.message, " on here;"));
    }
    int status;
    assert_true(wait(&status) > 0);
    store_close(store);
    assert_int_equal(status, 0);
}

static void a_silent_writer_loses_the_database_but_not_its_facts(void **state) {
    (void)state;
    fill();
    pid_t silent = start_writer("there", SIGSTOP);
    assert_int_equal(utime("db/writer.lease/holder", &(struct utimbuf){0}), 0);
    fixture_fill("db", 1100, 1200);
    int status;
    assert_int_equal(kill(silent, SIGCONT), 0);
    assert_int_equal(waitpid(silent, &status, 0), silent);
    assert_int_equal(WEXITSTATUS(status), 1);
    glob_t rescued;
    assert_int_equal(glob("db.unmerged-*", 0, NULL, &rescued), 0);
    Error error;
    ExchangeReport report;
    fixture_require(exchange_merge("db", (const char **)rescued.gl_pathv, 1, &report, &error),
                    &error);
    globfree(&rescued);
    fixture_expect_facts("db", 1200);
}

static bool commit_and_publish(Error *error) {
    Store *store = store_open("db", STORE_WRITE, error);
    if (!store)
        return false;
    fixture_put(store, 500, 1000);
    return store_commit(store, &(StoreJob){.state = JOB_STOPPED}, (Bytes){0}, error);
}

static void a_kill_at_any_step_leaves_a_sound_shared_database(void **state) {
    (void)state;
    bool finished = false;
    for (unsigned steps = 0; !finished; steps++) {
        fixture_remove("db");
        fill();
        finished = attempt(commit_and_publish, FAULT_KILL, steps);
        int64_t known = known_on("there", 1000);
        mock.host = "there";
        fixture_expect_facts("db", finished || known > 500 ? 1000 : 500);
        mock.host = NULL;
    }
}

/* ---- Writers and readers on one host ---- */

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
        FIXTURE_TEST(a_failed_read_is_not_taken_for_damage),
        CLUSTER_TEST(storage_without_locks_takes_databases_and_snapshots),
        CLUSTER_TEST(a_shared_data_file_is_replaced_and_never_changed),
        CLUSTER_TEST(a_killed_writers_copy_serves_its_host),
        CLUSTER_TEST(a_writer_on_another_host_is_refused_by_name),
        CLUSTER_TEST(a_silent_writer_loses_the_database_but_not_its_facts),
        CLUSTER_TEST(a_kill_at_any_step_leaves_a_sound_shared_database),
        FIXTURE_TEST(a_writer_waits_for_one_that_is_ending),
        FIXTURE_TEST(writers_that_race_to_create_share_one_database),
        FIXTURE_TEST(a_killed_reader_does_not_make_the_file_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
