#include "study/family.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/text/words.h"
#include "game/position/notation.h"
#include "game/position/target.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { REPEATS_LEAST = 3 };

/* Reads a number up to SPOTS_MAX, and steps over it. */
static bool take_number(const char **text, unsigned *number) {
    char *end = NULL;
    unsigned long value = strtoul(*text, &end, 10);
    bool read = isdigit((unsigned char)**text) && value <= SPOTS_MAX;
    *number = (unsigned)value;
    *text = end;
    return read;
}

static size_t find_variable(const Family *family, const char *name, size_t length) {
    size_t index = 0;
    while (index < family->variable_count &&
           (strlen(family->variables[index].name) != length ||
            memcmp(family->variables[index].name, name, length) != 0))
        index++;
    return index;
}

static bool add_variable(Family *family, const char *range, Error *error) {
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(range, strlen(range), excerpt);
    size_t length = strspn(range, LETTERS);
    FamilyVariable variable = {0};
    const char *rest = range + length + 1;
    bool read = length && length < sizeof variable.name && range[length] == '=' &&
                take_number(&rest, &variable.first);
    unsigned last = variable.first;
    if (read && *rest == '-') {
        rest++;
        read = take_number(&rest, &last);
    }
    if (!read || *rest || last < variable.first)
        return error_set(error, STATUS_USAGE,
                         "'%s' is no range: write one such as n=1-12, rising, within 0 and %d",
                         excerpt, SPOTS_MAX);
    if (find_variable(family, range, length) < family->variable_count)
        return error_set(error, STATUS_USAGE, "'%s': that variable has a range already", excerpt);
    memcpy(variable.name, range, length);
    variable.count = last - variable.first + 1;
    family->variables[family->variable_count++] = variable;
    return true;
}

unsigned family_value(const Family *family, size_t variable, size_t place) {
    size_t columns = family->variables[1].count;
    return family->variables[variable].first +
           (unsigned)(variable ? place % columns : place / columns);
}

/* The pattern with its variables replaced. */
typedef struct {
    const Family *family;
    size_t place;
    Buffer text;
    bool has_no_spots; /* the notation has no `0*0`, so a dead spot stands for it */
    bool used[FAMILY_VARIABLES_MAX];
} Member;

/* Reads what follows a '{', up to and with its '}'. */
static bool take_value(Member *member, const char **text, unsigned *value, Error *error) {
    size_t length = strspn(*text, LETTERS);
    size_t variable = find_variable(member->family, *text, length);
    const char *rest = *text + length;
    char sign = *rest;
    unsigned offset = 0;
    rest += sign == '+' || sign == '-';
    if (!length || (rest > *text + length && !take_number(&rest, &offset)) || *rest != '}')
        return error_set(error, STATUS_USAGE, "a variable is written as in {n}, {n+1} or {n-1}");
    if (variable == member->family->variable_count)
        return error_set(error, STATUS_USAGE, "{%.*s} has no range; add one such as %.*s=1-12",
                         (int)length, *text, (int)length, *text);
    member->used[variable] = true;
    *value = family_value(member->family, variable, member->place);
    if (sign == '-' && offset > *value)
        return error_set(error, STATUS_USAGE, "{%.*s} is below zero", (int)(rest - *text), *text);
    *value = sign == '-' ? *value - offset : *value + offset;
    *text = rest + 1;
    return true;
}

