#include "isomorphism.h"

#include <string.h>

static uint32_t mix(uint32_t x) {
    x = (x ^ x >> 15) * 0x9E3779B1U;
    return x ^ x >> 13;
}

/* Starts each corner's colours from its lives, its boundary's length, and how far off its twin is.
 */
static void first_colours(const Land *land, uint32_t colour[][2]) {
    for (int at = 0, first = 0, length = 0; at < land->size; at++) {
        const Corner *corner = &land->corners[at];
        if (land_starts_boundary(land, at)) {
            first = at;
            length = corner->step[1] - first + 1;
        }
        bool near = corner->twin >= first && corner->twin < first + length;
        int ahead = corner->twin - at;
        for (int way = 0; way < 2; way++, ahead = -ahead) {
            int distance = near ? ahead + (ahead < 0 ? length : 0) : length;
            colour[at][way] = mix(corner->lives + 1021U * (uint32_t)(length + 509 * distance));
        }
    }
}

/* Each round mixes into a corner the colours of its neighbour, its region, its twin and its twin's
 * region. Look-alike branches need regions of their own, so half as many rounds tell them apart. */
void colour_land(Land *land) {
    uint32_t colours[2][MARKS_ROOM][2];
    uint32_t region[MARKS_ROOM / 2][2];
    Corner *corners = land->corners;
    int size = land->size;
    int regions = corners[size - 1].region + 1;
    int rounds = 1 + regions / 2;
    first_colours(land, colours[0]);
    for (int round = 0; round < rounds; round++) {
        uint32_t(*old)[2] = colours[round % 2];
        memset(region, 0, (size_t)regions * sizeof *region);
        for (int at = 0; at < size; at++) {
            region[corners[at].region][0] += old[at][0];
            region[corners[at].region][1] += old[at][1];
        }
        for (int at = 0; at < size; at++) {
            const Corner *corner = &corners[at];
            const uint32_t *beyond = region[corners[corner->twin].region];
            uint32_t across =
                old[corner->twin][0] + old[corner->twin][1] + 9 * (beyond[0] + beyond[1]);
            for (int way = 0; way < 2; way++) {
                colours[(round + 1) % 2][at][way] =
                    mix(across + 3 * old[at][way] + 65 * old[corner->step[way]][way] +
                        257 * region[corner->region][way]);
            }
        }
    }
    land->hash = 0;
    for (int at = 0; at < size; at++) {
        for (int way = 0; way < 2; way++) {
            land->hash += colours[rounds % 2][at][way];
            corners[at].colour[way] = (uint8_t)colours[rounds % 2][at][way];
        }
    }
}

enum { UNPAIRED = -1 };

/* A pairing in the making, from the corners of `a` to those of `b`. */
typedef struct {
    const Land *a, *b;
    int count;
    int16_t order[MARKS_ROOM]; /* the corners of `a` in the order in which they were paired */
    int16_t partner[MARKS_ROOM];
    bool taken[MARKS_ROOM]; /* for each corner of `b` */
} Pairing;

static void pairing_start(Pairing *pairing, const Land *a, const Land *b) {
    pairing->a = a;
    pairing->b = b;
    pairing->count = 0;
    memset(pairing->partner, UNPAIRED, (size_t)a->size * sizeof *pairing->partner);
    memset(pairing->taken, false, (size_t)b->size * sizeof *pairing->taken);
}

static void undo(Pairing *pairing, int count) {
    while (pairing->count > count) {
        int x = pairing->order[--pairing->count];
        pairing->taken[pairing->partner[x]] = false;
        pairing->partner[x] = UNPAIRED;
    }
}

/* Pairs the boundary walked forwards from x with the one walked from y, backwards if `way` is 1. */
static bool pair_boundary(Pairing *pairing, int x, int y, int way) {
    int first_x = x;
    int first_y = y;
    do {
        const Corner *a = &pairing->a->corners[x];
        const Corner *b = &pairing->b->corners[y];
        if (a->colour[0] != b->colour[way] || a->lives != b->lives || pairing->taken[y])
            return false;
        pairing->order[pairing->count++] = (int16_t)x;
        pairing->partner[x] = (int16_t)y;
        pairing->taken[y] = true;
        x = a->step[0];
        y = b->step[way];
    } while (x != first_x);
    return y == first_y;
}

static bool pair_region(Pairing *pairing, int x, int y, int next);

/* Makes twins agree for the paired corners from order[next] on, entering new regions as it goes. */
static bool pair_twins(Pairing *pairing, int next) {
    for (; next < pairing->count; next++) {
        int corner = pairing->order[next];
        int x = pairing->a->corners[corner].twin;
        int y = pairing->b->corners[pairing->partner[corner]].twin;
        if (pairing->partner[x] == UNPAIRED)
            return pair_region(pairing, x, y, next + 1);
        if (pairing->partner[x] != y)
            return false;
    }
    return true;
}

/* Pairs the boundary at x, and all that hangs from it, with one that has a corner from y up to
 * `end`. As a land is a tree, nothing else depends on which: the first that fits will do, and that
 * is why symmetric lands cost no more than others. */
static bool pair_branch(Pairing *pairing, int x, int y, int end, int way) {
    for (int count = pairing->count; y < end; y++) {
        if (pair_boundary(pairing, x, y, way) && pair_twins(pairing, count))
            return true;
        undo(pairing, count);
    }
    return false;
}

/* Pairs the whole regions of x and y, x with y, then goes on with the twins from order[next]. */
static bool pair_region(Pairing *pairing, int x, int y, int next) {
    int start_a = land_region_start(pairing->a, x);
    int start_b = land_region_start(pairing->b, y);
    int end_a = land_region_end(pairing->a, x);
    int end_b = land_region_end(pairing->b, y);
    int count = pairing->count;
    for (int way = 0; way < 2 && end_a - start_a == end_b - start_b; way++) {
        bool fits = pair_boundary(pairing, x, y, way);
        for (int other = start_a; fits && other < end_a; other++) {
            if (pairing->partner[other] == UNPAIRED)
                fits = pair_branch(pairing, other, start_b, end_b, way);
        }
        if (fits && pair_twins(pairing, next))
            return true;
        undo(pairing, count);
    }
    return false;
}

bool same_land(const Land *a, const Land *b) {
    if (a->hash != b->hash || a->size != b->size)
        return false;
    Pairing pairing;
    pairing_start(&pairing, a, b);
    const uint8_t colour = a->corners[0].colour[0];
    for (int y = 0; y < b->size; y++) {
        bool alike = b->corners[y].colour[0] == colour || b->corners[y].colour[1] == colour;
        if (alike && pair_region(&pairing, 0, y, 0))
            return true;
    }
    return false;
}

bool same_boundary(const Land *land, int a, int b) {
    Pairing pairing;
    pairing_start(&pairing, land, land);
    return pair_branch(&pairing, a, b, land->corners[b].step[1] + 1, 0);
}
