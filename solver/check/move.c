#include "move.h"

#include <string.h>

#include "isomorphism.h"
#include "reduce.h"
#include "text.h"

static bool is_untouched(const Land *land, int corner) {
    return land->corners[corner].lives >= UNTOUCHED;
}

/* Whether the move's ends are in one region, on the boundaries that it says, with lives to use. */
static bool is_legal(const Land *land, const Move *move) {
    const Corner *from = &land->corners[move->from];
    if (from->region != land->corners[move->to].region)
        return false;
    if (move->from == move->to)
        return from->lives >= (move->split ? 2 : 2 * UNTOUCHED);
    bool one_boundary = land_boundary(land, move->from) == land_boundary(land, move->to);
    return move->split == one_boundary && from->twin != move->to;
}

/* How many untouched spots a split has to divide. */
static int untouched_to_divide(const Land *land, const Move *move) {
    return land->corners[land_region_start(land, move->from)].lives / UNTOUCHED -
           is_untouched(land, move->from);
}

/* Whether `corner` starts a boundary, not of untouched spots, that a split puts on either side. */
static bool is_other_boundary(const Land *land, const Move *move, int corner) {
    return land->corners[corner].region == land->corners[move->from].region &&
           land_starts_boundary(land, corner) && !is_untouched(land, corner) &&
           corner != land_boundary(land, move->from);
}

/* ---- Playing ---- */

/* Uses a life of the spot at a corner and returns it. An untouched one leaves its fellows. */
static int use_spot(RawPosition *raw, const Land *land, int corner) {
    int spot = land_spot(land, corner);
    if (is_untouched(land, corner)) {
        raw->lives[spot] -= UNTOUCHED;
        spot = raw_spot(raw, UNTOUCHED);
    }
    raw->lives[spot]--;
    return spot;
}

/* Writes the spots met between two corners of a boundary: all the others, if they are one. */
static void walk_between(RawPosition *raw, const Land *land, int from, int to) {
    for (int at = land->corners[from].step[0]; at != to; at = land->corners[at].step[0])
        raw_mark(raw, land_spot(land, at));
}

static void copy_boundary(RawPosition *raw, const Land *land, int first) {
    raw_mark(raw, land_spot(land, first));
    walk_between(raw, land, first, first);
    raw_mark(raw, END_BOUNDARY);
}

/* Writes the spot x at corner `from`, the way on to the spot y at corner `to`, and then z. */
static void walk(RawPosition *raw, const Land *land, int from, int x, int to, int y, int z) {
    raw_mark(raw, x);
    walk_between(raw, land, from, to);
    raw_mark(raw, y);
    raw_mark(raw, z);
}

/* Copies the boundaries of the move's region that it leaves whole, on one side of it. Untouched
 * spots count as outside. */
static void copy_others(RawPosition *raw, const Land *land, const Move *move, bool inside) {
    int end = land_region_end(land, move->from);
    for (int at = land_region_start(land, move->from); at < end;) {
        int next = land->corners[at].step[1] + 1;
        bool drawn_on =
            (at <= move->from && move->from < next) || (at <= move->to && move->to < next);
        if (is_untouched(land, at) ? !inside
                                   : !drawn_on && inside == (move->split && move->inside[at]))
            copy_boundary(raw, land, at);
        at = next;
    }
}

/* x..x z y..y z */
static void play_join(RawPosition *raw, const Land *land, const Move *move, int z) {
    int x = use_spot(raw, land, move->from);
    int y = use_spot(raw, land, move->to);
    copy_others(raw, land, move, false);
    walk(raw, land, move->from, x, move->from, x, z);
    walk(raw, land, move->to, y, move->to, y, z);
    raw_mark(raw, END_BOUNDARY);
}

/* y..x z outside, and x..y z inside; a loop has only x z inside. */
static void play_split(RawPosition *raw, const Land *land, const Move *move, int z) {
    int x = use_spot(raw, land, move->from);
    int y = move->from == move->to ? x : land_spot(land, move->to);
    raw->lives[y]--;
    copy_others(raw, land, move, false);
    walk(raw, land, move->to, y, move->from, x, z);
    raw_mark(raw, END_BOUNDARY);
    raw_mark(raw, END_REGION);

    int lives = UNTOUCHED * move->untouched;
    raw->lives[land_region_start(land, move->from)] -= (uint16_t)lives;
    raw_mark(raw, raw_spot(raw, lives));
    raw_mark(raw, END_BOUNDARY);
    copy_others(raw, land, move, true);
    raw_mark(raw, x);
    for (int at = move->from + 1; at <= move->to; at++)
        raw_mark(raw, land_spot(land, at));
    raw_mark(raw, z);
    raw_mark(raw, END_BOUNDARY);
}

