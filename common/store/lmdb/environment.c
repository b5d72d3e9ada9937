#include "store/lmdb/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <lmdb.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/lmdb/db_dir.h"
#include "store/lmdb/fault_guard.h"
#include "store/lmdb/lmdb_fsck.h"

/* A map is only address space, but `ulimit -v` counts it: it grows by half, or as far as it may. */
enum { MAP_STEP = 8 << 20, MAP_STEP_MIN = 1 << 18 };

/* LMDB would write through a damaged page into memory that no guard watches, so a writer first
 * checks the pages of any file that it can read in a moment. */
enum { CHECKED_BYTES_MAX = 256 << 20 };

enum { TRIES_MAX = 100 }; /* at catching up with a writer */

struct Environment {
    MDB_env *lmdb;
    bool unmapped;            /* a move of the map failed, and only closing is safe */
    pthread_mutex_t map_lock; /* held while the map moves, and while it must not */
    MDB_dbi handles[SECTION_COUNT];
    int file;     /* the data file, to read */
    int excluder; /* keeps writers from a reader that they cannot see, or -1 */
    size_t page_size, map_size;
    uint8_t *map; /* NULL until a view has shown where it is */
};

typedef enum { TASK_READ, TASK_WRITE, TASK_OPEN, TASK_CREATE } TaskKind;

typedef struct {
    Environment *environment;
    TaskKind kind;
    TxnWork *work;
    void *context;
    Txn txn;
} Task;

static bool succeeded(int code, Error *error) {
    Txn txn;
    return txn_succeeded(&txn, code, error);
}

uint64_t environment_bytes(const Environment *environment) {
    struct stat status;
    return fstat(environment->file, &status) == 0 ? (uint64_t)status.st_size : 0;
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

/* Maps `needed` bytes and up to `step` more. LMDB cannot recover from a map that fails, so the
 * space is tried first. */
static bool grow_map(Environment *environment, size_t needed, size_t step, Error *error) {
    size_t mapped = environment->map_size;
    needed = needed > mapped ? needed : mapped;
    while (step >= MAP_STEP_MIN && !can_map(needed - mapped + step))
        step /= 2;
    if (step < MAP_STEP_MIN)
        return succeeded(ENOMEM, error);
    size_t size = (needed + step) / MAP_STEP_MIN * MAP_STEP_MIN;
    (void)pthread_mutex_lock(&environment->map_lock);
    int code = mdb_env_set_mapsize(environment->lmdb, size);
    environment->unmapped = code != 0;
    environment->map_size = size;
    environment->map = NULL;
    (void)pthread_mutex_unlock(&environment->map_lock);
    return succeeded(code, error);
}

/* Whether the failure with this code is one that a larger map has now put right. */
static bool outgrown(Environment *environment, int code, Error *error) {
    if (code == MDB_MAP_RESIZED)
        return grow_map(environment, used_bytes(environment), MAP_STEP, error);
    return code == MDB_MAP_FULL &&
           grow_map(environment, 0, environment->map_size / 2 + MAP_STEP, error);
}

void environment_make_room(Environment *environment) {
    size_t wanted = 8 * used_bytes(environment) + ((size_t)4 << 30);
    struct rlimit limit;
    Error ignored;
    /* Under a limit, the space is worth more to the search. */
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY &&
        environment->map_size < wanted / 2)
        (void)grow_map(environment, 0, wanted - environment->map_size, &ignored);
}

/* ---- Transactions ---- */

static bool open_section(Task *task, Section section, Error *error) {
    unsigned flags = task->kind == TASK_CREATE ? MDB_CREATE : 0;
    int code = mdb_dbi_open(task->txn.transaction, section_name(section), flags,
                            &task->environment->handles[section]);
    if (code == MDB_NOTFOUND)
        return damage_found(error, "it has no section \"%s\", or is another program's database",
                            section_name(section));
    return txn_succeeded(&task->txn, code, error);
}

/* The manifest comes first: a newer format may have other sections. */
static bool prepare_view(Task *task, Error *error) {
    bool opening = task->kind == TASK_OPEN || task->kind == TASK_CREATE;
    if (opening && !open_section(task, SECTION_MANIFEST, error))
        return false;
    if (task->kind == TASK_CREATE)
        task->txn.manifest = (Manifest){.format = STORE_FORMAT, .key_form = KEY_FORM_VERSION};
    else if (!txn_load_manifest(&task->txn, error))
        return false;
    for (Section section = SECTION_FIRST; opening && section < SECTION_MANIFEST; section++) {
        if (!open_section(task, section, error))
            return false;
    }
    return true;
}

