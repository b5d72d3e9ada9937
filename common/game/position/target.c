#include "game/position/target.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text/words.h"
#include "game/position/notation.h"

#define DIGITS "0123456789"
#define BLANKS " \t\r\n"

static const char EN_DASH[] = "\u2013";

static const char *skip(const char *text, const char *characters) {
    return text + strspn(text, characters);
}

static size_t column_of(const char *text, const char *place) {
    return (size_t)(place - text) + 1;
}

/* Reads the number of spots at `digits`, which points into `text`. */
static bool read_spots(const char *text, const char *digits, unsigned *spots, Error *error) {
    size_t column = column_of(text, digits);
    size_t length = strspn(digits, DIGITS);
    if (!length)
        return error_at(error, column, "a range needs a number of spots at each end, as in 1-20");
    unsigned long number = strtoul(digits, NULL, 10);
    if (number == 0)
        return error_at(error, column,
                        "a game needs at least 1 spot; the empty position is '!', and the position "
                        "of one untouched spot is '0.'");
    if (number > SPOTS_MAX) {
        char excerpt[WORDS_EXCERPT_SIZE];
        return error_at(error, column,
                        "%s spots is more than the limit of %d; a position of digits alone takes a "
                        "closing dot",
                        words_excerpt(digits, length, excerpt), SPOTS_MAX);
    }
    *spots = (unsigned)number;
    return true;
}

/* `first` and `last` are where the two numbers should be; they are the same for one number. */
static bool read_range(const char *text, const char *first, const char *last, SpotRange *range,
                       Error *error) {
    if (!read_spots(text, first, &range->first, error) ||
        !read_spots(text, last, &range->last, error))
        return false;
    const char *rest = skip(skip(last, DIGITS), BLANKS);
    if (*rest)
        return error_at(error, column_of(text, rest), "unexpected text after the range");
    return range->first <= range->last ||
           error_at(error, column_of(text, last), "the range runs backwards; write %u-%u",
                    range->last, range->first);
}

/* Refuses text that begins with a number of spots, and goes on in a way that the notation would
 * read as a land of those digits. */
static bool check_number(const char *text, const char *number, Error *error) {
    int length = (int)strspn(number, DIGITS);
    if (length <= (int)strspn(number, "0") || length > (int)strlen("1000000"))
        return true;
    const char *rest = skip(number + length, BLANKS);
    size_t column = column_of(text, rest);
    if (!*skip(rest, DIGITS BLANKS))
        return error_at(error, column,
                        "several numbers: give each target its own line or argument, or write a "
                        "position of digits alone with no blank and a closing dot");
    const char *after_dots = skip(skip(rest, "."), BLANKS);
    if (strncmp(rest, "..", 2) == 0 && *after_dots && !*skip(after_dots, DIGITS BLANKS))
        return error_at(error, column, "a range takes a hyphen, as in 1-20");
    if ((*rest == '.' || *rest == ',') && rest[1] == '0' && !*skip(rest + 1, "0" BLANKS))
        return error_at(error, column,
                        "a number with decimals, or a position? Write %.*s for so many spots, or "
                        "0.%.*s for the position",
                        length, number, length, number);
    if (*rest == '.' && isblank((unsigned char)rest[1]) && isalnum((unsigned char)*after_dots))
        return error_at(error, column_of(text, number),
                        "a numbered line, or a boundary? Leave '%.*s.' out if it numbers the line, "
                        "or else the blank after it",
                        length, number);
    if (*rest != '+')
        return true;
    const char *summand = skip(rest + 1, BLANKS);
    if (!*summand || *summand == '*')
        return error_at(error, column,
                        "a number of spots, or a land? Before '+', write 0*%.*s for the spots, or "
                        "'%.*s.' for the land",
                        length, number, length, number);
    return true;
}

/* `12+22` is two lands, as the canonical form writes them. It never writes `3+5` or `2+2`. */
static bool check_sum_of_numbers(const char *text, Error *error) {
    if (*skip(text, DIGITS BLANKS "+"))
        return true;
    for (const char *at = text; *(at = skip(at, BLANKS "+")); at = skip(at, DIGITS)) {
        size_t length = strspn(at, DIGITS);
        if (strspn(at, "12") < length ? length > 1 || *at != '0' : length == 1 && *at == '2')
            return error_at(error, column_of(text, at),
                            "numbers of spots, or lands? Write a sum of starts as in 0*2+0*3, or "
                            "end each land with a dot");
    }
    return true;
}

/* The notation passes over blanks, and would join a second column to the first. A blank may part
 * two columns where every letter before it has been met twice, and no separator stands by it. */
static bool check_columns(const char *text, Error *error) {
    uint64_t open_letters = 0;
    for (const char *at = skip(text, BLANKS); *at; at++) {
        if (isalpha((unsigned char)*at))
            open_letters ^= 1ULL << (*at & 63);
        if (*at == ',' || *at == ';')
            return error_at(error, column_of(text, at),
                            "a second column or target? Put '#' before a remark, and each target "
                            "on its own line");
        const char *next = skip(at + 1, BLANKS);
        if (next == at + 1)
            continue;
        bool after_spot = isalnum((unsigned char)*at) || *at == ')';
        const char *after_number = skip(next, DIGITS ".");
        bool number = after_number > next && strchr(BLANKS, *after_number) && *next != '0';
        bool looks_like_column = number || (*next == '0' && !*skip(next + 1, "0." BLANKS)) ||
                                 memchr(at, '\t', (size_t)(next - at));
        if (!open_letters && isalnum((unsigned char)*next) &&
            (after_spot || (strchr(".}]", *at) && looks_like_column)))
            return error_at(error, column_of(text, next),
                            "a second column, or more of the position? Put '#' before a remark, "
                            "and each target on its own line; or else leave the blank out");
        at = next - 1;
    }
    return true;
}

bool target_parse(const char *text, Position *position, SpotRange *range, Error *error) {
    *position = (Position){0};
    *range = (SpotRange){0};
    const char *first = skip(text, BLANKS);
    if (!*first)
        return error_at(error, 1, "the target is empty; the empty position is '!'");
    const char *after = skip(skip(first, DIGITS), BLANKS);
    size_t dash = strncmp(after, EN_DASH, strlen(EN_DASH)) == 0 ? strlen(EN_DASH) : *after == '-';
    if (!*after || dash) {
        if (!read_range(text, first, dash ? skip(after + dash, BLANKS) : first, range, error))
            return false;
        *position = position_start(range->first);
        return true;
    }
    if (strchr("+|/.", *first))
        return error_at(error, column_of(text, first),
                        "'%c' stands between the parts of a position, and cannot begin a target",
                        *first);
    return check_number(text, first, error) && check_sum_of_numbers(text, error) &&
           check_columns(text, error) && notation_parse_sum(text, strlen(text), position, error);
}

bool target_parse_one(const char *text, Position *position, Error *error) {
    SpotRange range;
    if (!target_parse(text, position, &range, error))
        return false;
    if (range.first == range.last)
        return true;
    position_free(position);
    return error_at(error, 1, "one target is wanted here, not a range");
}
