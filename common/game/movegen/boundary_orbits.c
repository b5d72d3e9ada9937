#include "game/movegen/boundary_orbits.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/canon.h"
#include "game/position/position.h"
#include "game/position/reduce.h"

enum {
    LINKED_FEW = 4, /* boundaries with pivots, up to which trying all divisions is cheaper */
    MARK = 255,     /* a count that no region has */
};

static bool has_pivot(const Land *land, const Links *links, unsigned boundary) {
    const uint16_t *first = land->first_corner + boundary;
    for (unsigned c = first[0]; c < first[1]; c++) {
        if (links_pivot(links, c))
            return true;
    }
    return false;
}

/* For boundaries with no pivot, which the canonical form starts alike if they are equal. */
static bool spelled_alike(const Land *land, const Links *links, unsigned a, unsigned b) {
    unsigned i = land->first_corner[a];
    unsigned j = land->first_corner[b];
    unsigned length = land->first_corner[a + 1] - i;
    if (length != land->first_corner[b + 1] - j)
        return false;
    for (; length; length--, i++, j++) {
        if (links->mate[i] - i != links->mate[j] - j ||
            (links->mate[i] == i && land->corner[i] != land->corner[j]))
            return false;
    }
    return true;
}

static void append_boundary(Land *land, const uint16_t *corners, unsigned length) {
    unsigned at = land_corners(land);
    memcpy(land->corner + at, corners, length * sizeof *corners);
    land->first_corner[++land->first_boundary[land->regions]] = (uint16_t)(at + length);
}

static void begin_region(Land *land, uint8_t untouched) {
    land->untouched[land->regions++] = untouched;
    land->first_boundary[land->regions] = land->first_boundary[land->regions - 1];
}

static void copy_boundary(Land *to, const Land *from, unsigned b) {
    append_boundary(to, from->corner + from->first_corner[b],
                    (unsigned)(from->first_corner[b + 1] - from->first_corner[b]));
}

typedef struct {
    Position key;
    unsigned regions_most; /* that one of two equal branches can have */
} Branch;

static void keep_marked(void *context, const Land *land) {
    Branch *branch = context;
    if (land->untouched[0] == MARK && land->regions - 1 <= branch->regions_most) {
        Form form;
        position_add(&branch->key, canon_key(land, &form));
    }
}

/* The key of all that hangs from a boundary. It is put in a marked region of its own, beside a
 * boundary that reads differently backwards, so that a branch differs from its mirror image.
 * Empty if it is over half of the land: that key may be costly, and no other equals it. */
static Position branch_of(const Land *land, unsigned boundary) {
    static const uint16_t HANDED[] = {CORNER_ONE, CORNER_ONE, CORNER_TWO,
                                      CORNER_ONE, CORNER_TWO, CORNER_TWO};
    Land cut;
    cut.regions = cut.first_boundary[0] = cut.first_corner[0] = 0;
    begin_region(&cut, MARK);
    append_boundary(&cut, HANDED, sizeof HANDED / sizeof *HANDED);
    copy_boundary(&cut, land, boundary);
    for (unsigned r = 0; r < land->regions; r++) {
        begin_region(&cut, land->untouched[r]);
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            if (b != boundary)
                copy_boundary(&cut, land, b);
        }
    }
    Branch branch = {.regions_most = land->regions / 2};
    land_reduce(&cut, keep_marked, &branch);
    return branch.key;
}

static void join_orbit(BoundaryOrbits *orbits, unsigned first, unsigned boundary) {
    orbits->first[boundary] = (uint16_t)first;
    orbits->rank[boundary] = orbits->size[first]++;
}

static void find_linked(const Land *land, const Links *links, unsigned first, unsigned end,
                        BoundaryOrbits *orbits) {
    Position *branches = alloc_zeroed(end - first, sizeof *branches);
    for (unsigned b = first; b < end; b++) {
        if (!has_pivot(land, links, b))
            continue;
        branches[b - first] = branch_of(land, b);
        unsigned a = branches[b - first].count ? first : b;
        while (position_compare(&branches[a - first], &branches[b - first]) != 0)
            a++;
        if (a < b)
            join_orbit(orbits, a, b);
    }
    for (unsigned b = first; b < end; b++)
        position_free(&branches[b - first]);
    free(branches);
    orbits->by_counts = true;
}

void boundary_orbits_find(const Land *land, const Links *links, unsigned region,
                          BoundaryOrbits *orbits) {
    unsigned first = land->first_boundary[region];
    unsigned end = land->first_boundary[region + 1];
    unsigned linked = 0;
    for (unsigned b = first; b < end; b++) {
        orbits->first[b] = (uint16_t)b;
        orbits->rank[b] = 0;
        orbits->size[b] = 1;
        if (has_pivot(land, links, b)) {
            linked++;
            continue;
        }
        unsigned a = first;
        while (a < b && !spelled_alike(land, links, a, b))
            a++;
        if (a < b)
            join_orbit(orbits, a, b);
    }
    if (linked > LINKED_FEW)
        find_linked(land, links, first, end, orbits);
}
