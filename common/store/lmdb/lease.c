#include "store/lmdb/lease.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "store/lmdb/background.h"

#define HOLDER_FILE DB_DIR_LEASE "/holder"
#define PATIENCE_SECONDS 4.0
#define EXPIRY_SECONDS 30.0

/* The holder's file, as it lies in memory. */
typedef struct {
    uint64_t beats;
    uint64_t pid_namespace; /* containers on one host number their processes apart */
    uint32_t pid;
    char host[HOST_NAME_MAX + 4];
    Path note;
} Signature;

struct Lease {
    Path folder;
    char token[24]; /* makes names that no other holder has */
    int file;
    Signature signature;
    Ticker heart;
};

static Signature own_signature(void) {
    struct stat status;
    Signature signature = {.pid = (uint32_t)getpid()};
    if (stat("/proc/self/ns/pid", &status) == 0)
        signature.pid_namespace = status.st_ino;
    (void)gethostname(signature.host, HOST_NAME_MAX);
    return signature;
}

typedef struct {
    Signature signature; /* zeroed if it cannot be read */
    double age;          /* of its last beat, if the hosts' clocks agree */
    bool here, dead;
} Sighting;

static Sighting look(const char *folder) {
    Sighting seen = {0};
    Signature *signature = &seen.signature;
    struct stat status;
    int file = open(db_dir_file(folder, HOLDER_FILE).text, O_RDONLY | O_CLOEXEC);
    if (file < 0 ? stat(db_dir_file(folder, DB_DIR_LEASE).text, &status) == 0
                 : fstat(file, &status) == 0)
        seen.age = difftime(time(NULL), status.st_mtime);
    if (file < 0)
        return seen;
    if (read(file, signature, sizeof *signature) != sizeof *signature)
        *signature = (Signature){0};
    (void)close(file);
    signature->host[HOST_NAME_MAX] = signature->note.text[PATH_MAX - 1] = '\0';
    Signature own = own_signature();
    seen.here = signature->pid && strcmp(signature->host, own.host) == 0;
    seen.dead = seen.here && signature->pid_namespace == own.pid_namespace &&
                kill((pid_t)signature->pid, 0) != 0 && errno == ESRCH;
    return seen;
}

LeaseHolder lease_holder(const char *folder) {
    Sighting seen = look(folder);
    LeaseHolder holder = {.pid = seen.dead || seen.age > EXPIRY_SECONDS ? 0 : seen.signature.pid};
    if (seen.here)
        holder.note = seen.signature.note;
    return holder;
}

/* The rename is what ends the lease, at once for all hosts. */
static bool discard(const Lease *lease) {
    Path old = db_dir_file(lease->folder.text, lease->token);
    if (rename(db_dir_file(lease->folder.text, DB_DIR_LEASE).text, old.text) != 0)
        return errno == ENOENT;
    DIR *directory = opendir(old.text);
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        (void)unlinkat(dirfd(directory), entry->d_name, 0);
    if (directory)
        (void)closedir(directory);
    (void)rmdir(old.text);
    return true;
}

static bool acquire(Lease *lease, StorePoll poll, Error *error) {
    const char *folder = lease->folder.text;
    double start = clock_now();
    Sighting first = look(folder);
    while (mkdir(db_dir_file(folder, DB_DIR_LEASE).text, 0777) != 0) {
        if (errno != EEXIST)
            return db_dir_failure(error, "write to it", errno);
        Sighting seen = look(folder);
        double waited = clock_now() - start;
        bool beating = seen.signature.beats != first.signature.beats ||
                       seen.signature.pid != first.signature.pid;
        bool patient = waited < PATIENCE_SECONDS;
        if (!seen.dead && !patient && beating)
            return db_dir_in_use(seen.signature.pid, seen.signature.host, error);
        if (!seen.dead && (patient || (waited < EXPIRY_SECONDS && seen.age < EXPIRY_SECONDS))) {
            if (!db_dir_pause(poll, patient ? 0.05 : 0.25, error))
                return false;
        } else if (!discard(lease)) {
            return db_dir_failure(error, "take over its lease", errno);
        } else if (seen.here) {
            lease->signature.note = seen.signature.note;
        }
    }
    lease->file =
        open(db_dir_file(folder, HOLDER_FILE).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return lease->file >= 0 || db_dir_failure(error, "write its lease", errno);
}

static bool write_part(const Lease *lease, size_t offset, size_t size, Error *error) {
    errno = ENOSPC; /* for a short write */
    const char *bytes = (const char *)&lease->signature + offset;
    return (pwrite(lease->file, bytes, size, (off_t)offset) == (ssize_t)size &&
            fsync(lease->file) == 0) ||
           db_dir_failure(error, "write its lease", errno);
}

static void beat(void *context) {
    Lease *lease = context;
    Error passing;
    lease->signature.beats++;
    (void)write_part(lease, 0, sizeof lease->signature.beats, &passing);
}

Lease *lease_take(const char *folder, StorePoll poll, Error *error) {
    Lease *lease = alloc_zeroed(1, sizeof *lease);
    (void)snprintf(lease->folder.text, sizeof lease->folder.text, "%s", folder);
    lease->file = -1;
    lease->signature = own_signature();
    uint64_t token = lease->signature.pid;
    (void)!getrandom(&token, sizeof token, GRND_NONBLOCK);
    (void)snprintf(lease->token, sizeof lease->token, ".%016" PRIx64, token);
    if (acquire(lease, poll, error) && write_part(lease, 0, sizeof lease->signature, error) &&
        ticker_start(&lease->heart, beat, lease, error))
        return lease;
    lease_release(lease);
    return NULL;
}

bool lease_is_held(const Lease *lease) {
    return db_dir_is_file(lease->file, db_dir_file(lease->folder.text, HOLDER_FILE).text);
}

Path lease_draft(const Lease *lease) {
    return db_dir_file(db_dir_file(lease->folder.text, DB_DIR_LEASE).text, lease->token);
}

const char *lease_note(const Lease *lease) {
    return lease->signature.note.text;
}

bool lease_set_note(Lease *lease, const char *note, Error *error) {
    (void)snprintf(lease->signature.note.text, sizeof(Path), "%s", note);
    return write_part(lease, offsetof(Signature, note), sizeof(Path), error);
}

static void end(Lease *lease, bool removes) {
    if (!lease)
        return;
    ticker_stop(&lease->heart);
    removes = removes && lease_is_held(lease);
    if (lease->file >= 0) /* first, as NFS keeps an open file in its directory */
        (void)close(lease->file);
    if (removes)
        (void)discard(lease);
    free(lease);
}

void lease_release(Lease *lease) {
    end(lease, true);
}

void lease_abandon(Lease *lease) {
    end(lease, false);
}