static bool substitute(Member *member, const char *pattern, Error *error) {
    Buffer *text = &member->text;
    /* A variable alone is a number of spots. */
    buffer_set(text, "0*",
               *pattern == '{' && strchr(pattern, '}') == pattern + strlen(pattern) - 1 ? 2 : 0);
    for (const char *brace; (brace = strchr(pattern, '{'));) {
        buffer_add(text, pattern, (size_t)(brace - pattern));
        pattern = brace + 1;
        unsigned value = 0;
        if (!take_value(member, &pattern, &value, error))
            return false;
        if (!text->size || text->bytes[text->size - 1] != '*' || isdigit((unsigned char)*pattern))
            return error_set(error, STATUS_USAGE,
                             "a variable is a whole count after '*', as in 0*{n} or +*{n}");
        char number[16];
        if (!value && text->size > 1 && text->bytes[text->size - 2] == '0') {
            text->bytes[--text->size - 1] = '3';
            member->has_no_spots = true;
        } else {
            buffer_add(text, number, (size_t)sprintf(number, "%u", value));
        }
    }
    buffer_add(text, pattern, strlen(pattern) + 1);
    return true;
}

static bool add_member(Family *family, const char *pattern, Error *error) {
    Member member = {.family = family, .place = family->positions.count};
    Position position;
    bool ok = substitute(&member, pattern, error);
    for (size_t i = 0; ok && i < family->variable_count; i++)
        ok = member.used[i] ||
             error_set(error, STATUS_USAGE, "the family has no {%s}", family->variables[i].name);
    const char *text = (const char *)member.text.bytes;
    if (ok && !(member.has_no_spots ? notation_parse_sum(text, strlen(text), &position, error)
                                    : target_parse_one(text, &position, error))) {
        char excerpt[WORDS_EXCERPT_SIZE];
        ok = member.has_no_spots /* the user never wrote that dead spot */
                 ? error_prefix(error, "the family's member with a count of 0: ")
                 : error_prefix(error, "the family's member '%s', column %zu: ",
                                words_excerpt(text, strlen(text), excerpt), error->column);
    }
    if (ok)
        position_list_add(&family->positions, position);
    free(member.text.bytes);
    return ok;
}

bool family_read(const char *pattern, const char *const *ranges, size_t range_count,
                 const WorkLimits *limits, Family *family, Error *error) {
    *family = (Family){.variables[1].count = 1};
    bool ok = (range_count && range_count <= FAMILY_VARIABLES_MAX) ||
              error_set(error, STATUS_USAGE,
                        "a family has one or two variables, each with a range such as n=1-12");
    for (size_t i = 0; ok && i < range_count; i++)
        ok = add_variable(family, ranges[i], error);
    size_t count = (size_t)family->variables[0].count * family->variables[1].count;
    while (ok && family->positions.count < count)
        ok = add_member(family, pattern, error) &&
             work_limits_check(limits, family->positions.bytes, "the family's positions", error);
    if (!ok)
        position_list_free(&family->positions);
    return ok;
}

/* A grid, seen along one of its variables. */
typedef struct {
    const int *values;
    size_t step;                /* between places, along that variable */
    size_t across, across_step; /* the count of the other's values, and the step along it */
} Axis;

/* Whether the values at `a` are all known, and the same as those at `b`. */
static bool agree(const Axis *axis, unsigned a, unsigned b) {
    for (size_t i = 0; i < axis->across; i++) {
        const int *line = axis->values + i * axis->across_step;
        if (line[a * axis->step] < 0 || line[a * axis->step] != line[b * axis->step])
            return false;
    }
    return true;
}

Period family_period(const Family *family, size_t variable, const int *values) {
    size_t columns = family->variables[1].count;
    const FamilyVariable *along = &family->variables[variable];
    Axis axis = {values, variable ? 1 : columns, family->variables[!variable].count,
                 variable ? columns : 1};
    unsigned known = 0;
    while (known < along->count && agree(&axis, known, known))
        known++;
    Period best = {0};
    unsigned most = REPEATS_LEAST - 1;
    for (unsigned length = 1; 2 * length <= known; length++) {
        unsigned from = known - length;
        while (from && agree(&axis, from - 1, from - 1 + length))
            from--;
        unsigned repeats = known - length - from;
        if (repeats >= length && repeats > most) {
            most = repeats;
            best = (Period){length, along->first + from, along->first + known - 1};
        }
    }
    return best;
}
