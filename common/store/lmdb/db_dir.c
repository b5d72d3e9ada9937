#include "store/lmdb/db_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"

#define LOCK_PAUSE_SECONDS 0.04
enum { LOCK_TRIES = 100 };
enum { READERS_BYTES = 32768 }; /* 510 readers at a time */
enum { OWNER_TEXT_SIZE = 128 };

/* Tells a draft from a database that someone has given a draft's name. */
static const char DRAFT_MARK[] = "draft";

static Path join(const char *first, const char *between, const char *last) {
    Path path;
    if (snprintf(path.text, sizeof path.text, "%s%s%s", first, between, last) >= PATH_MAX)
        memset(path.text, 'x', sizeof path.text - 1);
    return path;
}

Path db_dir_file(const char *folder, const char *name) {
    return join(folder, "/", name);
}

bool db_dir_failure(Error *error, const char *action, int code) {
    return error_set(error, STATUS_FAILURE, "cannot %s: %s", action, strerror(code));
}

bool db_dir_data_lost(const char *state, Error *error) {
    error_set(error, STATUS_FAILURE,
              "damaged: " DB_DIR_DATA " is %s; restore a snapshot, or remove the directory to "
              "start anew",
              state);
    error->damaged = true;
    return false;
}

bool db_dir_in_use(unsigned pid, const char *host, Error *error) {
    return error_set(error, STATUS_FAILURE,
                     "it is in use by another writer, process %u on %s; wait for that to end, or "
                     "use another directory and merge them later",
                     pid, host);
}

bool db_dir_pause(StorePoll poll, double seconds, Error *error) {
    clock_sleep(seconds);
    return !poll.poll || poll.poll(poll.context, error) ||
           error_prefix(error, "waiting for another writer: ");
}

/* LMDB's table of readers is made after the data file, so alone it shows that the data is lost. */
bool db_dir_exists(const char *folder) {
    struct stat status;
    return *folder && (lstat(db_dir_file(folder, DB_DIR_DATA).text, &status) == 0 ||
                       lstat(db_dir_file(folder, DB_DIR_READERS).text, &status) == 0);
}

/* NFS answers stat() from a cache, but asks the server for open(). */
bool db_dir_is_file(int file, const char *path) {
    struct stat held;
    struct stat named;
    int other = open(path, O_RDONLY | O_CLOEXEC);
    bool same = other >= 0 && fstat(file, &held) == 0 && fstat(other, &named) == 0 &&
                held.st_dev == named.st_dev && held.st_ino == named.st_ino;
    if (other >= 0)
        (void)close(other);
    return same;
}

static bool means_no_locks(int code) {
    return code == ENOLCK || code == ENOSYS || code == EOPNOTSUPP || code == EINVAL;
}

/* Locks of the open file, unlike those of the process, survive another descriptor's close(). */
static int try_lock(int file, short type) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET};
    if (fcntl(file, F_OFD_SETLK, &lock) == 0)
        return 0;
    return errno == EACCES ? EAGAIN : errno;
}

