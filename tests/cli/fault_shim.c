/* Preloaded by the tests, to play slow or faulty storage and a long expansion. The first three
 * faults strike the paths that contain SHIM_PATH.
 *
 *   SHIM_DELAY     each sync takes so many milliseconds longer
 *   SHIM_HOLD      a sync renames the file of this name to NAME.held, and waits until that is gone
 *   SHIM_EIO       if set, a file cannot be opened
 *   SHIM_NO_LINKS  if set, no symbolic link can be made
 *   SHIM_BUSY      as SHIM_HOLD, in the middle of a worker's search */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_struck(const char *path) {
    const char *part = getenv("SHIM_PATH");
    return part && strstr(path, part);
}

static void hold(const char *name) {
    char held[PATH_MAX];
    if (!name || snprintf(held, sizeof held, "%s.held", name) < 0 || rename(name, held) != 0)
        return;
    while (access(held, F_OK) == 0)
        (void)usleep(10000);
}

static int sync_slowly(long call, int file) {
    char link[32];
    char path[PATH_MAX] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && is_struck(path)) {
        const char *delay = getenv("SHIM_DELAY");
        for (long left = delay ? strtol(delay, NULL, 10) : 0; left > 0; left -= 10)
            (void)usleep(10000);
        hold(getenv("SHIM_HOLD"));
    }
    return (int)syscall(call, file);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fsync(int file) {
    return sync_slowly(SYS_fsync, file);
}

int fdatasync(int file) {
    return sync_slowly(SYS_fdatasync, file);
}

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    int mode = va_arg(arguments, int);
    va_end(arguments);
    if (!getenv("SHIM_EIO") || !is_struck(path))
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    errno = EIO;
    return -1;
}

int symlink(const char *target, const char *path) {
    if (!getenv("SHIM_NO_LINKS"))
        return (int)syscall(SYS_symlinkat, target, AT_FDCWD, path);
    errno = EOPNOTSUPP;
    return -1;
}

/* A worker's main thread gives up a lock of its own only as it goes into the search. */
int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    static int (*unlock)(pthread_mutex_t *);
    if (!unlock)
        *(void **)&unlock = dlsym(RTLD_NEXT, "pthread_mutex_unlock");
    int result = unlock(mutex);
    const char *rank = getenv("SHIM_BUSY") ? getenv("OMPI_COMM_WORLD_RANK") : NULL;
    Dl_info caller;
    if (rank && strcmp(rank, "0") != 0 && gettid() == getpid() &&
        dladdr(__builtin_return_address(0), &caller) && !strstr(caller.dli_fname, ".so"))
        hold(getenv("SHIM_BUSY"));
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
