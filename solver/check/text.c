#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reduce.h"

enum { SPOTS_MAX = 10000, LOWER_LETTERS = 12, UPPER_LETTERS = 25 };

int text_number(const char **text) {
    int number = 0;
    int digits = 0;
    for (; isdigit((unsigned char)**text); ++*text) {
        if (++digits > 9)
            return -1;
        number = 10 * number + (**text - '0');
    }
    return digits ? number : -1;
}

int text_whole_number(const char *word) {
    int number = word ? text_number(&word) : -1;
    return number < 0 || *word ? -1 : number;
}

const char *text_word(Words *words) {
    const char *word = *words;
    *words += *word ? strlen(word) + 1 : 0;
    return *word ? word : NULL;
}

bool text_take(Words *words, const char *wanted) {
    return strcmp(*words, wanted) == 0 && text_word(words);
}

uint64_t text_excluded(Words words) {
    uint64_t excluded = 0;
    while (*words) {
        uint64_t number = bit(text_whole_number(text_word(&words)));
        if (!number || !text_word(&words))
            return 0;
        excluded |= number;
    }
    return excluded;
}

/* A letter's number: from 1 up for upper case, from -1 down for lower case, and 0 for no letter. */
static int read_name(const char **text) {
    char letter = *(*text)++;
    if (letter >= 'A' && letter < 'A' + UPPER_LETTERS)
        return letter - 'A' + 1;
    if (letter >= 'a' && letter < 'a' + LOWER_LETTERS)
        return 'a' - letter - 1;
    if (!strchr("mnZ", letter) || *(*text)++ != '(')
        return 0;
    int number = text_number(text);
    if (number < 1 || *(*text)++ != ')')
        return 0;
    return letter == 'm' ? -number : number;
}

/* The letters of a boundary, or the upper-case ones of a land, in the order of first meeting. */
typedef struct {
    int count, open;
    struct {
        int name, spot;
        bool closed;
    } letter[MARKS_ROOM];
} Letters;

/* The spots that are new in this region are those after `untouched`. */
static const char *add_letter(RawPosition *raw, Letters *letters, int name, int untouched) {
    int at = letters->count - 1;
    bool innermost = true;
    for (; at >= 0 && letters->letter[at].name != name; at--)
        innermost &= letters->letter[at].closed;
    if (at < 0) {
        at = letters->count++;
        letters->letter[at].name = name;
        letters->letter[at].spot = raw_spot(raw, 1);
        letters->letter[at].closed = false;
        letters->open++;
    } else if (letters->letter[at].closed) {
        return "a letter is met three times";
    } else if (name > 0 && letters->letter[at].spot > untouched) {
        return "an upper-case letter is met twice in one region";
    } else if (name < 0 && !innermost) {
        return "lower-case letters are interleaved";
    } else {
        letters->letter[at].closed = true;
        letters->open--;
    }
    raw_mark(raw, letters->letter[at].spot);
    return NULL;
}

/* Reads up to the next separator. Untouched spots add to the lives of the spot `untouched`. */
static const char *read_boundary(const char **text, RawPosition *raw, int untouched, Letters *upper,
                                 Letters *lower) {
    if (**text == '0') {
        int count = 1;
        if (*++*text == '*') {
            ++*text;
            count = text_number(text);
        }
        if (count < 1 || raw->lives[untouched] / UNTOUCHED + count > SPOTS_MAX)
            return "the count of untouched spots is out of range";
        raw->lives[untouched] = (uint16_t)(raw->lives[untouched] + UNTOUCHED * count);
        return strchr(".|+", **text) ? NULL : "an untouched spot is not alone in its boundary";
    }
    lower->count = lower->open = 0;
    while (!strchr(".|+", **text) && raw->marks < MARKS_MAX) {
        if (**text == '1' || **text == '2') {
            raw_mark(raw, raw_spot(raw, '3' - *(*text)++));
            continue;
        }
        int name = read_name(text);
        const char *fault = name ? add_letter(raw, name > 0 ? upper : lower, name, untouched)
                                 : "a character is out of place";
        if (fault)
            return fault;
    }
    raw_mark(raw, END_BOUNDARY);
    return lower->open ? "a letter is met once" : NULL;
}

/* Reads to the end of the text, or else to the first `+`. */
static const char *read_position(const char *text, bool whole, Sum *sum) {
    RawPosition position;
    RawPosition *raw = &position;
    Letters upper;
    Letters lower;
    sum->count = upper.count = upper.open = raw->marks = raw->spots = 0;
    if (strcmp(text, "!") == 0)
        return NULL;
    do {
        int untouched = raw_spot(raw, 0);
        raw_mark(raw, untouched);
        raw_mark(raw, END_BOUNDARY);
        do {
            const char *fault = read_boundary(&text, raw, untouched, &upper, &lower);
            if (raw->marks >= MARKS_MAX)
                return "it is too long";
            if (fault)
                return fault;
        } while (*text == '.' && *++text);
        raw_mark(raw, END_REGION);
        if (*text != '|' && upper.open)
            return "a letter is met once";
        if (*text != '|')
            upper.count = 0;
    } while (*text++ == '|' || (whole && text[-1]));
    if (!raw_is_forest(raw))
        return "its regions and linked boundaries form a cycle";
    reduce_position(raw, sum);
    return NULL;
}

const char *text_read(const char *text, Sum *sum) {
    return read_position(text, true, sum);
}

const char *text_read_land(const char *text, Sum *sum) {
    const char *fault = read_position(text, false, sum);
    return fault || sum->count == 1 ? fault : "the position is not one land";
}

static void write_name(FILE *out, int name) {
    if (name > UPPER_LETTERS || -name > LOWER_LETTERS)
        (void)fprintf(out, "%c(%d)", name > 0 ? 'n' : 'm', abs(name));
    else
        (void)fputc(name > 0 ? 'A' + name - 1 : 'a' - name - 1, out);
}

void text_write_land(FILE *out, const Land *land) {
    int name[MARKS_ROOM] = {0};
    for (int at = 0, upper = 0, lower = 0; at < land->size; at++) {
        const Corner *corner = &land->corners[at];
        if (at > 0 && land_starts_boundary(land, at)) {
            (void)fputc(corner->region == corner[-1].region ? '.' : '|', out);
            lower = 0;
        }
        if (corner->twin > at) {
            bool pivot = land->corners[corner->twin].region != corner->region;
            name[at] = name[corner->twin] = pivot ? ++upper : --lower;
        }
        if (corner->twin != at)
            write_name(out, name[at]);
        else if (corner->lives > UNTOUCHED)
            (void)fprintf(out, "0*%d", corner->lives / UNTOUCHED);
        else
            (void)fputc('3' - corner->lives, out);
    }
}

void text_write_sum(FILE *out, const Sum *sum) {
    if (sum->count == 0)
        (void)fputc('!', out);
    for (int i = 0; i < sum->count; i++) {
        (void)fputs(i ? "+" : "", out);
        text_write_land(out, &sum->lands[i]);
    }
}
