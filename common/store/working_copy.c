#include "store/working_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "store/lmdb/background.h"
#include "store/lmdb/lease.h"
#include "store/lmdb/registry.h"

/* In the copy: which published file it goes on from. Whoever replaces that ends the copy's use. */
#define BASE_FILE "base"

/* The pause after publishing is so many times as long as that took. */
enum { REST_FACTOR = 10, COPY_TRIES = 10 };

struct WorkingCopy {
    Registered registered;
    Path folder, path;
    Lease *lease;
    Environment *environment; /* of the copy, to read */
    Ticker publisher;
    pthread_mutex_t publishing;
    double due;
    atomic_bool changed, failed;
};

typedef struct {
    uint64_t inode, size, modified;
} FileIdentity;

static FileIdentity published_identity(const char *folder) {
    struct stat status = {0};
    (void)stat(db_dir_file(folder, DB_DIR_DATA).text, &status);
    return (FileIdentity){status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_mtime};
}

/* If this fails, a killed writer's last commits are only proved again. */
static void record_base(const WorkingCopy *copy) {
    FileIdentity base = published_identity(copy->folder.text);
    int file =
        open(db_dir_file(copy->path.text, BASE_FILE).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0) {
        (void)!write(file, &base, sizeof base);
        (void)close(file);
    }
}

static bool is_copy_of(const char *path, const char *folder) {
    FileIdentity published = published_identity(folder);
    FileIdentity base;
    int file = *path ? open(db_dir_file(path, BASE_FILE).text, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool same = read(file, &base, sizeof base) == sizeof base &&
                memcmp(&base, &published, sizeof base) == 0;
    (void)close(file);
    return same && db_dir_exists(path);
}

static void remove_copy(const char *path) {
    (void)unlink(db_dir_file(path, BASE_FILE).text);
    db_dir_remove(path);
}

/* A cluster's $TMPDIR may be shared storage too. That is safe for one host, but slow. */
static bool make_local_folder(Path *path, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent || access(parent, W_OK) != 0 ||
        (db_dir_is_shared(parent) && !db_dir_is_shared("/tmp")))
        parent = "/tmp";
    Path made = db_dir_file(parent, "sprouts-copy-XXXXXX");
    return (mkdtemp(made.text) && realpath(made.text, path->text)) ||
           db_dir_failure(error, "create it", errno);
}

static bool copy_to_host(const char *folder, Path *path, Error *error) {
    Environment *published = environment_open(folder, ACCESS_READ_UNLOCKED, error);
    if (!published)
        return false;
    bool made = make_local_folder(path, error);
    bool done = made && environment_copy(published, path->text, error);
    environment_close(published, ACCESS_READ_UNLOCKED);
    if (made && !done)
        remove_copy(path->text);
    return done || (!error->damaged &&
                    error_prefix(error, "on shared storage it needs a copy in $TMPDIR: "));
}

/* ---- Publishing ---- */

/* The copy may be on a disk that is wiped after the job, so its facts go beside the database. */
static bool rescue(void *context, Error *error) {
    WorkingCopy *copy = context;
    Path path;
    unsigned number = 0;
    do {
        (void)snprintf(path.text, sizeof path.text, "%.4000s.unmerged-%u", copy->folder.text,
                       ++number);
    } while (access(path.text, F_OK) == 0);
    copy->changed = !db_dir_create(path.text, environment_copy, copy->environment, error);
    return error_set(error, STATUS_FAILURE,
                     "another writer has taken it over, as this one was silent for too long; this "
                     "one's facts are in %s, which `sprouts merge` adds to it",
                     copy->changed ? copy->path.text : path.text);
}

