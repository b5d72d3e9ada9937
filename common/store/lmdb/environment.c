#include "store/lmdb/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <lmdb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/lmdb/db_dir.h"
#include "store/lmdb/fsck.h"
#include "store/lmdb/pages.h"
#include "store/lmdb/registry.h"

/* A map is only address space, but `ulimit -v` counts it: it grows by half, or as far as it may. */
enum { MAP_STEP = 8 << 20, MAP_STEP_MIN = 1 << 18 };

enum { TRIES_MAX = 100 }; /* at catching up with a writer */

struct Environment {
    Registered registered;
    pthread_rwlock_t map_lock; /* shared by transactions; exclusive while the map moves */
    MDB_env *lmdb;
    unsigned flags; /* LMDB's */
    bool mapped;    /* else opening or moving the map has failed, and only closing is safe */
    MDB_dbi handles[TABLE_COUNT];
    size_t page_size, map_size;
    int file; /* the data file, to read */
    int lock; /* the writer's, or one that keeps writers from a reader that they cannot see */
    atomic_uint writers;
};

typedef enum { TASK_READ, TASK_SWEEP, TASK_WRITE, TASK_OPEN, TASK_CREATE } TaskKind;

typedef struct {
    Environment *environment;
    TaskKind kind;
    TxnWork *work;
    void *context;
    Txn txn;
    bool returned; /* from all its work, with no fault */
} Task;

