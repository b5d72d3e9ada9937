#include "base/text/jsonl.h"

#include <inttypes.h>
#include <math.h>

/* The length of the UTF-8 character at `text`, or 0; the ranges are those of RFC 3629. */
static size_t character_length(const unsigned char *text) {
    unsigned char first = text[0];
    if (first < 0x80)
        return 1;
    unsigned char least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned char most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    if (first < 0xC2 || first > 0xF4 || text[1] < least || text[1] > most)
        return 0;
    size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    }
    return length;
}

static void write_string(FILE *stream, const char *value) {
    (void)putc('"', stream);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        size_t length = character_length(at);
        if (!length || *at < ' ') {
            (void)fprintf(stream, "\\u%04x", length ? *at : 0xFFFDU);
            at++;
            continue;
        }
        if (*at == '"' || *at == '\\')
            (void)putc('\\', stream);
        while (length--)
            (void)putc(*at++, stream);
    }
    (void)putc('"', stream);
}

static void begin_item(Jsonl *json, const char *name) {
    if (json->comma)
        (void)putc(',', json->stream);
    json->comma = true;
    if (name) {
        write_string(json->stream, name);
        (void)putc(':', json->stream);
    }
}

static void open_value(Jsonl *json, const char *name, bool array) {
    begin_item(json, name);
    (void)putc(array ? '[' : '{', json->stream);
    json->arrays = json->arrays << 1 | array;
    json->comma = false;
}

Jsonl jsonl_begin(FILE *stream) {
    Jsonl json = {.stream = stream};
    jsonl_object(&json, NULL);
    return json;
}

void jsonl_end(Jsonl *json) {
    jsonl_close(json);
    (void)putc('\n', json->stream);
}

void jsonl_string(Jsonl *json, const char *name, const char *value) {
    begin_item(json, name);
    if (value)
        write_string(json->stream, value);
    else
        (void)fputs("null", json->stream);
}

void jsonl_count(Jsonl *json, const char *name, uint64_t value) {
    begin_item(json, name);
    (void)fprintf(json->stream, "%" PRIu64, value);
}

void jsonl_count_or_null(Jsonl *json, const char *name, int64_t value) {
    if (value < 0)
        jsonl_null(json, name);
    else
        jsonl_count(json, name, (uint64_t)value);
}

void jsonl_real(Jsonl *json, const char *name, double value) {
    if (!isfinite(value)) {
        jsonl_null(json, name);
        return;
    }
    begin_item(json, name);
    (void)fprintf(json->stream, fabs(value) >= 1000 ? "%.3f" : "%.6g", value);
}

void jsonl_bool(Jsonl *json, const char *name, bool value) {
    begin_item(json, name);
    (void)fputs(value ? "true" : "false", json->stream);
}

void jsonl_null(Jsonl *json, const char *name) {
    jsonl_string(json, name, NULL);
}

void jsonl_array(Jsonl *json, const char *name) {
    open_value(json, name, true);
}

void jsonl_object(Jsonl *json, const char *name) {
    open_value(json, name, false);
}

void jsonl_close(Jsonl *json) {
    (void)putc(json->arrays & 1 ? ']' : '}', json->stream);
    json->arrays >>= 1;
    json->comma = true;
}
