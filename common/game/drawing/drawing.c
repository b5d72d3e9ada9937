#include "game/drawing/drawing.h"

#include <assert.h>
#include <string.h>

static unsigned new_spot(Drawing *drawing, unsigned region) {
    unsigned corner = drawing_corner(++drawing->spots, 0);
    assert(drawing->spots < DRAWING_SPOT_LIMIT);
    drawing->next[corner] = (uint16_t)corner;
    drawing->region[corner] = (uint16_t)region;
    return corner;
}

void drawing_start(Drawing *drawing, unsigned spots) {
    assert(spots <= SPOTS_MAX);
    memset(drawing, 0, sizeof *drawing);
    drawing->regions = 1;
    while (drawing->spots < spots)
        new_spot(drawing, 0);
}

unsigned drawing_corner_in(const Drawing *drawing, unsigned spot, unsigned region) {
    for (unsigned k = 0; k < drawing_corners(drawing, spot); k++)
        if (drawing->region[drawing_corner(spot, k)] == region)
            return drawing_corner(spot, k);
    return 0;
}

unsigned drawing_next_live(const Drawing *drawing, unsigned corner) {
    unsigned spot = drawing_spot(corner);
    if (drawing->ends[spot] == 2 && corner % 3 == 0)
        return corner + 1;
    while (++spot <= drawing->spots)
        if (drawing_lives(drawing, spot))
            return drawing_corner(spot, 0);
    return 0;
}

void drawing_mark_boundary(const Drawing *drawing, unsigned corner, bool mark,
                           bool spots[DRAWING_SPOT_LIMIT]) {
    unsigned first = corner;
    do {
        spots[drawing_spot(corner)] = mark;
        corner = drawing->next[corner];
    } while (corner != first);
}

static unsigned list_boundaries(const Drawing *drawing, unsigned region, unsigned least_lives,
                                unsigned first[SPOTS_MAX]) {
    bool seen[DRAWING_CORNER_LIMIT] = {false};
    unsigned count = 0;
    for (unsigned spot = 1; spot <= drawing->spots; spot++)
        for (unsigned k = 0; k < drawing_corners(drawing, spot); k++) {
            unsigned corner = drawing_corner(spot, k);
            if (seen[corner] || drawing->region[corner] != region ||
                drawing_lives(drawing, spot) < least_lives)
                continue;
            first[count++] = corner;
            for (; !seen[corner]; corner = drawing->next[corner])
                seen[corner] = true;
        }
    return count;
}

unsigned drawing_boundaries(const Drawing *drawing, unsigned region, unsigned first[SPOTS_MAX]) {
    return list_boundaries(drawing, region, 0, first);
}

unsigned drawing_live_boundaries(const Drawing *drawing, unsigned region,
                                 unsigned first[SPOTS_MAX]) {
    return list_boundaries(drawing, region, 1, first);
}

unsigned drawing_boundary(const Drawing *drawing, unsigned corner) {
    unsigned least = corner;
    for (unsigned c = drawing->next[corner]; c != corner; c = drawing->next[c])
        if (c < least)
            least = c;
    return least;
}

void drawing_region_lives(const Drawing *drawing, unsigned lives[DRAWING_REGION_LIMIT]) {
    memset(lives, 0, drawing->regions * sizeof *lives);
    for (unsigned spot = 1; spot <= drawing->spots; spot++) {
        const uint16_t *region = &drawing->region[drawing_corner(spot, 0)];
        lives[region[0]] += drawing_lives(drawing, spot);
        if (drawing->ends[spot] == 2 && region[1] != region[0])
            lives[region[1]]++;
    }
}

bool drawing_has_move(const Drawing *drawing) {
    unsigned lives[DRAWING_REGION_LIMIT];
    drawing_region_lives(drawing, lives);
    for (unsigned region = 0; region < drawing->regions; region++)
        if (lives[region] >= 2)
            return true;
    return false;
}

static bool check_end(const Drawing *drawing, unsigned spot, Error *error) {
    if (spot < 1 || spot > drawing->spots)
        return error_set(error, STATUS_NEGATIVE, "there is no spot %u", spot);
    if (!drawing_lives(drawing, spot))
        return error_set(error, STATUS_NEGATIVE, "spot %u is dead: it has three lines already",
                         spot);
    return true;
}

