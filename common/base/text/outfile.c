#include "base/text/outfile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text/zstd_stream.h"

static bool cannot_write(const char *name, int code, Error *error) {
    bool bad_name = code == ENOENT || code == ENOTDIR || code == EISDIR || code == ENAMETOOLONG;
    return error_set(error, bad_name ? STATUS_USAGE : STATUS_FAILURE, "cannot write %s: %s", name,
                     strerror(code));
}

bool outfile_is_direct(const char *name) {
    struct stat status;
    return strcmp(name, "-") == 0 ||
           (stat(name, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Completion in a shell makes this slip easy, and it would cost the whole database. */
static bool is_database_file(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".mdb") == 0;
}

bool outfile_probe(const char *name, Error *error) {
    if (outfile_is_direct(name))
        return true;
    Outfile file;
    if (!outfile_open(&file, name, error))
        return false;
    outfile_discard(&file);
    return true;
}

static bool open_raw(Outfile *file, const char *name, Error *error) {
    if (outfile_is_direct(name)) {
        file->raw = strcmp(name, "-") == 0 ? stdout : fopen(name, "we");
        return file->raw || cannot_write(name, errno, error);
    }
    struct stat status;
    if (stat(name, &status) == 0 && S_ISDIR(status.st_mode))
        return cannot_write(name, EISDIR, error);
    if (!realpath(name, file->path))
        (void)snprintf(file->path, sizeof file->path, "%s", name);
    else if (is_database_file(file->path))
        return error_set(error, STATUS_USAGE, "%s is a database's file; name another", name);
    int length = snprintf(file->draft, sizeof file->draft, "%s.%d.partial", file->path, getpid());
    if (length >= (int)sizeof file->draft)
        return cannot_write(name, ENAMETOOLONG, error);
    file->raw = fopen(file->draft, "we");
    return file->raw || cannot_write(name, errno, error);
}

bool outfile_open(Outfile *file, const char *name, Error *error) {
    return outfile_open_at_level(file, name, ZSTD_STREAM_FAST, error);
}

bool outfile_open_at_level(Outfile *file, const char *name, int level, Error *error) {
    *file = (Outfile){.name = name};
    if (!open_raw(file, name, error))
        return false;
    file->stream = zstd_stream_named(name) ? zstd_stream_writer(file->raw, level) : file->raw;
    if (file->stream)
        return true;
    outfile_discard(file);
    return cannot_write(name, ENOMEM, error);
}

bool outfile_commit(Outfile *file, Error *error) {
    bool drafted = file->draft[0];
    int code = 0;
    bool compressed = file->stream != file->raw;
    if ((compressed && (ferror(file->stream) | fclose(file->stream))) || fflush(file->raw) != 0 ||
        ferror(file->raw) || (drafted && fsync(fileno(file->raw)) != 0))
        code = errno ? errno : EIO;
    if (file->raw != stdout && fclose(file->raw) != 0 && !code)
        code = errno;
    if (drafted && !code && rename(file->draft, file->path) != 0)
        code = errno;
    if (drafted && code)
        (void)unlink(file->draft);
    return !code || cannot_write(file->name, code, error);
}

void outfile_discard(Outfile *file) {
    if (file->stream && file->stream != file->raw)
        (void)fclose(file->stream);
    if (file->raw != stdout)
        (void)fclose(file->raw);
    if (file->draft[0])
        (void)unlink(file->draft);
}
