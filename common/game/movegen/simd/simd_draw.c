/* Draws a curve by copying runs of corners. */
#include "game/movegen/simd/simd.h"

/* The names of a letter's two corners differ in the lowest bit. A digit is NAME_DIGIT + itself. */
enum {
    NAME_MIDDLE = 0,
    NAME_FROM = 2,
    NAME_TO = 4,
    NAME_OLD = 6,
    NAME_DIGIT = SIMD_LANES,
    NAME_NONE = 64,
    NEW_BOUNDARY = SIMD_HOMES - 1, /* the number of a boundary that the curve is on */
    /* The most that a move adds. */
    ADDED_CORNERS = 4,
    ADDED_BOUNDARIES = 2,
};

bool simd_supported(void) {
#ifdef SIMD_LANDS
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

bool simd_list_fill(SimdMoveList *list, const MoveList *move_list) {
    const Land *land = &move_list->land;
    unsigned corners = land_corners(land);
    if (corners + ADDED_CORNERS > SIMD_CORNERS_MAX || land->regions >= SIMD_REGIONS_MAX ||
        land_boundaries(land) + ADDED_BOUNDARIES > SIMD_BOUNDARIES_MAX)
        return false;
    list->move_list = move_list;
    for (unsigned c = 0; c < corners; c++) {
        unsigned spot = land->corner[c];
        unsigned letter = NAME_OLD + 2 * (spot - CORNER_LETTER) + (move_list->links.mate[c] < c);
        unsigned boundary = move_list->links.boundary[c];
        list->name[c] = (uint8_t)(spot < CORNER_LETTER ? NAME_DIGIT + spot : letter);
        list->home[c] = (uint8_t)(SIMD_HOMES * move_list->links.region[boundary] + boundary);
    }
    return true;
}

#ifdef SIMD_LANDS
#include "game/movegen/simd/lanes.h"

/* Every write is of a whole vector, and the next one covers what was too much. */
typedef struct {
    const SimdMoveList *from;
    unsigned count;
    uint8_t name[2 * SIMD_LANES], home[2 * SIMD_LANES];
} Pen;

LANES_INLINE void put(Pen *pen, unsigned name) {
    pen->name[pen->count] = (uint8_t)name;
    pen->count += name < NAME_NONE;
}

LANES_INLINE void put_range(Pen *pen, unsigned first, unsigned end) {
    lanes_store(pen->name + pen->count, lanes_load(pen->from->name + first));
    pen->count += end - first;
}

LANES_INLINE void set_home(Pen *pen, unsigned region, unsigned boundary) {
    lanes_store(pen->home + pen->count, lanes_all(SIMD_HOMES * region + boundary));
}

LANES_INLINE void put_unchanged(Pen *pen, unsigned first, unsigned end) {
    lanes_store(pen->home + pen->count, lanes_load(pen->from->home + first));
    put_range(pen, first, end);
}

LANES_INLINE void put_boundaries(Pen *pen, unsigned region, uint32_t boundaries) {
    for (; boundaries; boundaries &= boundaries - 1) {
        const uint16_t *first = pen->from->move_list->land.first_corner + set_first(boundaries);
        set_home(pen, region, set_first(boundaries));
        put_range(pen, first[0], first[1]);
    }
}

/* An end of the curve. Its boundary is the corners first..at, the end, and after..end. */
typedef struct {
    unsigned first, at, after, end;
    uint32_t boundary; /* as a set */
    unsigned name;     /* of the letter that it becomes */
    unsigned dying;    /* the name of its letter's other corner */
} End;

LANES_INLINE End end_at(const SimdMoveList *list, unsigned corner, unsigned letter) {
    if (corner == MOVE_UNTOUCHED)
        return (End){.name = letter, .dying = NAME_NONE};
    unsigned boundary = list->home[corner] % SIMD_HOMES;
    const uint16_t *first = list->move_list->land.first_corner + boundary;
    unsigned name = list->name[corner];
    return (End){first[0],
                 corner,
                 corner + 1,
                 first[1],
                 1U << boundary,
                 name == NAME_DIGIT + CORNER_ONE ? letter : NAME_NONE,
                 name < NAME_DIGIT ? name ^ 1 : NAME_NONE};
}

/* Walks once around the boundary of one end of a join. */
LANES_INLINE void put_round(Pen *pen, const End *end) {
    put(pen, end->boundary ? end->name : NAME_DIGIT + CORNER_ONE);
    put_range(pen, end->after, end->end);
    put_range(pen, end->first, end->at);
    put(pen, end->boundary ? end->name + 1 : NAME_NONE);
}

typedef struct {
    Lanes name, home;
    unsigned count;
} Drawn;

/* Closes the gaps of the corners, two at most, whose letters have died. */
LANES_INLINE Drawn drop_dead(const Pen *pen, const End *from, const End *to) {
    Lanes name = lanes_load(pen->name);
    uint64_t dead = lanes_where((name == lanes_all(from->dying)) | (name == lanes_all(to->dying))) &
                    set_below(pen->count);
    Lanes index = LANE - (LANE >= lanes_all(set_first(dead))) -
                  (LANE >= lanes_all(set_first(dead & (dead - 1)) - 1));
    return (Drawn){lanes_pick(name, index), lanes_pick(lanes_load(pen->home), index),
                   pen->count - set_size(dead)};
}

LANES_INLINE Drawn draw(const SimdMoveList *list, const Move *move) {
    const Land *land = &list->move_list->land;
    const uint16_t *first = land->first_boundary + move->region;
    End from = end_at(list, move->from, NAME_FROM);
    End to = end_at(list, move->to, NAME_TO);
    unsigned middle = move->new_spot ? NAME_MIDDLE : NAME_NONE;
    uint32_t beside = ((1U << first[1]) - (1U << first[0])) & ~(from.boundary | to.boundary);
    Pen pen; /* clearing its arrays would take as long as filling them */
    pen.from = list;
    pen.count = 0;
    put_unchanged(&pen, 0, land->first_corner[first[0]]);
    put_unchanged(&pen, land->first_corner[first[1]], land_corners(land));
    if (move->split) {
        bool loop = move->from == move->to;
        from.name = loop && from.boundary ? NAME_NONE : from.name;
        to.name = loop ? NAME_NONE : to.name;
        uint32_t enclosed = 0;
        for (unsigned i = 0; i < move->enclosed_count; i++)
            enclosed |= 1U << move->enclosed[i];
        beside &= ~enclosed;
        put_boundaries(&pen, land->regions, enclosed);
        set_home(&pen, land->regions, NEW_BOUNDARY);
        put(&pen, from.name);
        put_range(&pen, from.after, loop ? from.after : to.at);
        put(&pen, to.name);
        put(&pen, middle);
        set_home(&pen, move->region, NEW_BOUNDARY);
        put(&pen, to.name + 1);
        put_range(&pen, to.after, to.end);
        put_range(&pen, from.first, from.at);
        put(&pen, from.name + 1);
    } else {
        set_home(&pen, move->region, NEW_BOUNDARY);
        put_round(&pen, &from);
        put(&pen, middle);
        put_round(&pen, &to);
    }
    put(&pen, middle + 1);
    put_boundaries(&pen, move->region, beside);
    return drop_dead(&pen, &from, &to);
}

/* Of each corner, its letter's other corner, else itself. */
LANES_INLINE Lanes find_mates(const Drawn *drawn) {
    uint8_t names[SIMD_LANES];
    uint8_t places[2 * SIMD_LANES];
    lanes_store(places, LANE);
    lanes_store(names,
                lanes_if(LANE < lanes_all(drawn->count), drawn->name, lanes_all(NAME_DIGIT)));
#pragma GCC unroll 32
    for (unsigned c = 0; c < SIMD_CORNERS_MAX; c++)
        places[names[c]] = (uint8_t)c;
    return lanes_if(drawn->name < NAME_DIGIT, lanes_pick(lanes_load(places), drawn->name ^ 1),
                    LANE);
}

LANES_CODE void simd_draw(const SimdMoveList *list, const Move *move, SimdRaw *raw) {
    Drawn drawn = draw(list, move);
    lanes_store(raw->mate, find_mates(&drawn));
    lanes_store(raw->digit, drawn.name - NAME_DIGIT);
    lanes_store(raw->home, drawn.home);
    memcpy(raw->untouched, list->move_list->land.untouched, sizeof raw->untouched);
    raw->corners = drawn.count;
    raw->regions = list->move_list->land.regions + 1;
    raw->region = move->region;
}
#endif