bool drawing_check_spots(const Drawing *drawing, unsigned from, unsigned to, Error *error) {
    if (!check_end(drawing, from, error) || !check_end(drawing, to, error))
        return false;
    if (from == to && drawing_lives(drawing, from) < 2)
        return error_set(error, STATUS_NEGATIVE, "spot %u has one life, and a loop needs two",
                         from);
    return true;
}

bool drawing_check(const Drawing *drawing, const DrawingMove *move, Rules rules, Error *error) {
    unsigned from = drawing_spot(move->from);
    unsigned to = drawing_spot(move->to);
    if (!drawing_check_spots(drawing, from, to, error))
        return false;
    if (move->from % 3 >= drawing_corners(drawing, from) ||
        move->to % 3 >= drawing_corners(drawing, to))
        return error_set(error, STATUS_NEGATIVE, "the line leaves a spot by a side that it lacks");
    if (drawing->region[move->from] != drawing->region[move->to])
        return error_set(error, STATUS_NEGATIVE, "the line from %u to %u would cross another", from,
                         to);
    if (!move->new_spot && !rules_black_white(rules))
        return error_set(error, STATUS_NEGATIVE,
                         "only Black-and-White play may leave the new spot off");
    return true;
}

bool drawing_splits(const Drawing *drawing, const DrawingMove *move) {
    return drawing_boundary(drawing, move->from) == drawing_boundary(drawing, move->to);
}

/* Adds a curve end in a corner, and returns the corner that arrives along it. The old corner is
 * left for the caller to lead along the new curve. */
static unsigned add_end(Drawing *drawing, unsigned corner) {
    unsigned spot = drawing_spot(corner);
    unsigned added = drawing_corner(spot, drawing->ends[spot]++);
    drawing->next[added] = drawing->next[corner];
    drawing->region[added] = drawing->region[corner];
    return added;
}

/* Draws a curve, and returns the corner at `from` that is on its right. */
static unsigned add_curve(Drawing *drawing, unsigned from, unsigned to) {
    unsigned right = add_end(drawing, from);
    if (to == from)
        to = right;
    unsigned left = add_end(drawing, to);
    drawing->next[from] = (uint16_t)left;
    drawing->next[to] = (uint16_t)right;
    /* A bare loop on an untouched spot has one corner on each side. */
    if (from == right && to == right)
        drawing->next[left] = (uint16_t)left;
    return right;
}

static void move_boundary(Drawing *drawing, unsigned corner, unsigned region) {
    for (; drawing->region[corner] != region; corner = drawing->next[corner])
        drawing->region[corner] = (uint16_t)region;
}

/* Moves the marked boundaries, other than the one to be split, to a new region. */
static unsigned enclose(Drawing *drawing, const DrawingMove *move) {
    unsigned old = drawing->region[move->from];
    unsigned split = drawing_boundary(drawing, move->from);
    unsigned region = drawing->regions++;
    for (unsigned spot = 1; spot <= drawing->spots; spot++)
        for (unsigned k = 0; move->enclosed[spot] && k < drawing_corners(drawing, spot); k++) {
            unsigned corner = drawing_corner(spot, k);
            if (drawing->region[corner] == old && drawing_boundary(drawing, corner) != split)
                move_boundary(drawing, corner, region);
        }
    return region;
}

void drawing_play(Drawing *drawing, const DrawingMove *move) {
    bool splits = drawing_splits(drawing, move);
    unsigned region = splits ? enclose(drawing, move) : drawing->region[move->from];
    unsigned right = 0;
    if (move->new_spot) {
        unsigned middle = new_spot(drawing, drawing->region[move->from]);
        right = add_curve(drawing, move->from, middle);
        add_curve(drawing, middle, move->to == move->from ? right : move->to);
    } else {
        right = add_curve(drawing, move->from, move->to);
    }
    if (splits)
        move_boundary(drawing, right, region);
    drawing->moves++;
}
