#include "game/record/record_resolve.h"

#include <string.h>

#include "base/random.h"

typedef struct {
    DrawingMove move;
    unsigned side;     /* that the list names; 0 for a move that splits nothing */
    unsigned unmarked; /* ends on their other side, with no `!` to say so */
    /* Spots of the split boundary that go against the list: cut off with it but not in it, or in
     * it but not cut off. */
    bool misfit[DRAWING_SPOT_LIMIT];
} Option;

typedef struct {
    const Drawing *drawing;
    const RecordMove *written;
    Error *error;
    size_t count;
    Option options[READINGS_MAX];
} Options;

/* Whether the corner's spot has one life, and is met twice on one boundary. */
static bool is_pier(const Drawing *drawing, unsigned corner) {
    return drawing->ends[drawing_spot(corner)] == 2 &&
           drawing->region[corner] == drawing->region[drawing_twin(corner)];
}

bool record_resolve_other_side(const Drawing *drawing, unsigned corner) {
    return is_pier(drawing, corner) &&
           drawing_spot(drawing->next[corner]) > drawing_spot(drawing->next[drawing_twin(corner)]);
}

/* Gives the second region that has both ends of the move, if there is one. */
static bool other_region(const Drawing *drawing, const DrawingMove *move, unsigned *region) {
    if (drawing->ends[drawing_spot(move->from)] != 2 || drawing->ends[drawing_spot(move->to)] != 2)
        return false;
    *region = drawing->region[drawing_twin(move->from)];
    return *region != drawing->region[move->from] &&
           *region == drawing->region[drawing_twin(move->to)];
}

unsigned record_resolve_landmark(const Drawing *drawing, const DrawingMove *move) {
    unsigned other = 0;
    if (!other_region(drawing, move, &other))
        return 0;
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c))
        if (drawing->region[c] == drawing->region[move->from] &&
            !drawing_corner_in(drawing, drawing_spot(c), other))
            return drawing_spot(c);
    return 0;
}

void record_resolve_sides(const Drawing *drawing, const DrawingMove *move,
                          uint8_t sides[DRAWING_SPOT_LIMIT]) {
    memset(sides, 0, DRAWING_SPOT_LIMIT);
    uint8_t side = move->from == move->to ? SIDE_LEFT : SIDE_RIGHT;
    for (unsigned c = drawing->next[move->from]; c != move->from; c = drawing->next[c]) {
        sides[drawing_spot(c)] |= side;
        if (c == move->to)
            side = SIDE_LEFT;
    }
    sides[drawing_spot(move->from)] = sides[drawing_spot(move->to)] = SIDE_BOTH;
}

/* Two corners in one region are told apart by their neighbours, and never by their index, which
 * depends on the direction in which a curve was drawn. */
static uint64_t corner_name(const Drawing *drawing, unsigned corner) {
    return 2U * drawing_spot(corner) + record_resolve_other_side(drawing, corner);
}

uint64_t record_resolve_fingerprint(const Drawing *drawing) {
    unsigned lives[DRAWING_REGION_LIMIT];
    uint64_t regions[DRAWING_REGION_LIMIT] = {0};
    uint64_t sum = 0;
    drawing_region_lives(drawing, lives);
    for (unsigned c = drawing_next_live(drawing, 0); c; c = drawing_next_live(drawing, c)) {
        unsigned next = drawing->next[c];
        while (!drawing_lives(drawing, drawing_spot(next)))
            next = drawing->next[next];
        regions[drawing->region[c]] +=
            random_mix(corner_name(drawing, c) << 32 | corner_name(drawing, next));
    }
    for (unsigned region = 0; region < drawing->regions; region++)
        if (lives[region] >= 2)
            sum += random_mix(regions[region]);
    return sum;
}

static bool check_numbers(const Drawing *drawing, const RecordMove *written, Error *error) {
    if (!drawing_check_spots(drawing, written->from, written->to, error))
        return false;
    if (written->created && written->created != drawing->spots + 1)
        return error_set(error, STATUS_NEGATIVE, "the new spot must be %u, not %u",
                         drawing->spots + 1, written->created);
    if (written->reaches > drawing->spots)
        return error_set(error, STATUS_NEGATIVE, "there is no spot %u to reach", written->reaches);
    for (unsigned spot = drawing->spots + 1; spot < DRAWING_SPOT_LIMIT; spot++)
        if (written->listed[spot] && spot != written->created)
            return error_set(error, STATUS_NEGATIVE, "there is no spot %u to cut off", spot);
    return true;
}

/* Checks that the listed spots can be on the option's side, and finds its misfits. */
static bool fit_list(const Options *options, const uint8_t *sides, Option *option) {
    const Drawing *drawing = options->drawing;
    const RecordMove *written = options->written;
    for (unsigned spot = 1; spot <= drawing->spots; spot++) {
        if (!drawing_lives(drawing, spot))
            continue;
        option->misfit[spot] = sides[spot] == (written->listed[spot] ? SIDE_BOTH : option->side);
        if (!written->listed[spot])
            continue;
        if (!drawing_corner_in(drawing, spot, drawing->region[option->move.from]))
            return error_set(options->error, STATUS_NEGATIVE,
                             "spot %u is not in the region that the line from %u to %u divides",
                             spot, written->from, written->to);
        if (sides[spot] && !(sides[spot] & option->side))
            return error_set(options->error, STATUS_NEGATIVE,
                             "the listed spots cannot all be on one side of the line");
    }
    return true;
}

