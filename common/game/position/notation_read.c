#include <stdio.h>

#include "game/position/canon.h"
#include "game/position/fact.h"
#include "game/position/links.h"
#include "game/position/notation.h"
#include "game/position/reduce.h"

enum { NAMES_MAX = 2000 };

/* A letter of the land being read. */
typedef struct {
    size_t at; /* where it was first written */
    uint16_t name, region, boundary;
    bool pivot, closed;
} Letter;

typedef struct {
    const char *text;
    size_t length, at;
    Error *error;
    Position *position;
    bool takes_heap, has_heap;
    /* The land being read. */
    Land land;
    unsigned boundaries, corners, lives;
    unsigned written; /* spots in the current boundary, dead and untouched ones too */
    bool untouched;   /* the current boundary is a 0 */
    unsigned letter_count, depth;
    Letter letters[LAND_LIVES_MAX];
    uint16_t open[LAND_LIVES_MAX]; /* the lower-case letters met once, innermost last */
} Parser;

static int peek(Parser *parser) {
    while (parser->at < parser->length &&
           (parser->text[parser->at] == ' ' || parser->text[parser->at] == '\t'))
        parser->at++;
    return parser->at < parser->length ? (unsigned char)parser->text[parser->at] : EOF;
}

static bool read_number(Parser *parser, const char *what, unsigned most, unsigned *number) {
    int next = peek(parser);
    size_t start = parser->at;
    if (next < '0' || next > '9')
        return error_at(parser->error, start + 1, "%s is missing", what);
    for (*number = 0; parser->at < parser->length; parser->at++) {
        next = (unsigned char)parser->text[parser->at];
        if (next < '0' || next > '9')
            break;
        *number = *number * 10 + (unsigned)(next - '0');
        if (*number > most)
            return error_at(parser->error, start + 1, "%s is past the limit of %u", what, most);
    }
    return *number || error_at(parser->error, start + 1, "%s must be at least 1", what);
}

static bool add_lives(Parser *parser, size_t at, unsigned lives) {
    parser->lives += lives;
    return parser->lives <= LAND_LIVES_MAX ||
           error_at(parser->error, at + 1, "the land is past the limit of %d lives (%d spots)",
                    LAND_LIVES_MAX, SPOTS_MAX);
}

static bool letter_error(Parser *parser, size_t at, const Letter *letter, const char *fault) {
    const char *text = parser->text + letter->at;
    if (*text == 'm' || *text == 'n' || *text == 'Z')
        return error_at(parser->error, at + 1, "the letter %c(%u) %s", *text, letter->name, fault);
    return error_at(parser->error, at + 1, "the letter %c %s", *text, fault);
}

static bool close_letter(Parser *parser, size_t at, unsigned index) {
    Letter *letter = &parser->letters[index];
    if (letter->closed)
        return letter_error(parser, at, letter, "is met three times");
    if (letter->pivot && letter->region == parser->land.regions)
        return letter_error(parser, at, letter,
                            "is met twice in one region; an upper-case letter joins two regions");
    if (!letter->pivot && parser->open[--parser->depth] != index)
        return letter_error(parser, at, letter,
                            "is interleaved with another; lower-case letters must nest");
    letter->closed = true;
    return true;
}

static bool add_letter(Parser *parser, size_t at, unsigned name, bool pivot) {
    unsigned index = 0;
    for (; index < parser->letter_count; index++) {
        const Letter *letter = &parser->letters[index];
        if (letter->name == name && letter->pivot == pivot &&
            (pivot || letter->boundary == parser->boundaries))
            break;
    }
    if (index < parser->letter_count) {
        if (!close_letter(parser, at, index))
            return false;
    } else {
        if (!add_lives(parser, at, 1))
            return false;
        parser->letters[parser->letter_count++] = (Letter){.at = at,
                                                           .name = (uint16_t)name,
                                                           .region = (uint16_t)parser->land.regions,
                                                           .boundary = (uint16_t)parser->boundaries,
                                                           .pivot = pivot};
        if (!pivot)
            parser->open[parser->depth++] = (uint16_t)index;
    }
    parser->land.corner[parser->corners++] = (uint16_t)(CORNER_LETTER + index);
    return true;
}