static bool replace_published(void *context, Error *error) {
    WorkingCopy *copy = context;
    const char *folder = copy->folder.text;
    Path draft = lease_draft(copy->lease);
    int file = open(draft.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool done = file >= 0 || db_dir_failure(error, "publish it", errno);
    struct stat old;
    if (done && stat(db_dir_file(folder, DB_DIR_DATA).text, &old) == 0)
        (void)fchmod(file, old.st_mode & ACCESSPERMS); /* a private database stays private */
    done = done && (lease_is_held(copy->lease) || db_dir_failure(error, "publish it", EBUSY)) &&
           environment_copy_to(copy->environment, file, error) &&
           ((fsync(file) == 0 && rename(draft.text, db_dir_file(folder, DB_DIR_DATA).text) == 0) ||
            db_dir_failure(error, "publish it", errno));
    if (file >= 0)
        (void)close(file);
    if (!done) {
        (void)unlink(draft.text);
        return false;
    }
    record_base(copy);
    /* The file server itself may take this for a local database, with the last file's readers. */
    (void)unlink(db_dir_file(folder, DB_DIR_READERS).text);
    return db_dir_sync(folder, error);
}

static bool publish(WorkingCopy *copy, bool urgent, Error *error) {
    (void)pthread_mutex_lock(&copy->publishing);
    double start = clock_now();
    bool done = true;
    if ((urgent || start >= copy->due) && atomic_exchange(&copy->changed, false)) {
        done = alloc_guard(replace_published, copy, error);
        copy->failed = !done;
        copy->due = clock_now() + REST_FACTOR * (clock_now() - start);
        if (!done)
            copy->changed = true;
        if (!done && urgent && !lease_is_held(copy->lease))
            (void)alloc_guard(rescue, copy, error);
    }
    (void)pthread_mutex_unlock(&copy->publishing);
    return done;
}

static void publish_if_due(void *copy) {
    Error for_the_next_commit;
    (void)publish(copy, false, &for_the_next_commit);
}

bool working_copy_publish(WorkingCopy *copy, Error *error) {
    return publish(copy, true, error);
}

bool working_copy_committed(WorkingCopy *copy, Error *error) {
    copy->changed = true;
    return !copy->failed || publish(copy, true, error);
}

/* ---- Opening and closing ---- */

static bool prepare(WorkingCopy *copy, StorePoll poll, Error *error) {
    const char *folder = copy->folder.text;
    copy->lease = lease_take(folder, poll, error);
    if (!copy->lease)
        return false;
    unsigned in_place = db_dir_writer(folder);
    if (in_place)
        return db_dir_in_use(in_place, "a host that writes to it in place", error);
    Path path;
    (void)snprintf(path.text, sizeof path.text, "%s", lease_note(copy->lease));
    copy->changed = is_copy_of(path.text, folder);
    if (!copy->changed && !copy_to_host(folder, &path, error))
        return false;
    copy->path = path;
    record_base(copy);
    if (!(copy->changed || db_dir_prepare_readers(path.text, error)) ||
        !lease_set_note(copy->lease, path.text, error))
        return false;
    copy->environment = environment_open(path.text, ACCESS_READ, error);
    return copy->environment && ticker_start(&copy->publisher, publish_if_due, copy, error);
}

typedef struct {
    const char *folder;
    StorePoll poll;
    WorkingCopy *copy;
} Opening;

static bool join(void *context, Error *error) {
    Opening *opening = context;
    WorkingCopy *copy = opening->copy = registry_join(opening->folder, sizeof *copy);
    if (!copy)
        return db_dir_failure(error, "read it", errno);
    if (copy->registered.users > 1)
        return true;
    (void)pthread_mutex_init(&copy->publishing, NULL);
    return (realpath(opening->folder, copy->folder.text) ||
            db_dir_failure(error, "read it", errno)) &&
           prepare(copy, opening->poll, error);
}

static bool join_or_leave(void *context, Error *error) {
    Opening *opening = context;
    if (alloc_guard(join, opening, error))
        return true;
    working_copy_close(opening->copy);
    return false;
}

WorkingCopy *working_copy_open(const char *folder, StorePoll poll, Error *error) {
    Opening opening = {folder, poll, NULL};
    return registry_run(join_or_leave, &opening, error) ? opening.copy : NULL;
}

static bool leave(void *context, Error *error) {
    WorkingCopy *copy = context;
    if (!registry_leave(&copy->registered))
        return true;
    ticker_stop(&copy->publisher);
    if (copy->environment)
        (void)publish(copy, true, error);
    bool published = !copy->changed;
    environment_close(copy->environment, ACCESS_READ);
    if (published && *copy->path.text)
        remove_copy(copy->path.text);
    (published ? lease_release : lease_abandon)(copy->lease);
    (void)pthread_mutex_destroy(&copy->publishing);
    free(copy);
    return published;
}

void working_copy_close(WorkingCopy *copy) {
    Error reported_by_the_last_commit;
    if (copy)
        (void)registry_run(leave, copy, &reported_by_the_last_commit);
}

const char *working_copy_path(const WorkingCopy *copy) {
    return copy->path.text;
}

/* ---- Reading ---- */

bool working_copy_find(const char *folder, Path *path) {
    *path = lease_holder(folder).note;
    return is_copy_of(path->text, folder);
}

Environment *working_copy_read_published(const char *folder, bool lasting, Error *error) {
    for (int tries = 0; tries < COPY_TRIES; tries++) {
        FileIdentity before = published_identity(folder);
        Path path;
        Environment *environment = NULL;
        if (!lasting) {
            environment = environment_open(folder, ACCESS_READ_UNLOCKED, error);
        } else if (copy_to_host(folder, &path, error)) {
            environment = environment_open(path.text, ACCESS_READ_UNLOCKED, error);
            remove_copy(path.text);
        }
        FileIdentity after = published_identity(folder);
        if (environment || memcmp(&before, &after, sizeof after) == 0)
            return environment;
    }
    return NULL;
}
