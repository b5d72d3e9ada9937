#include "game/movegen/boundary_symmetry.h"

enum { KIND_PAIR = 1 << 14, KIND_PIVOT = 1 << 15 };

/* What a corner must be mapped to, walking either way: the same digit, a letter whose other corner
 * is as far ahead, itself if it is a pivot, or the other pivot if the two make up a boundary
 * beyond. */
static void list_kinds(const Land *land, const Links *links, unsigned boundary,
                       uint16_t (*kinds)[2]) {
    unsigned first = land->first_corner[boundary];
    unsigned length = land->first_corner[boundary + 1] - first;
    for (unsigned i = 0; i < length; i++) {
        unsigned c = first + i;
        unsigned mate = links->mate[c];
        const uint16_t *beyond = land->first_corner + links->boundary[mate];
        unsigned steps = mate - c + (mate < c ? length : 0);
        if (links_pivot(links, c))
            kinds[i][0] = kinds[i][1] =
                (uint16_t)(beyond[1] - beyond[0] == 2 ? KIND_PAIR + beyond[0]
                                                      : KIND_PIVOT + (int)i);
        else if (mate == c)
            kinds[i][0] = kinds[i][1] = land->corner[c];
        else {
            kinds[i][0] = (uint16_t)(CORNER_LETTER + steps);
            kinds[i][1] = (uint16_t)(CORNER_LETTER + length - steps);
        }
    }
}

/* Whether a walk from `start` meets what a walk forwards from the first corner does. */
static bool reads_alike(uint16_t (*kinds)[2], unsigned length, unsigned start, bool backwards) {
    for (unsigned i = 0, j = start; i < length; i++) {
        if (kinds[i][0] != kinds[j][backwards])
            return false;
        j = backwards ? (j ? j : length) - 1 : j + 1 == length ? 0 : j + 1;
    }
    return true;
}

static BoundarySymmetry boundary_symmetry_of(const Land *land, const Links *links,
                                             unsigned boundary) {
    unsigned length = (unsigned)(land->first_corner[boundary + 1] - land->first_corner[boundary]);
    if (length == 1)
        return (BoundarySymmetry){1, 0};
    uint16_t kinds[LINKS_MAX][2];
    list_kinds(land, links, boundary, kinds);
    unsigned period = 1;
    while (period < length && !reads_alike(kinds, length, period, false))
        period++;
    unsigned axis = 0;
    while (axis < period && !reads_alike(kinds, length, axis, true))
        axis++;
    return (BoundarySymmetry){(uint16_t)period,
                              (uint16_t)(axis < period ? axis : SYMMETRY_NO_AXIS)};
}

void boundary_symmetry_find(const Land *land, const Links *links, unsigned region,
                            BoundarySymmetry *symmetry) {
    const uint16_t *first = land->first_boundary + region;
    bool mirrors = true; /* a region is mirrored whole, or not at all */
    for (unsigned b = first[0]; b < first[1]; b++) {
        symmetry[b] = boundary_symmetry_of(land, links, b);
        mirrors &= symmetry[b].axis != SYMMETRY_NO_AXIS;
    }
    for (unsigned b = first[0]; b < first[1] && !mirrors; b++)
        symmetry[b].axis = SYMMETRY_NO_AXIS;
}

bool boundary_symmetry_first_corner(BoundarySymmetry symmetry, unsigned i) {
    return i < symmetry.period &&
           (symmetry.axis == SYMMETRY_NO_AXIS ||
            symmetry.axis + (i > symmetry.axis ? symmetry.period : 0U) >= 2 * i);
}

/* The remainder of a number below twice the length, without a division. */
static unsigned wrap(unsigned i, unsigned length) {
    return i < length ? i : i - length;
}

bool boundary_symmetry_first_pair(BoundarySymmetry symmetry, unsigned length, unsigned i,
                                  unsigned j) {
    if (symmetry.period == length && symmetry.axis == SYMMETRY_NO_AXIS)
        return true;
    for (unsigned way = 0; way < (symmetry.axis == SYMMETRY_NO_AXIS ? 1U : 2U); way++) {
        for (unsigned shift = 0; shift < length; shift += symmetry.period) {
            unsigned a = wrap(shift + (way ? wrap(symmetry.axis + length - i, length) : i), length);
            unsigned b = wrap(shift + (way ? wrap(symmetry.axis + length - j, length) : j), length);
            if ((a < b ? a * length + b : b * length + a) < i * length + j)
                return false;
        }
    }
    return true;
}