/* Reads "PID on HOST" from the owner file, if a writer holds it. */
static bool read_writer(int file, char text[OWNER_TEXT_SIZE]) {
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(file, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
        return false;
    ssize_t size = pread(file, text, OWNER_TEXT_SIZE - 1, 0);
    text[size > 0 ? size : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return true;
}

static size_t signature(char text[OWNER_TEXT_SIZE]) {
    char host[HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof host - 1);
    return (size_t)snprintf(text, OWNER_TEXT_SIZE, "%d on %s\n", getpid(), host);
}

static bool sign(int file, Error *error) {
    char text[OWNER_TEXT_SIZE];
    size_t size = signature(text);
    if (pwrite(file, text, size, 0) != (ssize_t)size || ftruncate(file, (off_t)size) != 0)
        return db_dir_failure(error, "write its owner file", errno);
    return true;
}

static bool refuse_lock(int file, int code, Error *error) {
    char writer[OWNER_TEXT_SIZE];
    if (code != EAGAIN)
        return db_dir_failure(error, "lock it", code);
    if (!read_writer(file, writer))
        return error_set(error, STATUS_FAILURE, "it is locked by a reader that cannot share it");
    const char *host = strrchr(writer, ' ');
    return db_dir_in_use((unsigned)strtoul(writer, NULL, 10), host ? host + 1 : "?", error);
}

static int own(const char *folder, bool needs_lock, StorePoll poll, Error *error) {
    int file = open(db_dir_file(folder, DB_DIR_OWNER).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        db_dir_failure(error, "write to it", errno);
        return -1;
    }
    int code = try_lock(file, F_WRLCK);
    for (int tries = 0; code == EAGAIN && tries < LOCK_TRIES; tries++) {
        if (!db_dir_pause(poll, LOCK_PAUSE_SECONDS, error)) {
            (void)close(file);
            return -1;
        }
        code = try_lock(file, F_WRLCK);
    }
    if (!needs_lock && means_no_locks(code))
        code = 0;
    if (code ? refuse_lock(file, code, error) : sign(file, error))
        return file;
    (void)close(file);
    return -1;
}

int db_dir_own(const char *folder, StorePoll poll, Error *error) {
    return own(folder, true, poll, error);
}

bool db_dir_exclude_writers(const char *folder, int *lock, Error *error) {
    *lock = open(db_dir_file(folder, DB_DIR_OWNER).text, O_RDONLY | O_CLOEXEC);
    char writer[OWNER_TEXT_SIZE];
    if (*lock < 0 || try_lock(*lock, F_RDLCK) != EAGAIN || !read_writer(*lock, writer))
        return true;
    return error_set(error, STATUS_FAILURE,
                     "process %s is writing to it, and reading beside a writer needs write access "
                     "to " DB_DIR_READERS "; read a snapshot instead",
                     writer);
}

unsigned db_dir_writer(const char *folder) {
    int file = open(db_dir_file(folder, DB_DIR_OWNER).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    char writer[OWNER_TEXT_SIZE];
    bool held = read_writer(file, writer);
    (void)close(file);
    return held ? (unsigned)strtoul(writer, NULL, 10) : 0;
}

bool db_dir_prepare_readers(const char *folder, Error *error) {
    int file = open(db_dir_file(folder, DB_DIR_READERS).text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return db_dir_failure(error, "write to " DB_DIR_READERS, errno);
    /* Readers take the table's size from the file's, so one in use must keep its size. */
    struct stat status;
    off_t size = fstat(file, &status) == 0 && status.st_size ? status.st_size : READERS_BYTES;
    int code = posix_fallocate(file, 0, size);
    (void)close(file);
    return !code || db_dir_failure(error, "write to " DB_DIR_READERS, code);
}

static bool is_on_network(const char *folder) {
    static const uint32_t SYSTEMS[] = {
        0x6969,     /* NFS */
        0x0BD00BD0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0x00C36400, /* CephFS */
        0xAAD7AAEA, /* PanFS */
        0xFF534D42, /* CIFS */
        0xFE534D42, /* SMB2 */
        0x5346414F, /* AFS */
        0x6B414653, /* kAFS */
        0x01161970, /* GFS2 */
        0x7461636F, /* OCFS2 */
        0x01021997, /* 9P */
        0x65735546, /* FUSE, such as GlusterFS and sshfs */
    };
    struct statfs status;
    if (statfs(folder, &status) != 0)
        return false;
    for (size_t i = 0; i < sizeof SYSTEMS / sizeof *SYSTEMS; i++) {
        if ((uint32_t)status.f_type == SYSTEMS[i])
            return true;
    }
    return false;
}

bool db_dir_is_shared(const char *folder) {
    if (is_on_network(folder) || access(db_dir_file(folder, DB_DIR_LEASE).text, F_OK) == 0)
        return true;
    int file = open(db_dir_file(folder, DB_DIR_DATA).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool lockless = fcntl(file, F_OFD_GETLK, &lock) != 0 && means_no_locks(errno);
    (void)close(file);
    return lockless;
}

static bool make_folders(Path path, Error *error) {
    if (mkdir(path.text, 0777) == 0 || errno == EEXIST)
        return true;
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST && access(path.text, F_OK) != 0)
            return db_dir_failure(error, "create it", errno);
        *slash = '/';
    }
    return mkdir(path.text, 0777) == 0 || db_dir_failure(error, "create it", errno);
}

bool db_dir_sync(const char *path, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == EACCES || db_dir_failure(error, "save it", errno);
    /* Some file systems cannot sync a directory. */
    int code = fsync(file) == 0 || errno == EINVAL ? 0 : errno;
    (void)close(file);
    return !code || db_dir_failure(error, "save it", code);
}

static void remove_data(const char *draft) {
    (void)unlink(db_dir_file(draft, DB_DIR_READERS).text);
    (void)unlink(db_dir_file(draft, DB_DIR_DATA).text);
}

void db_dir_remove(const char *folder) {
    remove_data(folder);
    (void)unlink(db_dir_file(folder, DRAFT_MARK).text);
    (void)unlink(db_dir_file(folder, DB_DIR_OWNER).text);
    (void)rmdir(folder);
}

static bool refuse_existing(Error *error) {
    return error_set(error, STATUS_USAGE, "a database is there already; name a new directory");
}

/* A directory that exists may be a mount point or someone's working directory, so it stays, and
 * the data file moves into it. */
static bool publish_inside(const char *draft, const char *folder, Error *error) {
    int owner = own(folder, false, (StorePoll){0}, error);
    if (owner < 0)
        return false;
    bool done = !db_dir_exists(folder) || refuse_existing(error);
    if (done && rename(db_dir_file(draft, DB_DIR_DATA).text, db_dir_file(folder, DB_DIR_DATA).text))
        done = db_dir_failure(error, "create it", errno);
    done = done && db_dir_sync(folder, error) && db_dir_prepare_readers(folder, error);
    (void)close(owner);
    return done;
}

static bool publish_beside(const char *draft, Path folder, Error *error) {
    if (!db_dir_prepare_readers(draft, error) || !db_dir_sync(draft, error))
        return false;
    if (rename(draft, folder.text) != 0)
        return errno == ENOTEMPTY || errno == EEXIST ? refuse_existing(error)
                                                     : db_dir_failure(error, "create it", errno);
    (void)unlink(db_dir_file(folder.text, DRAFT_MARK).text);
    return db_dir_sync(dirname(folder.text), error);
}

/* Where locks do not work, the last to sign a draft has it. */
static bool is_owner_of(int owner, const char *folder) {
    char mine[OWNER_TEXT_SIZE];
    char found[OWNER_TEXT_SIZE];
    size_t size = signature(mine);
    return db_dir_is_file(owner, db_dir_file(folder, DB_DIR_OWNER).text) &&
           pread(owner, found, sizeof found, 0) == (ssize_t)size && memcmp(found, mine, size) == 0;
}

static bool touch(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

/* Becomes the owner of an empty draft, and returns the lock or -1. */
static int begin_draft(Path draft, Error *error) {
    int owner = make_folders(draft, error) ? own(draft.text, false, (StorePoll){0}, error) : -1;
    if (owner < 0) {
        if (!db_dir_writer(draft.text) && !db_dir_exists(draft.text))
            db_dir_remove(draft.text);
        return -1;
    }
    Path mark = db_dir_file(draft.text, DRAFT_MARK);
    if (!is_owner_of(owner, draft.text)) { /* its last owner has finished with it */
        db_dir_failure(error, "create it", EBUSY);
    } else if (db_dir_exists(draft.text) && access(mark.text, F_OK) != 0) {
        error_set(error, STATUS_FAILURE, "the database %s is in the way; rename it", draft.text);
    } else if (!touch(mark.text)) {
        db_dir_failure(error, "create it", errno);
        db_dir_remove(draft.text);
    } else {
        remove_data(draft.text);
        return owner;
    }
    (void)close(owner);
    return -1;
}

bool db_dir_create(const char *folder, DbDirFiller *fill, void *context, Error *error) {
    if (db_dir_exists(folder))
        return refuse_existing(error);
    Path target = join(folder, "", "");
    for (size_t end = strlen(target.text); end > 1 && target.text[end - 1] == '/'; end--)
        target.text[end - 1] = '\0';
    struct stat status;
    bool inside = stat(target.text, &status) == 0;
    if (!*folder || (inside && !S_ISDIR(status.st_mode)))
        return db_dir_failure(error, "create it", ENOTDIR);

    /* The draft's name is fixed, so the next attempt clears up after one that was killed. */
    Path draft = join(target.text, inside ? "/" : "", ".partial");
    int owner = begin_draft(draft, error);
    if (owner < 0)
        return db_dir_exists(folder) && refuse_existing(error);
    bool done = (!db_dir_exists(folder) || refuse_existing(error)) &&
                fill(context, draft.text, error) &&
                db_dir_sync(db_dir_file(draft.text, DB_DIR_DATA).text, error) &&
                (is_owner_of(owner, draft.text) || db_dir_failure(error, "create it", EBUSY)) &&
                (inside ? publish_inside(draft.text, folder, error)
                        : publish_beside(draft.text, target, error));
    if (is_owner_of(owner, draft.text))
        db_dir_remove(draft.text);
    (void)close(owner);
    (void)rmdir(draft.text); /* NFS keeps an open file in its directory */
    return done;
}
