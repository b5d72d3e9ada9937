#include "base/text/zstd_stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/alloc.h"

enum { BUFFER_BYTES = 1 << 17, DAMAGED = EBADMSG };

typedef struct {
    FILE *raw;
    ZSTD_DCtx *reader; /* one of the two is set */
    ZSTD_CCtx *writer;
    ZSTD_inBuffer unread;
    bool frame_ended;
    char buffer[BUFFER_BYTES];
} Stream;

bool zstd_stream_named(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && strcmp(ending, ".zst") == 0;
}

const char *zstd_stream_strerror(int code) {
    return code == DAMAGED ? "it is damaged, cut short, or not compressed by zstd" : strerror(code);
}

static ssize_t read_stream(void *cookie, char *bytes, size_t size) {
    Stream *stream = cookie;
    ZSTD_outBuffer out = {.size = size};
    out.dst = bytes;
    while (out.pos == 0) {
        if (stream->unread.pos == stream->unread.size) {
            size_t count = fread(stream->buffer, 1, BUFFER_BYTES, stream->raw);
            stream->unread = (ZSTD_inBuffer){stream->buffer, count, 0};
        }
        bool at_end = stream->unread.size == 0;
        if (at_end && (ferror(stream->raw) || stream->frame_ended))
            return ferror(stream->raw) ? -1 : 0;
        size_t more = ZSTD_decompressStream(stream->reader, &out, &stream->unread);
        stream->frame_ended = more == 0;
        if (ZSTD_isError(more) || (at_end && more && out.pos == 0)) {
            errno = DAMAGED;
            return -1;
        }
    }
    return (ssize_t)out.pos;
}

static bool compress(Stream *stream, ZSTD_inBuffer in, ZSTD_EndDirective directive) {
    size_t more = 0;
    do {
        ZSTD_outBuffer out = {stream->buffer, BUFFER_BYTES, 0};
        more = ZSTD_compressStream2(stream->writer, &out, &in, directive);
        if (ZSTD_isError(more))
            errno = ENOMEM;
        if (ZSTD_isError(more) || fwrite(stream->buffer, 1, out.pos, stream->raw) != out.pos)
            return false;
    } while (directive == ZSTD_e_end ? more > 0 : in.pos < in.size);
    return true;
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t size) {
    return compress(cookie, (ZSTD_inBuffer){bytes, size, 0}, ZSTD_e_continue) ? (ssize_t)size : 0;
}

static int close_stream(void *cookie) {
    Stream *stream = cookie;
    bool closed = stream->writer ? compress(stream, (ZSTD_inBuffer){0}, ZSTD_e_end)
                                 : fclose(stream->raw) == 0;
    ZSTD_freeCCtx(stream->writer);
    ZSTD_freeDCtx(stream->reader);
    free(stream);
    return closed ? 0 : EOF;
}

static FILE *open_stream(FILE *raw, ZSTD_DCtx *reader, ZSTD_CCtx *writer) {
    Stream *stream = alloc_zeroed(1, sizeof *stream);
    stream->raw = raw;
    stream->reader = reader;
    stream->writer = writer;
    cookie_io_functions_t functions = {read_stream, write_stream, NULL, close_stream};
    FILE *file = reader || writer ? fopencookie(stream, reader ? "r" : "w", functions) : NULL;
    if (!file) {
        ZSTD_freeCCtx(writer);
        ZSTD_freeDCtx(reader);
        free(stream);
        errno = ENOMEM;
    }
    return file;
}

FILE *zstd_stream_open(const char *name) {
    FILE *raw = fopen(name, "re");
    if (!raw || !zstd_stream_named(name))
        return raw;
    FILE *file = open_stream(raw, ZSTD_createDCtx(), NULL);
    if (!file)
        (void)fclose(raw);
    return file;
}

FILE *zstd_stream_writer(FILE *raw, int level) {
    ZSTD_CCtx *writer = ZSTD_createCCtx();
    if (writer) {
        ZSTD_CCtx_setParameter(writer, ZSTD_c_compressionLevel, level);
        ZSTD_CCtx_setParameter(writer, ZSTD_c_checksumFlag, 1);
    }
    return open_stream(raw, NULL, writer);
}
