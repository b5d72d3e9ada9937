/* Numbers, sizes and durations as people write them. Each parser takes the whole text or fails. */
#ifndef SPROUTS_BASE_TEXT_UNITS_H
#define SPROUTS_BASE_TEXT_UNITS_H

#include <stdbool.h>
#include <stdint.h>

/* Digits alone. A number too large for the type reads as UINT64_MAX, here and for sizes. */
bool units_parse_count(const char *text, uint64_t *count);

/* "512M", "1.5G", "4 GiB", or bytes. Every prefix is a power of 1,024. */
bool units_parse_size(const char *text, uint64_t *bytes);

/* "90", "0.5s", "30m", "1h30m", "2d", and Slurm's "30:00", "12:00:00" and "2-12:00:00". */
bool units_parse_seconds(const char *text, double *seconds);

/* These write "1,234,567" and "1.5 GiB", and return `text`. */
enum { UNITS_TEXT_SIZE = 32 };
const char *units_count_text(uint64_t count, char text[UNITS_TEXT_SIZE]);
const char *units_size_text(uint64_t bytes, char text[UNITS_TEXT_SIZE]);

#endif
