/* A file in memory, for code that reads a path. */
#ifndef SPROUTS_TESTS_SCRATCH_FILE_H
#define SPROUTS_TESTS_SCRATCH_FILE_H

#include <stddef.h>

typedef struct {
    int fd;
    char path[32];
} ScratchFile;

ScratchFile scratch_file_create(const void *bytes, size_t size);
void scratch_file_close(ScratchFile *file);

#endif
