#include "base/text/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text/words.h"

static const char DIGITS[] = "0123456789";
static const char PREFIXES[] = "KMGTPE";

bool units_parse_count(const char *text, uint64_t *count) {
    if (!*text || text[strspn(text, DIGITS)])
        return false;
    *count = strtoull(text, NULL, 10);
    return true;
}

/* Reads digits with at most one point, and the spaces after them. strtod() alone would also take
 * signs, exponents, hexadecimal and "nan". */
static bool read_number(const char **text, double *number) {
    const char *end = *text + strspn(*text, DIGITS);
    if (*end == '.')
        end += 1 + strspn(end + 1, DIGITS);
    char *parsed = NULL;
    *number = strtod(*text, &parsed);
    if (parsed != end || end == *text)
        return false;
    *text = end + strspn(end, " ");
    return true;
}

bool units_parse_size(const char *text, uint64_t *bytes) {
    double size = 0;
    if (!read_number(&text, &size))
        return false;
    const char *prefix = *text ? strchr(PREFIXES, toupper((unsigned char)*text)) : NULL;
    if (prefix) {
        size *= (double)(1ULL << 10 * (prefix - PREFIXES + 1));
        text += tolower((unsigned char)text[1]) == 'i' ? 2 : 1;
    }
    if (*text && strcasecmp(text, "B") != 0)
        return false;
    *bytes = size < 0x1p64 ? (uint64_t)size : UINT64_MAX;
    return true;
}

static bool parse_clock_time(const char *text, double *seconds) {
    double days = 0;
    bool has_days = strchr(text, '-') != NULL;
    if (has_days && (!read_number(&text, &days) || *text++ != '-'))
        return false;
    double total = 0;
    unsigned fields = 0;
    do {
        double field = 0;
        if (!read_number(&text, &field) || (fields++ && field >= 60))
            return false;
        total = total * 60 + field;
    } while (*text == ':' && *++text);
    if (*text || text[-1] == ':' || fields > 3)
        return false;
    for (; has_days && fields < 3; fields++) /* after days, the first field is hours */
        total *= 60;
    *seconds = days * 86400 + total;
    return true;
}

/* Reads a unit's name and returns its seconds, or 0. */
static double read_time_unit(const char **text) {
    static const struct {
        const char *names;
        double seconds;
    } UNITS[] = {{"s sec secs second seconds", 1},
                 {"m min mins minute minutes", 60},
                 {"h hr hrs hour hours", 3600},
                 {"d day days", 86400}};
    char name[16] = {0};
    for (size_t i = 0; i + 1 < sizeof name && isalpha((unsigned char)**text); i++)
        name[i] = (char)tolower((unsigned char)*(*text)++);
    *text += strspn(*text, " ");
    for (size_t i = 0; i < sizeof UNITS / sizeof *UNITS; i++) {
        if (words_index(UNITS[i].names, name) >= 0)
            return UNITS[i].seconds;
    }
    return 0;
}

bool units_parse_seconds(const char *text, double *seconds) {
    if (strpbrk(text, ":-"))
        return parse_clock_time(text, seconds);
    *seconds = 0;
    for (bool first = true; first || *text; first = false) {
        double number = 0;
        if (!read_number(&text, &number))
            return false;
        double unit = first && !*text ? 1 : read_time_unit(&text);
        if (unit == 0)
            return false;
        *seconds += number * unit;
    }
    return true;
}

const char *units_count_text(uint64_t count, char text[UNITS_TEXT_SIZE]) {
    char digits[UNITS_TEXT_SIZE];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *out = text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
    return text;
}

const char *units_size_text(uint64_t bytes, char text[UNITS_TEXT_SIZE]) {
    int power = bytes ? (63 - __builtin_clzll(bytes)) / 10 : 0;
    if (power)
        (void)snprintf(text, UNITS_TEXT_SIZE, "%.1f %ciB",
                       (double)bytes / (double)(1ULL << 10 * power), PREFIXES[power - 1]);
    else
        (void)snprintf(text, UNITS_TEXT_SIZE, "%" PRIu64 " bytes", bytes);
    return text;
}
