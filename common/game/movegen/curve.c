#include "game/movegen/curve.h"

#include "base/alloc.h"

enum { NO_BOUNDARY = 0xFFFF };

static unsigned boundary_of(const MoveList *move_list, unsigned end) {
    return end == MOVE_UNTOUCHED ? NO_BOUNDARY : move_list->links.boundary[end];
}

/* How many of an orbit's boundaries a split divides: all but the one that it is drawn on. */
static unsigned count_divided(const MoveList *move_list, unsigned first, unsigned split) {
    return move_list->orbits.size[first] - (unsigned)(first == split);
}

static uint64_t count_divisions(const MoveList *move_list, unsigned region, unsigned split) {
    const uint16_t *first = move_list->land.first_boundary + region;
    uint64_t divisions = 1;
    for (unsigned b = first[0]; b < first[1]; b++) {
        if (move_list->orbits.first[b] == b &&
            __builtin_mul_overflow(divisions, count_divided(move_list, b, split) + 1, &divisions))
            return UINT64_MAX;
    }
    return divisions;
}

unsigned curve_divide(const MoveList *move_list, const Curve *curve, uint64_t division,
                      uint16_t *enclosed) {
    if (!division)
        return 0;
    const uint16_t *first = move_list->land.first_boundary + curve->region;
    unsigned split = boundary_of(move_list, curve->from);
    uint16_t taken[LINKS_MAX];
    unsigned count = 0;
    for (unsigned b = first[0]; b < first[1]; b++) {
        unsigned orbit = move_list->orbits.first[b];
        if (orbit == b) {
            unsigned ways = count_divided(move_list, b, split) + 1;
            taken[b] = (uint16_t)(division % ways);
            division /= ways;
        }
        /* The last of an orbit are taken, so never the first, which may be the one split. */
        if (move_list->orbits.size[orbit] - move_list->orbits.rank[b] <= taken[orbit])
            enclosed[count++] = (uint16_t)b;
    }
    return count;
}

static void add_curve(MoveList *move_list, Curve curve, bool black_white) {
    size_t index = move_list->total;
    move_list->total += 1U + black_white;
    if (index - move_list->skipped >= CURVES_MAX) /* as it also is before the batch */
        return;
    if (move_list->count + 2 > move_list->capacity)
        move_list->curves = alloc_reserve(move_list->curves, &move_list->capacity,
                                          move_list->count + 2, sizeof curve);
    curve.new_spot = true;
    move_list->curves[move_list->count++] = curve;
    curve.new_spot = false;
    if (black_white)
        move_list->curves[move_list->count++] = curve;
}

static bool is_first(const MoveList *move_list, unsigned corner) {
    unsigned boundary = move_list->links.boundary[corner];
    return boundary_symmetry_first_corner(move_list->symmetry[boundary],
                                          corner - move_list->land.first_corner[boundary]);
}

static void list_splits(MoveList *move_list, unsigned boundary, bool black_white) {
    const Land *land = &move_list->land;
    uint16_t first = land->first_corner[boundary];
    uint16_t end = land->first_corner[boundary + 1];
    Curve curve = {.region = move_list->links.region[boundary], .split = true};
    BoundarySymmetry symmetry = move_list->symmetry[boundary];
    curve.even = end - first <= 2;
    curve.divisions = count_divisions(move_list, curve.region, boundary);
    for (curve.from = first; curve.from < end; curve.from++) {
        for (curve.to = (uint16_t)(curve.from + 1); curve.to < end; curve.to++) {
            if (move_list->links.mate[curve.from] != curve.to &&
                boundary_symmetry_first_pair(symmetry, (unsigned)(end - first),
                                             (unsigned)(curve.from - first),
                                             (unsigned)(curve.to - first)))
                add_curve(move_list, curve, black_white);
        }
    }
    curve.even = end - first == 1;
    for (curve.from = curve.to = first; curve.from < end; curve.to = ++curve.from) {
        if (land->corner[curve.from] == CORNER_ONE && is_first(move_list, curve.from))
            add_curve(move_list, curve, black_white);
    }
}

