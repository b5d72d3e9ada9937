/* Preloaded by the tests, to play a host that has every path with "/shared" in it on NFS, mounted
 * so that locks hold only within the host. NFS_SHIM_HOST is its name. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

static bool is_shared(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) && strstr(real, "/shared");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int gethostname(char *name, size_t size) {
    return snprintf(name, size, "%s", getenv("NFS_SHIM_HOST")) < 0;
}

int statfs(const char *path, struct statfs *status) {
    int result = (int)syscall(SYS_statfs, path, status);
    if (is_shared(path))
        status->f_type = 0x6969;
    return result;
}

int fcntl(int file, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    bool asks = command == F_GETLK || command == F_OFD_GETLK;
    if (!(asks || command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK) ||
        !is_shared(path))
        return (int)syscall(SYS_fcntl, file, command, argument);
    if (asks)
        ((struct flock *)argument)->l_type = F_UNLCK;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