/* Puts the boundaries that have a listed spot on one side, and the others on the other. */
static void divide(const Options *options, DrawingMove *move, unsigned side) {
    const Drawing *drawing = options->drawing;
    unsigned first[SPOTS_MAX];
    unsigned count = drawing_live_boundaries(drawing, drawing->region[move->from], first);
    unsigned split = drawing_boundary(drawing, move->from);
    for (unsigned i = 0; i < count; i++) {
        bool listed = false;
        unsigned corner = first[i];
        do {
            listed |= options->written->listed[drawing_spot(corner)];
            corner = drawing->next[corner];
        } while (corner != first[i]);
        if (listed == (side == SIDE_RIGHT) && drawing_boundary(drawing, corner) != split)
            drawing_mark_boundary(drawing, corner, true, move->enclosed);
    }
}

static void add_curve(Options *options, Option option) {
    const RecordMove *written = options->written;
    if (drawing_splits(options->drawing, &option.move)) {
        uint8_t sides[DRAWING_SPOT_LIMIT];
        record_resolve_sides(options->drawing, &option.move, sides);
        for (option.side = SIDE_RIGHT; option.side <= SIDE_LEFT; option.side++)
            if (fit_list(options, sides, &option))
                options->options[options->count++] = option;
    } else if (memchr(written->listed, true, sizeof written->listed)) {
        error_set(options->error, STATUS_NEGATIVE,
                  "spots %u and %u are not connected, so the line cuts nothing off", written->from,
                  written->to);
    } else {
        options->options[options->count++] = option;
    }
}

/* False if `!` rules the corner out. */
static bool weigh_end(const Drawing *drawing, unsigned corner, bool marked, Option *option) {
    bool other = record_resolve_other_side(drawing, corner);
    option->unmarked += other && !marked;
    return other || !marked || !is_pier(drawing, corner);
}

static void add_corners(Options *options, unsigned from, unsigned to) {
    const Drawing *drawing = options->drawing;
    const RecordMove *written = options->written;
    Option option = {.move = {.from = from, .to = to, .new_spot = written->created != 0}};
    if (drawing->region[from] != drawing->region[to] ||
        !weigh_end(drawing, from, written->from_other, &option) ||
        !weigh_end(drawing, to, written->to_other, &option))
        return;
    if (written->reaches && !drawing_corner_in(drawing, written->reaches, drawing->region[from]))
        error_set(options->error, STATUS_NEGATIVE, "a line from %u to %u cannot reach spot %u",
                  written->from, written->to, written->reaches);
    else
        add_curve(options, option);
}

/* Without `@`, a move is in the region that has no live spot to name. If neither has one, the two
 * are mirror images, and either will do. */
static bool in_wrong_region(const Options *options, const Option *option, const Option *rival) {
    const Drawing *drawing = options->drawing;
    return !record_resolve_landmark(drawing, &rival->move) &&
           (record_resolve_landmark(drawing, &option->move) || rival < option);
}

/* Negative if the misfits of `a` are some but not all of those of `b`; positive the other way. */
static int compare_fits(const Option *a, const Option *b) {
    bool only_a = false;
    bool only_b = false;
    for (unsigned spot = 0; spot < DRAWING_SPOT_LIMIT; spot++) {
        only_a |= a->misfit[spot] && !b->misfit[spot];
        only_b |= b->misfit[spot] && !a->misfit[spot];
    }
    return only_a - only_b;
}

/* The sides of the ends and the list both speak for a reading; where they disagree, both stay. */
static bool is_beaten(const Options *options, const Option *option) {
    const uint16_t *region = options->drawing->region;
    bool by_ends = false;
    bool by_list = false;
    for (const Option *rival = options->options; rival < options->options + options->count;
         rival++) {
        if (region[rival->move.from] != region[option->move.from]) {
            if (in_wrong_region(options, option, rival))
                return true;
            continue;
        }
        int ends = (int)rival->unmarked - (int)option->unmarked;
        int list = compare_fits(rival, option);
        by_ends |= (ends ? ends : list) < 0;
        by_list |= (list ? list : ends) < 0;
    }
    return by_ends && by_list;
}

/* Whether the same curve with the list on its left is as good, which is then what `!` reverses. */
static bool ties_with_left(const Options *options, const Option *option) {
    const Option *next = option + 1;
    return next < options->options + options->count && next->move.from == option->move.from &&
           next->move.to == option->move.to && compare_fits(next, option) == 0;
}

size_t record_resolve_list(const Drawing *drawing, const RecordMove *written, Rules rules,
                           DrawingMove moves[READINGS_MAX], Error *error) {
    if (!check_numbers(drawing, written, error))
        return 0;
    Options options = {.drawing = drawing, .written = written, .error = error};
    error_set(error, STATUS_NEGATIVE, "spots %u and %u share no region, so the line would cross",
              written->from, written->to);
    for (unsigned i = 0; i < drawing_corners(drawing, written->from); i++)
        for (unsigned j = 0; j < drawing_corners(drawing, written->to); j++)
            add_corners(&options, drawing_corner(written->from, i), drawing_corner(written->to, j));

    size_t count = 0;
    for (const Option *option = options.options; option < options.options + options.count;
         option++) {
        if (is_beaten(&options, option) ||
            (written->list_other && ties_with_left(&options, option)))
            continue;
        moves[count] = option->move;
        if (option->side)
            divide(&options, &moves[count],
                   written->list_other ? SIDE_BOTH - option->side : option->side);
        count += drawing_check(drawing, &moves[count], rules, error);
    }
    return count;
}