static bool read_numbered_letter(Parser *parser, size_t at, int mark) {
    unsigned name = 0;
    if (peek(parser) != '(')
        return error_at(parser->error, at + 1, "%c needs a number in brackets, as in %c(%d)", mark,
                        mark, mark == 'm' ? 13 : 26);
    parser->at++;
    if (!read_number(parser, "the letter's number", NAMES_MAX, &name))
        return false;
    if (peek(parser) != ')')
        return error_at(parser->error, parser->at + 1, "')' is missing after the letter's number");
    parser->at++;
    return add_letter(parser, at, name, mark != 'm');
}

static bool read_untouched(Parser *parser, size_t at) {
    unsigned count = 1;
    if (peek(parser) == '*') {
        parser->at++;
        if (!read_number(parser, "the number of spots after '*'", SPOTS_MAX, &count))
            return false;
    }
    parser->untouched = true;
    if (!add_lives(parser, at, 3 * count))
        return false;
    parser->land.untouched[parser->land.regions] += (uint8_t)count;
    return true;
}

static bool refuse_character(Parser *parser, size_t at, int mark) {
    if (mark == '@')
        return error_at(parser->error, at + 1,
                        "'@' is GLOP's mark for play on other surfaces; only the plane is played");
    if (mark == '*')
        return error_at(parser->error, at + 1, "'*' may only follow 0, as in 0*5%s",
                        parser->takes_heap ? ", or begin a heap, as in 0*5+*2" : "");
    if (mark >= 'o' && mark <= 'z')
        return error_at(parser->error, at + 1,
                        "'%c' is no name; lower-case names are a to l, then m(13)", mark);
    if (mark > ' ' && mark <= '~')
        return error_at(parser->error, at + 1, "'%c' has no meaning in a position", mark);
    return error_at(parser->error, at + 1, "the byte 0x%02X has no meaning in a position", mark);
}

static bool read_spot(Parser *parser, size_t at, int mark) {
    bool digit = mark >= '0' && mark <= '3';
    if (!digit && (mark < 'a' || mark > 'n') && (mark < 'A' || mark > 'Z'))
        return refuse_character(parser, at, mark);
    if (parser->untouched || (mark == '0' && parser->written))
        return error_at(parser->error, at + 1,
                        "0 is beside another spot; an untouched spot is alone in its boundary");
    parser->written++;
    if (mark == '0')
        return read_untouched(parser, at);
    if (mark == '3')
        return true;
    if (digit) {
        parser->land.corner[parser->corners++] = mark == '1' ? CORNER_ONE : CORNER_TWO;
        return add_lives(parser, at, mark == '1' ? 2 : 1);
    }
    if (mark == 'm' || mark == 'n' || mark == 'Z')
        return read_numbered_letter(parser, at, mark);
    return add_letter(parser, at, (unsigned)(mark - (mark < 'a' ? 'A' : 'a') + 1), mark < 'a');
}

static bool end_boundary(Parser *parser) {
    if (parser->depth) {
        const Letter *letter = &parser->letters[parser->open[0]];
        return letter_error(parser, letter->at, letter, "is met only once in its boundary");
    }
    if (parser->corners > parser->land.first_corner[parser->boundaries])
        parser->land.first_corner[++parser->boundaries] = (uint16_t)parser->corners;
    parser->written = 0;
    parser->untouched = false;
    return true;
}

static bool end_region(Parser *parser) {
    Land *land = &parser->land;
    if (!end_boundary(parser))
        return false;
    if (!land->untouched[land->regions] && land_boundaries(land) == parser->boundaries)
        return true;
    if (land->regions == LAND_REGIONS_MAX)
        return error_at(parser->error, parser->at, "the land is past the limit of %d regions",
                        LAND_REGIONS_MAX);
    land->first_boundary[++land->regions] = (uint16_t)parser->boundaries;
    land->untouched[land->regions] = 0;
    return true;
}