static bool transact(void *context, Error *error) {
    Task *task = context;
    Txn *txn = &task->txn;
    MDB_env *lmdb = task->environment->lmdb;
    bool writes = task->kind == TASK_WRITE || task->kind == TASK_CREATE;
    unsigned flags = writes ? 0 : MDB_RDONLY;
    if (writes) /* a killed reader's slot would keep every later page from being used again */
        (void)mdb_reader_check(lmdb, NULL);
    int code = mdb_txn_begin(lmdb, NULL, flags, &txn->transaction);
    if (code == MDB_READERS_FULL && mdb_reader_check(lmdb, NULL) == 0)
        code = mdb_txn_begin(lmdb, NULL, flags, &txn->transaction);
    if (!txn_succeeded(txn, code, error) || !prepare_view(task, error) ||
        (task->work && !task->work(txn, task->context, error)))
        return false;
    if (writes) {
        txn->manifest.commits++;
        txn->manifest.committed = time(NULL);
        if (!txn_save_manifest(txn, error))
            return false;
    }
    txn_release(txn);
    MDB_txn *transaction = txn->transaction;
    txn->transaction = NULL;
    return txn_succeeded(txn, mdb_txn_commit(transaction), error);
}

static bool abandon(void *context, Error *error) {
    (void)error;
    Txn *txn = context;
    txn_release(txn);
    mdb_txn_abort(txn->transaction);
    return true;
}

static bool run(Environment *environment, TaskKind kind, TxnWork *work, void *context,
                Error *error) {
    if (environment->unmapped)
        return succeeded(ENOMEM, error);
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        Task task = {environment,
                     kind,
                     work,
                     context,
                     {.handles = environment->handles, .page_size = environment->page_size}};
        if (fault_guard_run(transact, &task, error))
            return true;
        Error ignored;
        (void)fault_guard_run(abandon, &task.txn, &ignored);
        if (!outgrown(environment, task.txn.code, error))
            break;
    }
    return false;
}

bool environment_read(Environment *environment, TxnWork *work, void *context, Error *error) {
    return run(environment, TASK_READ, work, context, error);
}

bool environment_write(Environment *environment, TxnWork *work, void *context, Error *error) {
    if (!run(environment, TASK_WRITE, work, context, error))
        return false;
    /* LMDB leaves free pages at the end unwritten. Telling that from a file that was cut short
     * takes a check of every page, which this spares the readers. */
    int file;
    size_t used = used_bytes(environment);
    if (environment_bytes(environment) < used && mdb_env_get_fd(environment->lmdb, &file) == 0 &&
        ftruncate(file, (off_t)used) != 0)
        return succeeded(errno, error);
    return true;
}

/* Look-ups are scattered, and reading ahead for them would flush a large database from memory. */
static void advise(Environment *environment, int advice) {
    if (environment->map)
        (void)madvise(environment->map, environment->map_size, advice);
}

static bool sweep(Txn *txn, void *context, Error *error) {
    Task *task = context;
    Environment *environment = task->environment;
    environment->map = lmdb_fsck_map_start(txn->manifest_key, environment->page_size);
    advise(environment, MADV_NORMAL);
    return task->work(txn, task->context, error);
}

bool environment_sweep(Environment *environment, TxnWork *work, void *context, Error *error) {
    Task task = {.environment = environment, .work = work, .context = context};
    bool done = environment_read(environment, sweep, &task, error);
    advise(environment, MADV_RANDOM);
    return done;
}

/* ---- Checking and copying ---- */

/* The view keeps its own commit and all later ones from being overwritten. */
static bool check_pages(Txn *txn, void *context, Error *error) {
    (void)txn;
    const Environment *environment = context;
    PagesHeader header;
    return lmdb_fsck_header(environment->file, &header, error) &&
           lmdb_fsck_check(environment->file, &header, error);
}

static bool check_all(Txn *txn, void *context, Error *error) {
    return txn_check(txn, error) && check_pages(txn, context, error);
}

bool environment_check(Environment *environment, Error *error) {
    return environment_sweep(environment, check_all, environment, error);
}

typedef struct {
    MDB_env *lmdb;
    int file;
} Copy;

/* LMDB copies in a transaction of its own, which fails before it writes if the map is outgrown. */
static bool copy_pages(Txn *txn, void *context, Error *error) {
    const Copy *copy = context;
    return txn_succeeded(txn, mdb_env_copyfd2(copy->lmdb, copy->file, MDB_CP_COMPACT), error);
}

