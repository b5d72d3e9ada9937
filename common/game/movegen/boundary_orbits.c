#include "game/movegen/boundary_orbits.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/canon.h"
#include "game/position/reduce.h"

enum {
    LINKED_FEW = 4, /* boundaries with pivots, up to which trying all divisions is cheaper */
    MARK = 255,     /* a count that no region has */
};

static bool has_pivot(const MoveList *move_list, unsigned boundary) {
    const uint16_t *first = move_list->land.first_corner + boundary;
    for (unsigned c = first[0]; c < first[1]; c++) {
        if (links_pivot(&move_list->links, c))
            return true;
    }
    return false;
}

/* For boundaries with no pivot, which the canonical form starts alike if they are equal. */
static bool spelled_alike(const MoveList *move_list, unsigned a, unsigned b) {
    const Land *land = &move_list->land;
    unsigned i = land->first_corner[a];
    unsigned j = land->first_corner[b];
    unsigned length = land->first_corner[a + 1] - i;
    if (length != land->first_corner[b + 1] - j)
        return false;
    for (; length; length--, i++, j++) {
        if (move_list->links.mate[i] - i != move_list->links.mate[j] - j ||
            (move_list->links.mate[i] == i && land->corner[i] != land->corner[j]))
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

static void keep_marked(void *branch, const Land *land) {
    if (land->untouched[0] == MARK) {
        Form form;
        position_add(branch, canon_key(land, &form));
    }
}

/* The key of all that hangs from a boundary. It is put in a marked region of its own, beside a
 * boundary that reads differently backwards, so that a branch differs from its mirror image. */
static Position branch_of(const MoveList *move_list, unsigned boundary) {
    static const uint16_t HANDED[] = {CORNER_ONE, CORNER_ONE, CORNER_TWO,
                                      CORNER_ONE, CORNER_TWO, CORNER_TWO};
    const Land *land = &move_list->land;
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
    Position branch = {0};
    land_reduce(&cut, keep_marked, &branch);
    return branch;
}

static void join_twins(MoveList *move_list, unsigned first, unsigned boundary) {
    move_list->twin[boundary] = (uint16_t)first;
    move_list->rank[boundary] = move_list->twins[first]++;
}

static void find_linked(MoveList *move_list, unsigned first, unsigned end) {
    Position *branches = alloc_zeroed(end - first, sizeof *branches);
    for (unsigned b = first; b < end; b++) {
        if (!has_pivot(move_list, b))
            continue;
        branches[b - first] = branch_of(move_list, b);
        unsigned a = first;
        while (position_compare(&branches[a - first], &branches[b - first]) != 0)
            a++;
        if (a < b)
            join_twins(move_list, a, b);
    }
    for (unsigned b = first; b < end; b++)
        position_free(&branches[b - first]);
    free(branches);
    move_list->by_counts = true;
}

void boundary_orbits_find(MoveList *move_list, unsigned region) {
    unsigned first = move_list->land.first_boundary[region];
    unsigned end = move_list->land.first_boundary[region + 1];
    unsigned linked = 0;
    for (unsigned b = first; b < end; b++) {
        move_list->twin[b] = (uint16_t)b;
        move_list->rank[b] = 0;
        move_list->twins[b] = 1;
        if (has_pivot(move_list, b)) {
            linked++;
            continue;
        }
        unsigned a = first;
        while (a < b && !spelled_alike(move_list, a, b))
            a++;
        if (a < b)
            join_twins(move_list, a, b);
    }
    if (linked > LINKED_FEW)
        find_linked(move_list, first, end);
}
