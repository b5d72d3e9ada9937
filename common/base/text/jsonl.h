/* Writes JSON Lines: one object a line, streamed. Write errors are left for ferror().
 *
 *     Jsonl json = jsonl_begin(stdout);
 *     jsonl_string(&json, "outcome", "win");
 *     jsonl_array(&json, "readings");
 *     jsonl_string(&json, NULL, "0*2");     in an array, items have no name
 *     jsonl_close(&json);
 *     jsonl_end(&json); */
#ifndef SPROUTS_BASE_TEXT_JSONL_H
#define SPROUTS_BASE_TEXT_JSONL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    bool comma;      /* an item has come before at this depth */
    uint64_t arrays; /* a stack of bits, the innermost lowest: an array, or an object */
} Jsonl;

Jsonl jsonl_begin(FILE *stream);
void jsonl_end(Jsonl *json);

/* NULL is written as null, and a byte that is not UTF-8 as U+FFFD. */
void jsonl_string(Jsonl *json, const char *name, const char *value);
void jsonl_count(Jsonl *json, const char *name, uint64_t value);
/* A negative value, such as a nimber that is not known, is written as null. */
void jsonl_count_or_null(Jsonl *json, const char *name, int64_t value);
/* To three decimals or six digits, whichever is finer; null if it is not finite. */
void jsonl_real(Jsonl *json, const char *name, double value);
void jsonl_bool(Jsonl *json, const char *name, bool value);
void jsonl_null(Jsonl *json, const char *name);

/* These open a value that jsonl_close() ends. */
void jsonl_array(Jsonl *json, const char *name);
void jsonl_object(Jsonl *json, const char *name);
void jsonl_close(Jsonl *json);

#endif
