#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SPOTS_MAX = 10000, LOWER_LETTERS = 12, UPPER_LETTERS = 25 };

int text_number(const char **text) {
    int number = 0;
    int digits = 0;
    for (; isdigit((unsigned char)**text); ++*text) {
        if (++digits > 6)
            return -1;
        number = 10 * number + (**text - '0');
    }
    return digits ? number : -1;
}

int text_whole_number(const char *word) {
    int number = word ? text_number(&word) : -1;
    return number < 0 || *word ? -1 : number;
}

char *text_word(char **line) {
    static const char spaces[] = " \t\r\n";
    char *word = *line + strspn(*line, spaces);
    *line = word + strcspn(word, spaces);
    if (**line)
        *(*line)++ = '\0';
    return *word ? word : NULL;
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
static const char *add_letter(Sketch *sketch, Letters *letters, int name, int untouched) {
    int at = letters->count - 1;
    bool innermost = true;
    for (; at >= 0 && letters->letter[at].name != name; at--)
        innermost &= letters->letter[at].closed;
    if (at < 0) {
        at = letters->count++;
        letters->letter[at].name = name;
        letters->letter[at].spot = sketch_spot(sketch, 1);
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
    sketch_mark(sketch, letters->letter[at].spot);
    return NULL;
}

/* Reads up to the next separator. Untouched spots add to the lives of the spot `untouched`. */
static const char *read_boundary(const char **text, Sketch *sketch, int untouched, Letters *upper,
                                 Letters *lower) {
    if (**text == '0') {
        int count = 1;
        if (*++*text == '*') {
            ++*text;
            count = text_number(text);
        }
        if (count < 1 || sketch->lives[untouched] / UNTOUCHED + count > SPOTS_MAX)
            return "the count of untouched spots is out of range";
        sketch->lives[untouched] = (uint16_t)(sketch->lives[untouched] + UNTOUCHED * count);
        return strchr(".|+", **text) ? NULL : "an untouched spot is not alone in its boundary";
    }
    lower->count = lower->open = 0;
    while (!strchr(".|+", **text) && sketch->marks < MARKS_MAX) {
        if (**text == '1' || **text == '2') {
            sketch_mark(sketch, sketch_spot(sketch, '3' - *(*text)++));
            continue;
        }
        int name = read_name(text);
        const char *fault = name ? add_letter(sketch, name > 0 ? upper : lower, name, untouched)
                                 : "a character is out of place";
        if (fault)
            return fault;
    }
    sketch_mark(sketch, END_BOUNDARY);
    return lower->open ? "a letter is met once" : NULL;
}

/* Whether the regions, and the groups of boundaries that share spots, form no cycle. Each boundary
 * and region is known by its end mark. */
static bool is_forest(const Sketch *sketch) {
    int parent[MARKS_ROOM];
    int met_in[MARKS_ROOM];
    memset(met_in, 0, (size_t)sketch->spots * sizeof *met_in);
    for (int at = sketch->marks - 1, boundary = 0; at >= 0; at--) {
        int mark = sketch->mark[at];
        parent[at] = at;
        if (mark == END_BOUNDARY)
            boundary = at;
        else if (mark >= 0 && met_in[mark])
            parent[set_root(parent, met_in[mark])] = set_root(parent, boundary);
        else if (mark >= 0)
            met_in[mark] = boundary;
    }
    for (int at = sketch->marks - 1, region = 0; at >= 0; at--) {
        if (sketch->mark[at] == END_REGION) {
            region = at;
        } else if (sketch->mark[at] == END_BOUNDARY) {
            if (set_root(parent, at) == set_root(parent, region))
                return false;
            parent[set_root(parent, at)] = set_root(parent, region);
        }
    }
    return true;
}

const char *text_read(const char *text, Sketch *sketch) {
    Letters upper;
    Letters lower;
    upper.count = upper.open = sketch->marks = sketch->spots = 0;
    if (strcmp(text, "!") == 0)
        return NULL;
    do {
        int untouched = sketch_spot(sketch, 0);
        sketch_mark(sketch, untouched);
        sketch_mark(sketch, END_BOUNDARY);
        do {
            const char *fault = read_boundary(&text, sketch, untouched, &upper, &lower);
            if (sketch->marks >= MARKS_MAX)
                return "it is too long";
            if (fault)
                return fault;
        } while (*text == '.' && *++text);
        sketch_mark(sketch, END_REGION);
        if (*text != '|' && upper.open)
            return "a letter is met once";
        if (*text != '|')
            upper.count = 0;
    } while (*text++);
    return is_forest(sketch) ? NULL : "its regions and linked boundaries form a cycle";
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
