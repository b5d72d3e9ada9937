/* The peers' pseudo-canonical form: texts compare first with all lower-case letters alike and all
 * upper-case ones alike, and only then by name. */
#include "store/exchange/glop_format.h"

#include <stdio.h>
#include <string.h>

#include "game/position/links.h"

/* A symbol is its kind plus a name. More untouched spots come before fewer. */
typedef uint16_t Symbol;
enum {
    NAMES = 0xFFF,
    UNTOUCHED = 0x1000, /* minus their number */
    ONE = 0x1000,
    TWO = 0x2000,
    LOWER = 0x3000,
    UPPER = 0x4000,
    BOUNDARY_END = 0x5000,
    REGION_END = 0x6000,
};

enum { SYMBOLS_MAX = 2 * LAND_CORNERS_MAX + 3 * LAND_REGIONS_MAX };

/* Renaming can change the order again. A few rounds settle nearly every land. */
enum { ROUNDS = 3 };

static unsigned kind_of(Symbol symbol) {
    return symbol < ONE ? symbol : symbol & ~(unsigned)NAMES;
}

/* Texts of different sizes differ in kind at the end of the shorter, which is `size`. */
static bool is_less(const Symbol *a, const Symbol *b, size_t size) {
    int by_name = 0;
    for (size_t i = 0; i < size; i++) {
        if (kind_of(a[i]) != kind_of(b[i]))
            return a[i] < b[i];
        by_name = by_name ? by_name : a[i] - b[i];
    }
    return by_name < 0;
}

static size_t part_size(const Symbol *part, Symbol end) {
    size_t size = 1;
    while (part[size - 1] != end)
        size++;
    return size;
}

static void reverse(Symbol *text, size_t size) {
    for (size_t i = 0; i < size / 2; i++) {
        Symbol swapped = text[i];
        text[i] = text[size - 1 - i];
        text[size - 1 - i] = swapped;
    }
}

/* Brings the symbol at `first` to the front. */
static void rotate(Symbol *text, size_t size, size_t first) {
    reverse(text, first);
    reverse(text + first, size - first);
    reverse(text, size);
}

static void sort_parts(Symbol *text, size_t size, Symbol end) {
    for (size_t next = 0; next < size;) {
        size_t length = part_size(text + next, end);
        size_t place = 0;
        while (place < next && !is_less(text + next, text + place, length))
            place += part_size(text + place, end);
        if (place < next)
            rotate(text + place, next + length - place, next - place);
        next += length;
    }
}

static void sort_boundaries(Symbol *region, size_t size, bool mirror) {
    for (size_t at = 0; at < size;) {
        Symbol *boundary = region + at;
        size_t corners = part_size(boundary, BOUNDARY_END) - 1;
        if (mirror)
            reverse(boundary, corners);
        Symbol twice[2 * LAND_CORNERS_MAX];
        memcpy(twice, boundary, corners * sizeof *twice);
        memcpy(twice + corners, boundary, corners * sizeof *twice);
        size_t least = 0;
        for (size_t first = 1; first < corners; first++)
            least = is_less(twice + first, twice + least, corners) ? first : least;
        memcpy(boundary, twice + least, corners * sizeof *twice);
        at += corners + 1;
    }
    sort_parts(region, size, BOUNDARY_END);
}

static void sort_regions(Symbol *text, size_t size) {
    for (size_t at = 0; at < size;) {
        Symbol *region = text + at;
        size_t length = part_size(region, REGION_END) - 1;
        Symbol mirrored[SYMBOLS_MAX];
        sort_boundaries(region, length, false);
        memcpy(mirrored, region, length * sizeof *region);
        sort_boundaries(mirrored, length, true);
        if (is_less(mirrored, region, length))
            memcpy(region, mirrored, length * sizeof *region);
        at += length + 1;
    }
    sort_parts(text, size, REGION_END);
}

/* Names the letters in the order in which they are met. */
static size_t spell(const Land *land, Symbol text[SYMBOLS_MAX]) {
    Links links;
    links_find(land, &links);
    Symbol of_corner[LINKS_MAX];
    Symbol upper = UPPER;
    size_t size = 0;
    for (unsigned r = 0; r < land->regions; r++) {
        if (land->untouched[r]) {
            text[size++] = (Symbol)(UNTOUCHED - land->untouched[r]);
            text[size++] = BOUNDARY_END;
        }
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            Symbol lower = LOWER;
            for (unsigned c = land->first_corner[b]; c < land->first_corner[b + 1]; c++) {
                if (links.mate[c] == c)
                    of_corner[c] = land->corner[c] == CORNER_ONE ? ONE : TWO;
                else if (links.mate[c] < c)
                    of_corner[c] = of_corner[links.mate[c]];
                else
                    of_corner[c] = links_pivot(&links, c) ? upper++ : lower++;
                text[size++] = of_corner[c];
            }
            text[size++] = BOUNDARY_END;
        }
        text[size++] = REGION_END;
    }
    return size;
}

/* Lower-case letters take the numbers after those of all pivots, boundary by boundary. */
static void unspell(const Symbol *text, size_t size, Land *land) {
    unsigned pivot_corners = 0;
    for (size_t i = 0; i < size; i++)
        pivot_corners += kind_of(text[i]) == UPPER;
    unsigned letters = CORNER_LETTER + pivot_corners / 2;
    unsigned first_lower = letters;
    uint16_t corners = 0;
    uint16_t boundaries = 0;
    land->regions = land->untouched[0] = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned name = text[i] & NAMES;
        if (text[i] < UNTOUCHED) {
            land->untouched[land->regions] = (uint8_t)(UNTOUCHED - text[i++]);
        } else if (text[i] == BOUNDARY_END) {
            land->first_corner[++boundaries] = corners;
            first_lower = letters;
        } else if (text[i] == REGION_END) {
            land->first_boundary[++land->regions] = boundaries;
            land->untouched[land->regions] = 0;
        } else if (text[i] >= UPPER) {
            land->corner[corners++] = (uint16_t)(CORNER_LETTER + name);
        } else if (text[i] >= LOWER) {
            land->corner[corners++] = (uint16_t)(first_lower + name);
            letters = first_lower + name < letters ? letters : first_lower + name + 1;
        } else {
            land->corner[corners++] = text[i] == ONE ? CORNER_ONE : CORNER_TWO;
        }
    }
}

/* If the letters of a kind run out, the peers number all of that kind. */
static void renumber(const char *from, Peer peer, char *out) {
    bool lower = strchr(from, 'm');
    bool upper = strchr(from, 'n');
    char pivot = peer == PEER_GLOP ? 'Z' : 'n';
    for (; *from; from++) {
        if (lower && *from >= 'a' && *from < 'm')
            out += sprintf(out, "m(%d)", *from - 'a' + 1);
        else if (upper && *from >= 'A' && *from < 'Z')
            out += sprintf(out, "%c(%d)", pivot, *from - 'A' + 1);
        else
            *out++ = *from == 'n' ? pivot : *from;
    }
    *out = '\0';
}

void glop_format_write(Land *land, Peer peer, char text[NOTATION_LAND_SIZE]) {
    for (int round = 0; round < ROUNDS; round++) {
        Symbol symbols[SYMBOLS_MAX];
        size_t size = spell(land, symbols);
        sort_regions(symbols, size);
        unspell(symbols, size, land);
    }
    char mixed[NOTATION_LAND_SIZE];
    notation_write_land(land, mixed);
    renumber(mixed, peer, text);
}