uint64_t environment_bytes(const Environment *environment) {
    struct stat status;
    return fstat(environment->file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

unsigned environment_writers(const Environment *environment) {
    return environment->writers;
}

bool environment_is_in(const Environment *environment, const char *folder) {
    return db_dir_is_file(environment->file, db_dir_file(folder, DB_DIR_DATA).text);
}

static size_t used_bytes(const Environment *environment) {
    MDB_envinfo info;
    (void)mdb_env_info(environment->lmdb, &info);
    return (info.me_last_pgno + 1) * environment->page_size;
}

/* ---- The map ---- */

/* Leaves as much again as the step for the heap, which a transaction needs too. */
static bool can_map(size_t more) {
    size_t size = more + (more < STORE_COMMIT_MEMORY ? more : STORE_COMMIT_MEMORY);
    void *trial = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size) == 0;
}

/* Maps `needed` bytes and more. Moving the map waits for all transactions, a snapshot's included,
 * so it takes ample room unless there is a limit, under which the space is worth more to the
 * search. LMDB cannot recover from a map that fails, so the space is tried first. */
static bool grow_map(Environment *environment, size_t needed, Error *error) {
    size_t mapped = environment->map_size;
    needed = needed > mapped ? needed : mapped;
    struct rlimit limit;
    bool unlimited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
    size_t step = unlimited ? 8 * needed + ((size_t)16 << 30) : mapped / 2 + MAP_STEP;
    while (step >= MAP_STEP_MIN && !can_map(needed - mapped + step))
        step /= 2;
    if (step < MAP_STEP_MIN)
        return lmdb_succeeded(ENOMEM, error);
    environment->map_size = (needed + step) / MAP_STEP_MIN * MAP_STEP_MIN;
    int code = mdb_env_set_mapsize(environment->lmdb, environment->map_size);
    environment->mapped &= !code;
    return lmdb_succeeded(code, error);
}

/* Whether the failure with this code is one that a larger map has now put right. */
static bool outgrown(Environment *environment, int code, Error *error) {
    return (code == MDB_MAP_RESIZED || code == MDB_MAP_FULL) && environment->mapped &&
           grow_map(environment, used_bytes(environment), error);
}

/* Look-ups are scattered, and reading ahead for them would flush a large database from memory. */
static void advise(const Task *task, int advice) {
    if (task->kind == TASK_SWEEP && task->txn.map.bytes)
        (void)madvise((void *)task->txn.map.bytes, task->txn.map.size, advice);
}

/* ---- Transactions ---- */

static bool open_table(Task *task, Table table, Error *error) {
    MDB_txn *transaction = task->txn.transaction;
    MDB_dbi *handle = &task->environment->handles[table];
    int code = mdb_dbi_open(transaction, table_name(table),
                            task->kind == TASK_CREATE ? MDB_CREATE : 0, handle);
    if (code == MDB_NOTFOUND && table == TABLE_CLAIMS)
        code = mdb_dbi_open(transaction, TABLE_CLAIMS_FORMAT_1, 0, handle);
    if (code == MDB_NOTFOUND)
        return damage_found(error, "it has no table \"%s\", or is another program's database",
                            table_name(table));
    return txn_succeeded(&task->txn, code, error);
}

/* The manifest comes first: a newer format may have other tables. */
static bool prepare(Task *task, Error *error) {
    bool opening = task->kind == TASK_OPEN || task->kind == TASK_CREATE;
    if (opening && !open_table(task, TABLE_MANIFEST, error))
        return false;
    if (task->kind == TASK_CREATE)
        task->txn.manifest.key_form = KEY_FORM_VERSION;
    else if (!txn_load_manifest(&task->txn, error))
        return false;
    for (Table table = TABLE_CLAIMS; opening && table < TABLE_MANIFEST; table = table_next(table)) {
        if (!open_table(task, table, error))
            return false;
    }
    advise(task, MADV_NORMAL);
    return true;
}

/* LMDB leaves free pages at the end unwritten. Telling that from a file that was cut short takes a
 * check of every page, which this spares the readers. */
static bool extend_file(const Environment *environment, Error *error) {
    int file;
    size_t used = used_bytes(environment);
    return environment_bytes(environment) >= used || mdb_env_get_fd(environment->lmdb, &file) ||
           lmdb_succeeded(posix_fallocate(file, (off_t)used - 1, 1), error);
}

static bool transact(Task *task, Error *error) {
    Txn *txn = &task->txn;
    MDB_env *lmdb = task->environment->lmdb;
    unsigned flags = txn->writes ? 0 : MDB_RDONLY;
    if (txn->writes) /* a killed reader's slot would keep every later page from being used again */
        (void)mdb_reader_check(lmdb, NULL);
    int code = mdb_txn_begin(lmdb, NULL, flags, &txn->transaction);
    if (code == MDB_READERS_FULL && mdb_reader_check(lmdb, NULL) == 0)
        code = mdb_txn_begin(lmdb, NULL, flags, &txn->transaction);
    if (!txn_succeeded(txn, code, error) || !prepare(task, error) ||
        (task->work && !task->work(txn, task->context, error)))
        return false;
    if (txn->writes) {
        txn->manifest.format = STORE_FORMAT;
        txn->manifest.commits++;
        txn->manifest.committed = time(NULL);
        if (!txn_save_manifest(txn, error))
            return false;
    }
    txn_release(txn);
    MDB_txn *transaction = txn->transaction;
    txn->transaction = NULL;
    return txn_succeeded(txn, mdb_txn_commit(transaction), error) &&
           (task->kind != TASK_WRITE || extend_file(task->environment, error));
}

static bool transact_guarded(void *context, Error *error) {
    Task *task = context;
    bool done = transact(task, error);
    task->returned = true;
    return done;
}

static bool abandon(void *context, Error *error) {
    (void)error;
    Txn *txn = context;
    txn_release(txn);
    mdb_txn_abort(txn->transaction);
    return true;
}

/* A fault in the map is also how a failed read shows. Reading the file plainly tells which. */
static bool explain_fault(void *context, Error *error) {
    const Environment *environment = context;
    return fsck_check(environment->file, error) && db_dir_failure(error, "read " DB_DIR_DATA, EIO);
}

/* One try, under the map's lock. Gives LMDB's code for a failure. */
static bool attempt(Task task, int *code, Error *error) {
    Environment *environment = task.environment;
    *code = 0;
    if (!environment->mapped)
        return lmdb_succeeded(ENOMEM, error);
    task.txn.handles = environment->handles;
    task.txn.page_size = environment->page_size;
    task.txn.map.size = environment->map_size;
    task.txn.writes = task.kind == TASK_WRITE || task.kind == TASK_CREATE;
    bool done = fault_guard_run(transact_guarded, &task, error);
    advise(&task, MADV_RANDOM);
    if (!done && !task.returned && error->damaged)
        (void)alloc_guard(explain_fault, environment, error);
    Error ignored;
    if (!done)
        (void)fault_guard_run(abandon, &task.txn, &ignored);
    *code = task.txn.code;
    return done;
}

static bool run(Environment *environment, TaskKind kind, TxnWork *work, void *context,
                Error *error) {
    Task task = {.environment = environment, .kind = kind, .work = work, .context = context};
    for (int tries = 0, code = 0; tries < TRIES_MAX; tries++) {
        (void)pthread_rwlock_rdlock(&environment->map_lock);
        bool done = attempt(task, &code, error);
        (void)pthread_rwlock_unlock(&environment->map_lock);
        if (code != MDB_MAP_RESIZED && code != MDB_MAP_FULL)
            return done;
        (void)pthread_rwlock_wrlock(&environment->map_lock);
        bool grown = outgrown(environment, code, error);
        (void)pthread_rwlock_unlock(&environment->map_lock);
        if (!grown)
            break;
    }
    return false;
}

bool environment_read(Environment *environment, TxnWork *work, void *context, Error *error) {
    return run(environment, TASK_READ, work, context, error);
}

bool environment_sweep(Environment *environment, TxnWork *work, void *context, Error *error) {
    return run(environment, TASK_SWEEP, work, context, error);
}

bool environment_write(Environment *environment, TxnWork *work, void *context, Error *error) {
    return run(environment, TASK_WRITE, work, context, error);
}

/* ---- Checking and copying. The transaction only keeps the pages from being overwritten. ---- */

static bool check_all(Txn *txn, void *file, Error *error) {
    (void)txn;
    return fsck_check(*(int *)file, error);
}

static bool check_allocation(Txn *txn, void *file, Error *error) {
    (void)txn;
    return fsck_check_allocation(*(int *)file, error);
}

static bool copy_all(Txn *txn, void *files, Error *error) {
    (void)txn;
    return fsck_copy(((int *)files)[0], ((int *)files)[1], error);
}

bool environment_check(Environment *environment, Error *error) {
    return environment_read(environment, check_all, &environment->file, error);
}

bool environment_copy_to(Environment *environment, int file, Error *error) {
    return environment_read(environment, copy_all, (int[]){environment->file, file}, error) ||
           (error->damaged && error_prefix(error, "the original: "));
}

bool environment_copy(void *context, const char *folder, Error *error) {
    Path path = db_dir_file(folder, DB_DIR_DATA);
    int file = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return db_dir_failure(error, "create it", errno);
    bool done = environment_copy_to(context, file, error);
    return (close(file) == 0 || !done || db_dir_failure(error, "write the copy", errno)) && done;
}

/* ---- Opening and closing ---- */

static void on_assertion(MDB_env *lmdb, const char *message) {
    (void)lmdb;
    (void)message;
    fault_guard_escape();
}

typedef struct {
    Environment *environment;
    const char *folder;
    Access access;
    StorePoll poll;
    size_t used;
} Opening;

static bool close_lmdb(void *context, Error *error) {
    (void)error;
    Environment *environment = context;
    MDB_env *lmdb = environment->lmdb;
    environment->lmdb = NULL;
    environment->mapped = false;
    environment->map_size = 0;
    mdb_env_close(lmdb);
    return true;
}

/* LMDB's locks end when the process closes any descriptor of its table of readers, so that is
 * prepared only while LMDB is closed. */
static bool open_lmdb(void *context, Error *error) {
    const Opening *opening = context;
    Environment *environment = opening->environment;
    close_lmdb(environment, error);
    if ((!environment->flags && !db_dir_prepare_readers(opening->folder, error)) ||
        !lmdb_succeeded(mdb_env_create(&environment->lmdb), error))
        return false;
    MDB_env *lmdb = environment->lmdb;
    (void)mdb_env_set_maxdbs(lmdb, TABLE_COUNT);
    (void)mdb_env_set_assert(lmdb, on_assertion);
    unsigned flags = environment->flags | MDB_NOTLS | MDB_NORDAHEAD;
    MDB_stat statistics;
    if (!grow_map(environment, opening->used, error) ||
        !lmdb_succeeded(mdb_env_open(lmdb, opening->folder, flags, 0666), error) ||
        !lmdb_succeeded(mdb_env_stat(lmdb, &statistics), error))
        return false;
    environment->page_size = statistics.ms_psize;
    environment->mapped = true;
    return true;
}

/* Opens LMDB and its tables, in place of what the environment had. */
static bool open_as(Opening *opening, unsigned flags, TaskKind kind, Error *error) {
    Environment *environment = opening->environment;
    (void)pthread_rwlock_wrlock(&environment->map_lock);
    environment->flags = flags;
    bool opened = fault_guard_run(open_lmdb, opening, error);
    bool done = false;
    for (int tries = 0, code = 0; opened && !done && tries < TRIES_MAX; tries++) {
        done = attempt((Task){.environment = environment, .kind = kind}, &code, error);
        opened = done || outgrown(environment, code, error);
    }
    environment->mapped &= done;
    (void)pthread_rwlock_unlock(&environment->map_lock);
    return done;
}

static void unlock(Environment *environment) {
    if (environment->lock >= 0)
        (void)close(environment->lock);
    environment->lock = -1;
}

/* A reader that cannot use the table of readers goes without, where no writer can be. */
static bool open_reader(Opening *opening, Error *error) {
    Path readers = db_dir_file(opening->folder, DB_DIR_READERS);
    bool locked = opening->access == ACCESS_READ &&
                  faccessat(AT_FDCWD, readers.text, R_OK | W_OK, AT_EACCESS) == 0;
    if (locked && open_as(opening, MDB_RDONLY, TASK_OPEN, error))
        return true;
    if (locked && db_dir_writer(opening->folder))
        return false;
    return db_dir_exclude_writers(opening->folder, &opening->environment->lock, error) &&
           open_as(opening, MDB_RDONLY | MDB_NOLOCK, TASK_OPEN, error);
}

static bool open_writer(Opening *opening, Error *error) {
    Environment *environment = opening->environment;
    bool excluding = environment->lock >= 0;
    unlock(environment);
    environment->lock = db_dir_own(opening->folder, opening->poll, error);
    if (environment->lock < 0) {
        Error ignored;
        if (excluding && !db_dir_exclude_writers(opening->folder, &environment->lock, &ignored))
            environment->mapped = false;
        return false;
    }
    bool is_open = environment->mapped && !environment->flags;
    if ((is_open || open_as(opening, 0, TASK_OPEN, error)) &&
        environment_read(environment, check_allocation, &environment->file, error))
        return true;
    unlock(environment);
    return false;
}

static bool open_checked(Opening *opening, Error *error) {
    Environment *environment = opening->environment;
    if (environment->file < 0)
        environment->file =
            open(db_dir_file(opening->folder, DB_DIR_DATA).text, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (environment->file < 0 || fstat(environment->file, &status) != 0)
        return db_dir_failure(error, "read " DB_DIR_DATA, errno);
    if (!status.st_size)
        return db_dir_data_lost("empty", error);
    PagesHeader header = {0};
    if (!pages_header(environment->file, &header, error))
        return false;
    opening->used = (header.last_page + 1) * header.free_list.page_size;
    uint64_t bytes = environment_bytes(environment);
    bool is_short = bytes < opening->used;
    if ((opening->access == ACCESS_WRITE ? open_writer : open_reader)(opening, error) &&
        (!is_short || environment_check(environment, error)))
        return true;
    /* A header that asks for far more than the file has may not even fit the address space. */
    return is_short && (error->damaged || bytes < opening->used / 2) &&
           damage_found(error, DB_DIR_DATA " is truncated, with %" PRIu64 " bytes of %zu", bytes,
                        opening->used);
}

static void initialize(Environment *environment) {
    environment->file = environment->lock = -1;
    (void)pthread_rwlock_init(&environment->map_lock, NULL);
}

static void destroy(Environment *environment) {
    Error ignored;
    (void)fault_guard_run(close_lmdb, environment, &ignored);
    unlock(environment);
    if (environment->file >= 0)
        (void)close(environment->file);
    (void)pthread_rwlock_destroy(&environment->map_lock);
}

static bool join(void *context, Error *error) {
    Opening *opening = context;
    Path data = db_dir_file(opening->folder, DB_DIR_DATA);
    Environment *environment = opening->environment = registry_join(data.text, sizeof *environment);
    if (!environment)
        return errno == ENOENT ? db_dir_data_lost("missing", error)
                               : db_dir_failure(error, "read " DB_DIR_DATA, errno);
    bool first = environment->registered.users == 1;
    if (first)
        initialize(environment);
    bool first_writer = opening->access == ACCESS_WRITE && environment->writers++ == 0;
    return !(first || first_writer) || open_checked(opening, error);
}

static bool leave(void *context, Error *error) {
    (void)error;
    const Opening *opening = context;
    Environment *environment = opening->environment;
    if (opening->access == ACCESS_WRITE && --environment->writers == 0 && !environment->flags)
        unlock(environment);
    if (registry_leave(&environment->registered)) {
        destroy(environment);
        free(environment);
    }
    return true;
}

static bool join_or_leave(void *context, Error *error) {
    Opening *opening = context;
    if (alloc_guard(join, opening, error))
        return true;
    environment_close(opening->environment, opening->access);
    return false;
}

Environment *environment_open(const char *folder, Access access, Error *error) {
    Opening opening = {.folder = folder, .access = access};
    return registry_run(join_or_leave, &opening, error) ? opening.environment : NULL;
}

Environment *environment_open_to_write(const char *folder, StorePoll poll, Error *error) {
    Opening opening = {.folder = folder, .access = ACCESS_WRITE, .poll = poll};
    return registry_run(join_or_leave, &opening, error) ? opening.environment : NULL;
}

void environment_close(Environment *environment, Access access) {
    Error ignored;
    if (environment)
        (void)registry_run(leave, &(Opening){.environment = environment, .access = access},
                           &ignored);
}

bool environment_create(void *unused, const char *folder, Error *error) {
    (void)unused;
    Environment environment = {0};
    initialize(&environment);
    Opening opening = {.environment = &environment, .folder = folder};
    bool done = open_as(&opening, MDB_NOLOCK | MDB_NOSYNC, TASK_CREATE, error);
    destroy(&environment);
    return done;
}
