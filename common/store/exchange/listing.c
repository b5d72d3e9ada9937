#include "store/exchange/listing.h"

#include <stdlib.h>

#include "base/text/units.h"
#include "base/text/words.h"
#include "game/misere/sum_notation.h"

#define FIELDS "nimber lives regions cost"
typedef enum { FIELD_NIMBER, FIELD_LIVES, FIELD_REGIONS, FIELD_COST } Field;

/* A comparison is the set of orders that pass it. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct {
    Field field;
    unsigned orders;
    uint64_t value;
} Test;

struct Listing {
    bool misere;
    Test *tests;
    size_t count, capacity;
    const char *pattern;
    Position position;
    char *text;
};

Listing *listing_create(Rules rules) {
    Listing *listing = alloc_zeroed(1, sizeof *listing);
    listing->misere = rules_misere(rules);
    return listing;
}

void listing_destroy(Listing *listing) {
    if (!listing)
        return;
    position_free(&listing->position);
    free(listing->tests);
    free(listing->text);
    free(listing);
}

/* `text` has no blanks. */
static bool parse_test(char *text, Test *test) {
    static const unsigned ORDERS[] = {EQUAL,   EQUAL,        LESS | GREATER, LESS,
                                      GREATER, LESS | EQUAL, GREATER | EQUAL};
    size_t name = strcspn(text, "=!<>");
    size_t length = strspn(text + name, "=!<>");
    if (!units_parse_count(text + name + length, &test->value))
        return false;
    text[name + length] = '\0';
    int comparison = words_index("= == != < > <= >=", text + name);
    text[name] = '\0';
    int field = words_index(FIELDS, text);
    if (comparison < 0 || field < 0)
        return false;
    test->field = (Field)field;
    test->orders = ORDERS[comparison];
    return true;
}

bool listing_add_tests(Listing *listing, const char *tests, Error *error) {
    for (const char *next = tests;; next++) {
        size_t length = strcspn(next, ",");
        char text[WORDS_EXCERPT_SIZE] = "";
        for (size_t i = 0, size = 0; i < length && length < sizeof text; i++) {
            bool splits_number = size && next[i] == ' ' && strchr("0123456789", text[size - 1]) &&
                                 strspn(next + i, " ") < length - i;
            if (next[i] != ' ' || splits_number)
                text[size++] = next[i];
        }
        Test test;
        if (!parse_test(text, &test))
            return error_set(error, STATUS_USAGE,
                             "expected a test such as lives<=12, of nimber, lives, regions or cost "
                             "with =, !=, <, <=, > or >=, not '%s'",
                             words_excerpt(next, length, text));
        listing->tests =
            alloc_reserve(listing->tests, &listing->capacity, listing->count + 1, sizeof test);
        listing->tests[listing->count++] = test;
        if (!*(next += length))
            return true;
    }
}

void listing_set_pattern(Listing *listing, const char *pattern) {
    listing->pattern = pattern;
}

static bool compares(const Test *test, uint64_t value) {
    return test->orders & (value < test->value ? LESS : value == test->value ? EQUAL : GREATER);
}

/* A nimber that is not known passes only if every number that it could be would. */
static bool nimber_passes(const Test *test, Fact fact) {
    for (unsigned k = 0; k < NIMBER_LIMIT; k++) {
        if (fact_outcome(fact, k) != OUTCOME_WIN && !compares(test, k))
            return false;
    }
    return true;
}

static bool passes(const Test *test, const ListingRow *row) {
    int64_t cost = listing_cost(row->fact);
    if (test->field == FIELD_COST)
        return cost >= 0 && compares(test, (uint64_t)cost);
    if (test->field == FIELD_NIMBER)
        return nimber_passes(test, row->fact);
    return compares(test, test->field == FIELD_LIVES ? row->lives : row->regions);
}

/* fnmatch() would need `*`, `[` and more escaped, which are all part of the notation. */
static bool matches(const char *pattern, const char *text) {
    const char *after_any = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '%') {
            after_any = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_any) {
            pattern = after_any;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "%")];
}

bool listing_row(Listing *listing, Key key, Fact fact, ListingRow *row) {
    Position *position = &listing->position;
    position_free(position);
    Land land;
    if (!listing->misere && key_to_land(key, &land))
        position_add(position, key);
    else if (!listing->misere || !sum_notation_split(key, position))
        return false;
    *row = (ListingRow){.fact = fact};
    for (size_t i = 0; i < position->count; i++) {
        if (!listing->misere || key_to_land(position->lands[i], &land)) {
            row->lives += land_lives(&land);
            row->regions += land.regions;
        }
    }
    for (size_t i = 0; i < listing->count; i++) {
        if (!passes(&listing->tests[i], row))
            return false;
    }
    char *text = notation_write(position);
    free(listing->text);
    row->position = listing->text = text;
    return !listing->pattern || matches(listing->pattern, text);
}
