#include "cli/io/targets.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/lines.h"
#include "base/words.h"
#include "game/position/notation.h"
#include "game/position/rules.h"

static const char DIGITS[] = "0123456789";
static const char BLANKS[] = " \t\r\n";
static const char EN_DASH[] = "\u2013";

/* Takes `position` over. */
static bool push(Targets *targets, const char *input, Position position, unsigned spots,
                 Error *error) {
    if (targets->count == TARGETS_MAX) {
        position_free(&position);
        return error_set(error, STATUS_USAGE, "more than %d targets; split them over several runs",
                         TARGETS_MAX);
    }
    size_t size = strlen(input) + 1;
    targets->items = alloc_reserve(targets->items, &targets->capacity, targets->count + 1,
                                   sizeof *targets->items);
    targets->items[targets->count++] =
        (Target){memcpy(alloc_zeroed(size, 1), input, size), position, spots};
    return true;
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, BLANKS);
}

/* Reads the number of spots at `digits`, which points into `text`. */
static bool read_spots(const char *text, const char *digits, unsigned *spots, Error *error) {
    size_t column = (size_t)(digits - text) + 1;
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

/* `last` is where the range's second number should be. */
static bool add_range(Targets *targets, const char *text, const char *last, Error *error) {
    unsigned low = 0;
    unsigned high = 0;
    if (!read_spots(text, skip_blanks(text), &low, error) || !read_spots(text, last, &high, error))
        return false;
    const char *rest = skip_blanks(last + strspn(last, DIGITS));
    if (*rest)
        return error_at(error, (size_t)(rest - text) + 1, "unexpected text after the range");
    if (low > high)
        return error_at(error, (size_t)(last - text) + 1, "the range runs backwards; write %u-%u",
                        high, low);
    for (unsigned spots = low; spots <= high; spots++) {
        char input[16];
        (void)snprintf(input, sizeof input, "%u", spots);
        if (!push(targets, input, position_start(spots), spots, error))
            return false;
    }
    return true;
}

bool targets_add(Targets *targets, const char *text, Error *error) {
    const char *first = skip_blanks(text);
    if (!*first)
        return error_at(error, 1, "the target is empty; the empty position is '!'");
    const char *after = skip_blanks(first + strspn(first, DIGITS));
    if (!*after) {
        unsigned spots = 0;
        return read_spots(text, first, &spots, error) &&
               push(targets, text, position_start(spots), spots, error);
    }
    if (*after == '-')
        return add_range(targets, text, skip_blanks(after + 1), error);
    if (strncmp(after, EN_DASH, strlen(EN_DASH)) == 0)
        return add_range(targets, text, skip_blanks(after + strlen(EN_DASH)), error);
    if (strncmp(after, "..", 2) == 0 && after[2] && !after[2 + strspn(after + 2, DIGITS)])
        return error_at(error, (size_t)(after - text) + 1, "a range takes a hyphen, as in 1-20");
    /* Positions may hold spaces, but "11 12" is far likelier two starts than the land 1112. */
    if (!after[strspn(after, "0123456789 \t\r\n")])
        return error_at(error, (size_t)(after - text) + 1,
                        "several numbers: give each target its own line or argument, or end a "
                        "position of digits alone with a dot");
    Position position = {0};
    return notation_parse(text, strlen(text), &position, error) &&
           push(targets, text, position, 0, error);
}

static bool add_argument(Targets *targets, const char *text, Error *error) {
    if (targets_add(targets, text, error))
        return true;
    char excerpt[WORDS_EXCERPT_SIZE];
    words_excerpt(text, strlen(text), excerpt);
    size_t column = error->column;
    error->column = 0;
    return column ? error_prefix(error, "target '%s', column %zu: ", excerpt, column)
                  : error_prefix(error, "target '%s': ", excerpt);
}

static bool add_line(void *targets, const char *text, Error *error) {
    return targets_add(targets, text, error);
}

bool targets_read(Targets *targets, const Options *options, Error *error) {
    *targets = (Targets){0};
    if (options->nimber && rules_misere(options->rules))
        return error_set(error, STATUS_USAGE,
                         "--nimber does not apply: misere play has no nimbers");
    if (!options->arguments.count && !options->file.count)
        return error_set(error, STATUS_USAGE,
                         "no target: give a number of spots (11), a range (1-20) or a position "
                         "('0*2.AB|0.AB')");
    bool read = true;
    for (size_t i = 0; read && i < options->arguments.count; i++)
        read = add_argument(targets, options->arguments.items[i], error);
    for (size_t i = 0; read && i < options->file.count; i++)
        read = lines_read_items(options->file.items[i], add_line, targets, error);
    if (read && !targets->count)
        read = error_set(error, STATUS_USAGE, "no target: --file %s holds none",
                         options->file.items[0]);
    if (!read)
        targets_free(targets);
    return read;
}

bool targets_read_one(Targets *targets, const Options *options, Error *error) {
    if (!targets_read(targets, options, error))
        return false;
    size_t count = targets->count;
    if (count == 1)
        return true;
    targets_free(targets);
    return error_set(error, STATUS_USAGE, "this command takes one target, but got %zu", count);
}

void targets_free(Targets *targets) {
    for (size_t i = 0; i < targets->count; i++) {
        free(targets->items[i].input);
        position_free(&targets->items[i].position);
    }
    free(targets->items);
    *targets = (Targets){0};
}
