#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/misere/summands.h"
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

size_t notation_write_key(Key key, char text[NOTATION_LAND_SIZE]) {
    Land land;
    if (key_to_land(key, &land))
        return notation_write_land(&land, text);
    size_t length = summands_write(key, text, NOTATION_LAND_SIZE);
    if (length)
        return length;
    text[0] = '\0';
    for (size_t i = 0; i < key.size && length + 2 < NOTATION_LAND_SIZE; i++)
        length += (size_t)sprintf(text + length, "%02x", key.bytes[i]);
    return length;
}

char *notation_write(const Position *position) {
    char land[NOTATION_LAND_SIZE];
    char *text = alloc_zeroed(2, 1);
    size_t length = 0;
    text[0] = '!';
    for (size_t i = 0; i < position->count; i++) {
        size_t more = notation_write_key(position->lands[i], land);
        text = alloc_resize(text, length + more + 3, 1);
        if (i)
            text[length++] = '+';
        memcpy(text + length, land, more + 1);
        length += more;
    }
    if (length && strspn(text, "0123456789") == length)
        memcpy(text + length, ".", 2);
    return text;
}