void move_play(const Land *land, const Move *move, Sum *child) {
    RawPosition raw;
    raw_begin(&raw, land);
    int z = raw_spot(&raw, move->new_spot ? 1 : 0);
    for (int at = 0; at < land->size;) {
        int end = land_region_end(land, at);
        if (move->from < at || move->from >= end) {
            for (; at < end; at = land->corners[at].step[1] + 1)
                copy_boundary(&raw, land, at);
        } else if (move->split) {
            play_split(&raw, land, move, z);
        } else {
            play_join(&raw, land, move, z);
        }
        raw_mark(&raw, END_REGION);
        at = end;
    }
    reduce_position(&raw, child);
}

/* ---- Listing ---- */

typedef struct {
    const Land *land;
    MoveVisitor *visit;
    void *context;
    Move move;
    int16_t copy[MARKS_ROOM];
} Lister;

/* For each other boundary of the region, finds the nearest one before it that is the same. */
static void find_copies(Lister *lister, int start, int end) {
    const Land *land = lister->land;
    for (int at = start; at < end; at++) {
        int copy = is_other_boundary(land, &lister->move, at) ? at - 1 : -1;
        while (copy >= start &&
               !(is_other_boundary(land, &lister->move, copy) && same_boundary(land, copy, at)))
            copy--;
        lister->copy[at] = (int16_t)(copy >= start ? copy : -1);
    }
}

/* Visits the split with every division of the untouched spots and of the other boundaries from
 * corner `at` on. Of boundaries that are the same, only the first so many go inside. */
static bool divide(Lister *lister, int at) {
    const Land *land = lister->land;
    Move *move = &lister->move;
    int end = land_region_end(land, move->from);
    while (at < end && !is_other_boundary(land, move, at))
        at++;
    if (at == end) {
        int most = untouched_to_divide(land, move);
        for (move->untouched = 0; move->untouched <= most; move->untouched++) {
            if (!lister->visit(lister->context, move))
                return false;
        }
        return true;
    }
    move->inside[at] = false;
    if (!divide(lister, at + 1))
        return false;
    if (lister->copy[at] >= 0 && !move->inside[lister->copy[at]])
        return true;
    move->inside[at] = true;
    return divide(lister, at + 1);
}

/* Visits the join and the splits between the move's two corners, as far as they are legal. */
static bool list_curves(Lister *lister) {
    Move *move = &lister->move;
    move->split = false;
    if (is_legal(lister->land, move) && !lister->visit(lister->context, move))
        return false;
    move->split = true;
    return !is_legal(lister->land, move) ||
           divide(lister, land_region_start(lister->land, move->from));
}

bool move_each(const Land *land, bool black_white, MoveVisitor *visit, void *context) {
    Lister lister = {.land = land, .visit = visit, .context = context};
    Move *move = &lister.move;
    for (move->from = 0; move->from < land->size; move->from++) {
        int end = land_region_end(land, move->from);
        if (land_starts_boundary(land, move->from))
            find_copies(&lister, land_region_start(land, move->from), end);
        for (move->to = move->from; move->to < end; move->to++) {
            move->new_spot = true;
            if (!list_curves(&lister))
                return false;
            move->new_spot = false;
            if (black_white && !list_curves(&lister))
                return false;
        }
    }
    return true;
}

/* ---- Text: FROM-TO for a join, FROM-TO/UNTOUCHED,BOUNDARY,... for a split ---- */

bool move_read(const char *text, const Land *land, bool black_white, Move *move) {
    move->from = text_number(&text);
    move->new_spot = *text == '-';
    if (!move->new_spot && !(black_white && *text == '~'))
        return false;
    text++;
    move->to = text_number(&text);
    move->split = *text == '/';
    if (move->from < 0 || move->from > move->to || move->to >= land->size || !is_legal(land, move))
        return false;
    if (!move->split)
        return !*text;
    text++;
    move->untouched = text_number(&text);
    memset(move->inside, false, (size_t)land->size * sizeof *move->inside);
    while (*text == ',') {
        text++;
        int boundary = text_number(&text);
        if (boundary < 0 || boundary >= land->size || !is_other_boundary(land, move, boundary))
            return false;
        move->inside[boundary] = true;
    }
    return !*text && move->untouched >= 0 && move->untouched <= untouched_to_divide(land, move);
}

void move_write(FILE *out, const Land *land, const Move *move) {
    (void)fprintf(out, "%d%c%d", move->from, move->new_spot ? '-' : '~', move->to);
    if (!move->split)
        return;
    (void)fprintf(out, "/%d", move->untouched);
    for (int at = 0; at < land->size; at++) {
        if (is_other_boundary(land, move, at) && move->inside[at])
            (void)fprintf(out, ",%d", at);
    }
}