static void list_joins(MoveList *move_list, unsigned a, unsigned b, bool black_white) {
    const uint16_t *first = move_list->land.first_corner;
    Curve curve = {.region = move_list->links.region[a], .divisions = 1};
    for (curve.from = first[a]; curve.from < first[a + 1]; curve.from++) {
        if (!is_first(move_list, curve.from))
            continue;
        /* The mirror is spent on the first end, so only rotations are left for the second. */
        for (curve.to = first[b]; curve.to < first[b] + move_list->symmetry[b].period; curve.to++)
            add_curve(move_list, curve, black_white);
    }
}

static void list_untouched(MoveList *move_list, unsigned region, bool black_white) {
    const Land *land = &move_list->land;
    Curve curve = {.region = (uint16_t)region, .to = MOVE_UNTOUCHED, .used = 1, .divisions = 1};
    for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++) {
        for (curve.from = land->first_corner[b]; curve.from < land->first_corner[b + 1];
             curve.from++) {
            if (!move_list->orbits.rank[b] && is_first(move_list, curve.from))
                add_curve(move_list, curve, black_white);
        }
    }
    curve.from = MOVE_UNTOUCHED;
    curve.used = 2;
    add_curve(move_list, curve, black_white);
    curve.used = 1;
    curve.split = curve.even = true;
    curve.divisions = count_divisions(move_list, region, NO_BOUNDARY);
    add_curve(move_list, curve, black_white);
}

static void list_region(MoveList *move_list, unsigned region, bool black_white) {
    const uint16_t *first = move_list->land.first_boundary + region;
    for (unsigned a = first[0]; a < first[1]; a++) {
        if (move_list->orbits.rank[a])
            continue;
        list_splits(move_list, a, black_white);
        for (unsigned b = a + 1; b < first[1]; b++) {
            if (move_list->orbits.rank[b] == (move_list->orbits.first[b] == a))
                list_joins(move_list, a, b, black_white);
        }
    }
    if (move_list->land.untouched[region])
        list_untouched(move_list, region, black_white);
}

void curves_list(MoveList *move_list, bool black_white) {
    const Land *land = &move_list->land;
    links_find(land, &move_list->links);
    move_list->free_letter = CORNER_LETTER + land_corners(land) / 2;
    move_list->count = move_list->skipped = move_list->total = 0;
    move_list->orbits.by_counts = false;
    for (unsigned r = 0; r < land->regions; r++) {
        boundary_orbits_find(land, &move_list->links, r, &move_list->orbits);
        boundary_symmetry_find(land, &move_list->links, r, move_list->symmetry);
        list_region(move_list, r, black_white);
    }
}

bool curves_list_more(MoveList *move_list, bool black_white) {
    move_list->skipped += move_list->count;
    if (move_list->skipped == move_list->total)
        return false;
    move_list->count = move_list->total = 0;
    for (unsigned r = 0; r < move_list->land.regions; r++)
        list_region(move_list, r, black_white);
    return true;
}

/* Writes a land, leaving out what has died. A spot of 0 is dead. */
typedef struct {
    const Land *from;
    Land *to;
    unsigned boundaries, corners;
    unsigned dead[2];
} Pen;

static void put(Pen *pen, unsigned spot) {
    pen->to->corner[pen->corners] = (uint16_t)spot;
    pen->corners += spot != 0;
}

static void put_range(Pen *pen, unsigned first, unsigned end) {
    for (unsigned c = first; c < end; c++) {
        unsigned spot = pen->from->corner[c];
        pen->to->corner[pen->corners] = (uint16_t)spot;
        pen->corners += (spot != pen->dead[0]) & (spot != pen->dead[1]);
    }
}

static void end_boundary(Pen *pen) {
    pen->to->first_corner[++pen->boundaries] = (uint16_t)pen->corners;
}

