#include <stdio.h>

#include "base/bytes.h"
#include "game/position/links.h"
#include "game/position/notation.h"

/* Names run from 1; those past the plain letters are numbered. */
static char *write_name(char *out, unsigned name, bool pivot) {
    if (name > (pivot ? 25U : 12U))
        return out + sprintf(out, "%c(%u)", pivot ? 'n' : 'm', name);
    *out = (char)((pivot ? 'A' : 'a') + (int)name - 1);
    return out + 1;
}

typedef struct {
    Links links;
    uint16_t name[LINKS_MAX]; /* of a letter's first corner */
    unsigned pivots;
} Names;

static char *write_boundary(char *out, const Land *land, unsigned boundary, Names *names) {
    unsigned lower = 0;
    for (unsigned c = land->first_corner[boundary]; c < land->first_corner[boundary + 1]; c++) {
        unsigned mate = names->links.mate[c];
        bool pivot = links_pivot(&names->links, c);
        if (mate == c) {
            *out++ = land->corner[c] == CORNER_ONE ? '1' : '2';
            continue;
        }
        if (c < mate)
            names->name[c] = (uint16_t)(pivot ? ++names->pivots : ++lower);
        out = write_name(out, names->name[c < mate ? c : mate], pivot);
    }
    return out;
}

size_t notation_write_land(const Land *land, char text[NOTATION_LAND_SIZE]) {
    Names names;
    names.pivots = 0;
    links_find(land, &names.links);
    char *out = text;
    for (unsigned r = 0; r < land->regions; r++) {
        if (r)
            *out++ = '|';
        if (land->untouched[r])
            *out++ = '0';
        if (land->untouched[r] > 1)
            out += sprintf(out, "*%u", land->untouched[r]);
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            if (land->untouched[r] || b > land->first_boundary[r])
                *out++ = '.';
            out = write_boundary(out, land, b, &names);
        }
    }
    *out = '\0';
    return (size_t)(out - text);
}

/* A tree of misere play, as misere/sum_notation.h reads it. */
static size_t write_code(Key code, char text[NOTATION_LAND_SIZE]) {
    char *out = text + sprintf(text, "[");
    for (size_t i = 0; i < code.size && 2 * i + 5 < NOTATION_LAND_SIZE; i++)
        out += sprintf(out, "%02x", code.bytes[i]);
    return (size_t)(out + sprintf(out, "]") - text);
}

char *notation_write(const Position *position) {
    Buffer text = {0};
    char part[NOTATION_LAND_SIZE];
    for (size_t i = 0; i < position->count; i++) {
        Land land;
        size_t length = key_to_land(position->lands[i], &land)
                            ? notation_write_land(&land, part)
                            : write_code(position->lands[i], part);
        buffer_add(&text, "+", i > 0);
        buffer_add(&text, part, length);
        /* Digits alone would be a number of spots. */
        if (position->count == 1 && strspn(part, "0123456789") == length)
            buffer_add(&text, ".", 1);
    }
    if (position->heap)
        buffer_add(&text, part,
                   (size_t)sprintf(part, "%s*%u", text.size ? "+" : "", position->heap));
    buffer_add(&text, "!", !text.size);
    buffer_add(&text, "", 1);
    return (char *)text.bytes;
}