/* On a plane, the regions and the groups of boundaries that pivots join form a forest. */
static bool refuse_cycles(Parser *parser) {
    const Land *land = &parser->land;
    Links links;
    uint16_t group[LINKS_MAX];
    links_find(land, &links);
    for (unsigned b = 0; b < parser->boundaries; b++)
        group[b] = (uint16_t)b;
    for (unsigned c = 0; c < parser->corners; c++) {
        unsigned root = links_root(group, links.boundary[c]);
        group[root] = (uint16_t)links_root(group, links.boundary[links.mate[c]]);
    }
    for (unsigned b = 0; b < parser->boundaries; b++) {
        unsigned first = land->first_boundary[links.region[b]];
        unsigned root = links_root(group, b);
        if (b != first && root == links_root(group, first)) {
            unsigned c = land->first_corner[b];
            while (!links_pivot(&links, c))
                c++;
            const Letter *letter = &parser->letters[land->corner[c] - CORNER_LETTER];
            return letter_error(parser, letter->at, letter,
                                "closes a cycle of regions and linked boundaries, "
                                "which no plane holds");
        }
        group[root] = (uint16_t)links_root(group, first);
    }
    return true;
}

static void add_land(void *position, const Land *land) {
    Form form;
    position_add(position, canon_key(land, &form));
}

static void begin_land(Parser *parser) {
    Land *land = &parser->land;
    land->regions = land->first_boundary[0] = land->first_corner[0] = land->untouched[0] = 0;
    parser->boundaries = parser->corners = parser->lives = parser->written = 0;
    parser->letter_count = parser->depth = 0;
    parser->untouched = false;
}

static bool end_land(Parser *parser) {
    if (!end_region(parser))
        return false;
    for (unsigned i = 0; i < parser->letter_count; i++) {
        const Letter *letter = &parser->letters[i];
        if (!letter->closed)
            return letter_error(parser, letter->at, letter, "is met only once in its land");
    }
    if (!refuse_cycles(parser))
        return false;
    land_reduce(&parser->land, add_land, parser->position);
    begin_land(parser);
    return parser->position->count <= NOTATION_LANDS_MAX ||
           error_at(parser->error, parser->at, "the position is past the limit of %d lands",
                    NOTATION_LANDS_MAX);
}

static bool read_heap(Parser *parser, size_t at) {
    if (parser->has_heap)
        return error_at(parser->error, at + 1, "a target holds one heap at most");
    parser->has_heap = true;
    if (peek(parser) == '0')
        parser->at++;
    else if (!read_number(parser, "the heap's size", NIMBER_LIMIT - 1, &parser->position->heap))
        return false;
    int next = peek(parser);
    return next == EOF || next == '+' ||
           error_at(parser->error, parser->at + 1, "only '+' may follow a heap");
}

static bool read_mark(Parser *parser, int mark) {
    size_t at = parser->at++;
    switch (mark) {
    case '.':
        return end_boundary(parser);
    case '|':
    case '/':
    case '}':
        return end_region(parser);
    case '+':
    case ']':
        return end_land(parser);
    case '!':
        return peek(parser) == EOF ||
               error_at(parser->error, parser->at + 1, "text follows '!', which ends a position");
    default:
        if (mark == '*' && parser->takes_heap && !parser->lives && !parser->written)
            return read_heap(parser, at);
        return read_spot(parser, at, mark);
    }
}

static bool read_position(Parser *parser) {
    if (parser->length > NOTATION_LENGTH_MAX)
        return error_at(parser->error, NOTATION_LENGTH_MAX + 1,
                        "the position is past the limit of %d characters", NOTATION_LENGTH_MAX);
    bool blank = true;
    for (int mark; (mark = peek(parser)) != EOF;) {
        blank = blank && strchr(".|/}+]", mark);
        if (!read_mark(parser, mark))
            return false;
    }
    if (blank)
        return error_at(parser->error, 1, "there is no spot; the empty position is written !");
    return end_land(parser);
}

static bool parse(const char *text, size_t length, bool takes_heap, Position *position,
                  Error *error) {
    Parser parser;
    parser.takes_heap = takes_heap;
    parser.has_heap = false;
    parser.text = text;
    parser.length = length;
    parser.at = 0;
    parser.error = error;
    parser.position = position;
    *position = (Position){0};
    begin_land(&parser);
    if (read_position(&parser))
        return true;
    position_free(position);
    return false;
}

bool notation_parse(const char *text, size_t length, Position *position, Error *error) {
    return parse(text, length, false, position, error);
}

bool notation_parse_sum(const char *text, size_t length, Position *position, Error *error) {
    return parse(text, length, true, position, error);
}
