#include "scratch_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

ScratchFile scratch_file_create(const void *bytes, size_t size) {
    ScratchFile file = {.fd = memfd_create("scratch", MFD_CLOEXEC)};
    if (file.fd < 0 || write(file.fd, bytes, size) != (ssize_t)size) {
        perror("cannot make a scratch file");
        abort();
    }
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    return file;
}

void scratch_file_close(ScratchFile *file) {
    (void)close(file->fd);
}
