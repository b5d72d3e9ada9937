#include "search/params.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    size_t offset;
    double least, most;
} Row;

static const Row ROWS[] = {
#define PARAM(name, normal, misere, least, most, meaning)                                          \
    {#name, offsetof(SearchParams, name), least, most},
#include "search/params.def"
#undef PARAM
};

SearchParams params_default(Rules rules) {
    SearchParams params;
#define PARAM(name, normal, misere, ...)                                                           \
    params.name = ((const float[]){(float)(normal), (float)(misere)})[rules_misere(rules)];
#include "search/params.def"
#undef PARAM
    return params;
}

static const Row *find(const char *name, size_t length) {
    for (const Row *row = ROWS; row < ROWS + sizeof ROWS / sizeof *ROWS; row++) {
        if (strlen(row->name) == length && memcmp(row->name, name, length) == 0)
            return row;
    }
    return NULL;
}

bool params_parse(SearchParams *params, const char *text, Error *error) {
    while (*text) {
        size_t length = strcspn(text, "=,");
        const Row *row = find(text, length);
        if (!row)
            return error_set(error, STATUS_USAGE, "there is no search parameter \"%.*s\"",
                             (int)length, text);
        const char *number = text + length + (text[length] == '=');
        char *end;
        double value = strtod(number, &end);
        if (end == number || (*end && *end != ',') || !(value >= row->least && value <= row->most))
            return error_set(error, STATUS_USAGE, "%s needs a number from %g to %g", row->name,
                             row->least, row->most);
        *(float *)((char *)params + row->offset) = (float)value;
        text = end + (*end == ',');
    }
    return true;
}