static void put_boundary(Pen *pen, unsigned boundary) {
    put_range(pen, pen->from->first_corner[boundary], pen->from->first_corner[boundary + 1]);
    end_boundary(pen);
}

/* What an end of the curve becomes, and what the new spot is. */
typedef struct {
    unsigned from, to, middle;
} Ends;

static Ends name_ends(const MoveList *move_list, const Move *move) {
    unsigned letter = move_list->free_letter;
    Ends ends = {.middle = move->new_spot ? letter : 0};
    if (move->split && move->from == move->to) {
        ends.from = move->from == MOVE_UNTOUCHED ? letter + 1 : 0;
        return ends;
    }
    if (move->from != MOVE_UNTOUCHED && move_list->land.corner[move->from] == CORNER_ONE)
        ends.from = letter + 1;
    if (move->to != MOVE_UNTOUCHED && move_list->land.corner[move->to] == CORNER_ONE)
        ends.to = letter + 2;
    return ends;
}

/* Walks once around the boundary of one end of a join, from that end back to it. */
static void put_round(Pen *pen, const MoveList *move_list, unsigned end, unsigned spot) {
    if (end == MOVE_UNTOUCHED) {
        put(pen, CORNER_ONE);
        return;
    }
    const uint16_t *first = move_list->land.first_corner + move_list->links.boundary[end];
    put(pen, spot);
    put_range(pen, end + 1, first[1]);
    put_range(pen, first[0], end);
    put(pen, spot);
}

static void put_outside(Pen *pen, const MoveList *move_list, const Move *move, Ends ends) {
    unsigned a = boundary_of(move_list, move->from);
    unsigned b = boundary_of(move_list, move->to);
    if (!move->split) {
        put_round(pen, move_list, move->from, ends.from);
        put(pen, ends.middle);
        put_round(pen, move_list, move->to, ends.to);
    } else {
        put(pen, ends.to);
        if (a != NO_BOUNDARY) {
            put_range(pen, move->to + 1U, move_list->land.first_corner[a + 1]);
            put_range(pen, move_list->land.first_corner[a], move->from);
        }
        put(pen, ends.from);
    }
    put(pen, ends.middle);
    end_boundary(pen);
    const uint16_t *first = move_list->land.first_boundary + move->region;
    for (unsigned other = first[0], inside = 0; other < first[1]; other++) {
        if (inside < move->enclosed_count && move->enclosed[inside] == other)
            inside++;
        else if (other != a && other != b)
            put_boundary(pen, other);
    }
}

static void put_inside(Pen *pen, const Move *move, Ends ends) {
    put(pen, ends.from);
    put_range(pen, move->from + 1U, move->to);
    put(pen, ends.to);
    put(pen, ends.middle);
    end_boundary(pen);
    for (unsigned i = 0; i < move->enclosed_count; i++)
        put_boundary(pen, move->enclosed[i]);
}

static unsigned dying_letter(const Land *land, unsigned end) {
    return end != MOVE_UNTOUCHED && land->corner[end] >= CORNER_LETTER ? land->corner[end] : 0;
}

void curve_draw(const MoveList *move_list, const Move *move, Land *raw) {
    const Land *land = &move_list->land;
    Pen pen = {land, raw, 0, 0, {dying_letter(land, move->from), dying_letter(land, move->to)}};
    Ends ends = name_ends(move_list, move);
    raw->first_boundary[0] = raw->first_corner[0] = 0;
    for (unsigned r = 0; r < land->regions; r++) {
        if (r == move->region) {
            put_outside(&pen, move_list, move, ends);
        } else {
            for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++)
                put_boundary(&pen, b);
        }
        raw->untouched[r] = land->untouched[r];
        raw->first_boundary[r + 1] = (uint16_t)pen.boundaries;
    }
    raw->regions = land->regions + move->split;
    if (move->split) {
        put_inside(&pen, move, ends);
        raw->untouched[land->regions] = 0;
        raw->first_boundary[raw->regions] = (uint16_t)pen.boundaries;
    }
}