bool environment_copy(void *context, const char *folder, Error *error) {
    Environment *environment = context;
    Path path = db_dir_file(folder, DB_DIR_DATA);
    Copy copy = {environment->lmdb, open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (copy.file < 0)
        return db_dir_failure(error, "create it", errno);
    (void)pthread_mutex_lock(&environment->map_lock);
    bool done = (environment_check(environment, error) || error_prefix(error, "the original: ")) &&
                environment_sweep(environment, copy_pages, &copy, error);
    (void)pthread_mutex_unlock(&environment->map_lock);
    int code = close(copy.file) == 0 ? 0 : errno;
    return done && succeeded(code, error);
}

/* ---- Opening and closing ---- */

static void on_assertion(MDB_env *lmdb, const char *message) {
    (void)lmdb;
    (void)message;
    fault_guard_escape();
}

static Environment *allocate(void) {
    Environment *environment = alloc_zeroed(1, sizeof *environment);
    environment->file = environment->excluder = -1;
    pthread_mutexattr_t recursive;
    (void)pthread_mutexattr_init(&recursive);
    (void)pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    (void)pthread_mutex_init(&environment->map_lock, &recursive);
    (void)pthread_mutexattr_destroy(&recursive);
    fault_guard_install();
    return environment;
}

typedef struct {
    Environment *environment;
    const char *folder;
    size_t used;
    unsigned flags;
} Opening;

static bool open_lmdb(void *context, Error *error) {
    Opening *opening = context;
    Environment *environment = opening->environment;
    mdb_env_close(environment->lmdb);
    environment->lmdb = NULL;
    environment->map_size = 0;
    if (!succeeded(mdb_env_create(&environment->lmdb), error))
        return false;
    (void)mdb_env_set_maxdbs(environment->lmdb, SECTION_COUNT);
    (void)mdb_env_set_assert(environment->lmdb, on_assertion);
    if (!grow_map(environment, opening->used, MAP_STEP, error))
        return false;
    unsigned flags = opening->flags | MDB_NOTLS | MDB_NORDAHEAD;
    MDB_stat statistics;
    if (!succeeded(mdb_env_open(environment->lmdb, opening->folder, flags, 0666), error) ||
        !succeeded(mdb_env_stat(environment->lmdb, &statistics), error))
        return false;
    environment->page_size = statistics.ms_psize;
    return true;
}

/* A reader that cannot use the table of readers goes without, where no writer can be. */
static bool open_reader(Opening *opening, Error *error) {
    opening->flags = MDB_RDONLY;
    Path readers = db_dir_file(opening->folder, DB_DIR_READERS);
    bool allowed = faccessat(AT_FDCWD, readers.text, R_OK | W_OK, AT_EACCESS) == 0;
    if (allowed && fault_guard_run(open_lmdb, opening, error))
        return true;
    if (allowed && db_dir_writer(opening->folder))
        return false;
    opening->flags |= MDB_NOLOCK;
    return db_dir_exclude_writers(opening->folder, &opening->environment->excluder, error) &&
           fault_guard_run(open_lmdb, opening, error);
}

static bool open_file(Environment *environment, const char *folder, PagesHeader *header,
                      Error *error) {
    environment->file = open(db_dir_file(folder, DB_DIR_DATA).text, O_RDONLY | O_CLOEXEC);
    if (environment->file < 0)
        return errno == ENOENT ? error_set(error, STATUS_FAILURE,
                                           "damaged: " DB_DIR_DATA " is missing; restore a "
                                           "snapshot, or remove the directory to start anew")
                               : db_dir_failure(error, "read " DB_DIR_DATA, errno);
    if (!environment_bytes(environment))
        return error_set(error, STATUS_FAILURE,
                         "damaged: " DB_DIR_DATA " is empty; restore a snapshot, or remove the "
                         "directory to start anew");
    return lmdb_fsck_header(environment->file, header, error);
}

static bool open_checked(Environment *environment, const char *folder, StoreMode mode,
                         Error *error) {
    PagesHeader header = {0};
    if (!open_file(environment, folder, &header, error))
        return false;
    Opening opening = {environment, folder, (header.last_page + 1) * header.free_list.page_size, 0};
    uint64_t bytes = environment_bytes(environment);
    bool is_short = bytes < opening.used;
    bool checked = is_short || (mode == STORE_WRITE && bytes <= CHECKED_BYTES_MAX);
    bool opened = mode == STORE_READ ? open_reader(&opening, error)
                                     : db_dir_prepare_readers(folder, error) &&
                                           fault_guard_run(open_lmdb, &opening, error);
    if (opened && run(environment, TASK_OPEN, checked ? check_pages : NULL, environment, error))
        return true;
    if (is_short)
        damage_found(error, DB_DIR_DATA " is truncated, with %" PRIu64 " bytes of %zu", bytes,
                     opening.used);
    return false;
}

Environment *environment_open(const char *folder, StoreMode mode, Error *error) {
    Environment *environment = allocate();
    if (open_checked(environment, folder, mode, error))
        return environment;
    environment_close(environment);
    return NULL;
}

bool environment_create(void *unused, const char *folder, Error *error) {
    (void)unused;
    Opening opening = {allocate(), folder, 0, MDB_NOLOCK | MDB_NOSYNC};
    bool done = fault_guard_run(open_lmdb, &opening, error) &&
                run(opening.environment, TASK_CREATE, NULL, NULL, error);
    environment_close(opening.environment);
    return done;
}

static bool close_lmdb(void *lmdb, Error *error) {
    (void)error;
    mdb_env_close(lmdb);
    return true;
}

void environment_close(Environment *environment) {
    Error ignored;
    (void)fault_guard_run(close_lmdb, environment->lmdb, &ignored);
    if (environment->file >= 0)
        (void)close(environment->file);
    if (environment->excluder >= 0)
        (void)close(environment->excluder);
    (void)pthread_mutex_destroy(&environment->map_lock);
    free(environment);
}
