#include "game/position/colour.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* Gives a boundary's corners their exact bits, and returns a hash of them in no order. */
static uint64_t sketch_boundary(const Land *land, const Links *links, unsigned boundary,
                                Colours *colours) {
    unsigned first = land->first_corner[boundary];
    unsigned length = land->first_corner[boundary + 1] - first;
    uint64_t sum = 0;
    for (unsigned c = first; c < first + length; c++) {
        unsigned mate = links->mate[c];
        unsigned steps = mate - c + (mate < c ? length : 0);
        unsigned plain = mate == c ? land->corner[c] : COLOUR_PIVOT;
        bool lower = (mate != c) & (mate - first < length);
        uint64_t forwards = lower ? CORNER_LETTER + steps : plain;
        uint64_t backwards = lower ? CORNER_LETTER + length - steps : plain;
        colours->corner[c][0] = forwards;
        colours->corner[c][1] = backwards;
        sum += hash_mix(forwards * backwards);
    }
    return hash_mix(sum);
}

void colours_sketch(const Land *land, const Links *links, bool counted, Colours *colours) {
    uint64_t own[LINKS_MAX];
    for (unsigned r = 0; r < land->regions; r++) {
        uint64_t sum = counted ? land->untouched[r] : 0;
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++)
            sum += own[b] = sketch_boundary(land, links, b, colours);
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++)
            colours->boundary[b] = own[b] = colour_boundary(sum, land->untouched[r], own[b]);
    }
    for (unsigned c = 0, corners = land_corners(land); c < corners; c++) {
        uint64_t beyond = colour_beyond(own[links->boundary[links->mate[c]]]);
        beyond = colours->corner[c][0] == COLOUR_PIVOT ? beyond : 0;
        colours->corner[c][0] |= beyond;
        colours->corner[c][1] |= beyond;
        colours->boundary[links->boundary[c]] += beyond >> COLOUR_FEEDBACK;
    }
}

static unsigned count_colours(const uint16_t *corners, unsigned count, const Colours *colours) {
    uint64_t seen[8192];
    size_t size = 16;
    while (size < 4 * (size_t)count)
        size *= 2;
    memset(seen, 0, size * sizeof *seen);
    unsigned distinct = 0;
    for (unsigned i = 0; i < 2 * count; i++) {
        uint64_t colour = colours->corner[corners[i / 2]][i % 2];
        size_t at = hash_mix(colour) & (size - 1);
        while (seen[at] && seen[at] != colour)
            at = (at + 1) & (size - 1);
        distinct += !seen[at];
        seen[at] = colour;
    }
    return distinct;
}

/* One round: each corner takes in its neighbours on the boundary, its mate, and all of its region
 * that is among `corners`, walked the same way. */
static void spread(const Land *land, const Links *links, const uint16_t *corners, unsigned count,
                   Colours *colours) {
    uint64_t(*colour)[2] = colours->corner;
    uint64_t region[LAND_REGIONS_MAX + LAND_SLACK][2];
    uint64_t fresh[LINKS_MAX][2];
    for (unsigned i = 0; i < count; i++)
        memset(region[links->region[links->boundary[corners[i]]]], 0, sizeof *region);
    for (unsigned i = 0; i < 2 * count; i++) {
        unsigned c = corners[i / 2];
        region[links->region[links->boundary[c]]][i % 2] += hash_mix(colour[c][i % 2]);
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned c = corners[i];
        unsigned b = links->boundary[c];
        unsigned beside[2] = {c + 1 == land->first_corner[b + 1] ? land->first_corner[b] : c + 1,
                              c == land->first_corner[b] ? land->first_corner[b + 1] - 1U : c - 1};
        const uint64_t *mate = colour[links->mate[c]];
        for (unsigned way = 0; way < 2; way++) {
            uint64_t hash = hash_pair(colour[c][way], hash_mix(mate[0]) + hash_mix(mate[1]));
            hash = hash_pair(hash, region[links->region[b]][way]);
            hash = hash_pair(hash_pair(hash, colour[beside[way]][way]), colour[beside[!way]][way]);
            fresh[i][way] = hash << COLOUR_BITS | (colour[c][way] & COLOUR_PIVOT);
        }
    }
    for (unsigned i = 0; i < count; i++)
        memcpy(colour[corners[i]], fresh[i], sizeof *fresh);
}

static void refine(const Land *land, const Links *links, const uint16_t *corners, unsigned count,
                   Colours *colours) {
    for (unsigned before = 0, now; (now = count_colours(corners, count, colours)) > before;) {
        spread(land, links, corners, count, colours);
        before = now;
    }
}

void colours_refine(const Land *land, const Links *links, Colours *colours) {
    uint16_t corners[LINKS_MAX];
    unsigned count = land_corners(land);
    for (unsigned c = 0; c < count; c++) {
        corners[c] = (uint16_t)c;
        for (unsigned way = 0; way < 2; way++)
            colours->corner[c][way] += hash_mix(colours->boundary[links->boundary[c]])
                                       << COLOUR_BITS;
    }
    refine(land, links, corners, count, colours);
}

struct ColourUndo {
    unsigned count;
    struct {
        uint64_t colour[2];
        unsigned corner;
    } saved[];
};

static unsigned list_group(const Land *land, const Links *links, unsigned boundary,
                           uint16_t *corners) {
    bool listed[LINKS_MAX];
    memset(listed, 0, land_boundaries(land));
    unsigned count = 0;
    for (unsigned next = 0;; boundary = links->boundary[links->mate[corners[next++]]]) {
        if (!listed[boundary]) {
            listed[boundary] = true;
            for (unsigned c = land->first_corner[boundary]; c < land->first_corner[boundary + 1];)
                corners[count++] = (uint16_t)c++;
        }
        if (next == count)
            return count;
    }
}

ColourUndo *colours_pin(const Land *land, const Links *links, unsigned boundary,
                        const uint16_t *places, Colours *colours) {
    uint16_t corners[LINKS_MAX];
    unsigned count = list_group(land, links, boundary, corners);
    ColourUndo *undo = alloc_resize(NULL, 1, sizeof *undo + count * sizeof *undo->saved);
    undo->count = count;
    for (unsigned i = 0; i < count; i++) {
        undo->saved[i].corner = corners[i];
        memcpy(undo->saved[i].colour, colours->corner[corners[i]], sizeof undo->saved[i].colour);
    }
    for (unsigned c = land->first_corner[boundary]; c < land->first_corner[boundary + 1]; c++) {
        for (unsigned way = 0; way < 2 && links_pivot(links, c); way++)
            colours->corner[links->mate[c]][way] += hash_pair(places[c], 0) << COLOUR_BITS;
    }
    refine(land, links, corners, count, colours);
    return undo;
}

void colours_restore(ColourUndo *undo, Colours *colours) {
    for (unsigned i = 0; i < undo->count; i++)
        memcpy(colours->corner[undo->saved[i].corner], undo->saved[i].colour,
               sizeof undo->saved[i].colour);
    free(undo);
}
