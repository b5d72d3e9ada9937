#include "games.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_moves.h"
#include "game/movegen/moves.h"
#include "game/position/notation.h"

static uint64_t from_environment(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 1;
}

uint64_t games_seed(void) {
    uint64_t seed = from_environment("SPROUTS_TEST_SEED");
    print_message("SPROUTS_TEST_SEED=%" PRIu64 "\n", seed);
    return seed;
}

bool games_hurried(void) {
#ifdef __SANITIZE_ADDRESS__
    return !getenv("SPROUTS_TEST_SCALE");
#else
    return false;
#endif
}

unsigned games_scale(unsigned usual) {
    return games_hurried() ? (usual + 3) / 4
                           : usual * (unsigned)from_environment("SPROUTS_TEST_SCALE");
}

Position games_parse(const char *text) {
    Position position = {0};
    Error error;
    if (!notation_parse(text, strlen(text), &position, &error))
        fail_msg("%s: column %zu: %s", text, error.column, error.message);
    return position;
}

void games_assert_equal(const Position *actual, const Position *expected, const char *source) {
    if (position_compare(actual, expected) == 0)
        return;
    (void)fprintf(stderr, "    from %s\n     got %s\nexpected %s\n", source, notation_write(actual),
                  notation_write(expected));
    fail();
}

bool games_step(Drawing *drawing, Rules rules, uint64_t *seed) {
    DrawingMove move;
    Error error;
    if (!drawing_random_move(drawing, rules, seed, &move))
        return false;
    assert_true(drawing_check(drawing, &move, rules, &error));
    drawing_play(drawing, &move);
    return true;
}

static unsigned usable_lives(const Drawing *drawing) {
    unsigned lives[DRAWING_REGION_LIMIT];
    unsigned total = 0;
    drawing_region_lives(drawing, lives);
    for (unsigned spot = 1; spot <= drawing->spots; spot++) {
        const uint16_t *region = &drawing->region[drawing_corner(spot, 0)];
        if (lives[region[0]] >= 2 || (drawing->ends[spot] == 2 && lives[region[1]] >= 2))
            total += drawing_lives(drawing, spot);
    }
    return total;
}

void games_random(Drawing *drawing, unsigned spots, unsigned lives, Rules rules, uint64_t *seed) {
    drawing_start(drawing, spots);
    while (usable_lives(drawing) > lives)
        games_step(drawing, rules, seed);
}

static unsigned draw_corner(Drawing *drawing, unsigned value, unsigned *spot_of_letter) {
    if (value >= CORNER_LETTER && spot_of_letter[value])
        return drawing_corner(spot_of_letter[value], 1);
    unsigned corner = drawing_corner(++drawing->spots, 0);
    spot_of_letter[value] = drawing->spots;
    drawing->ends[drawing->spots] = value == CORNER_ONE ? 1 : 2;
    if (value == CORNER_TWO) {
        drawing->next[corner + 1] = (uint16_t)(corner + 1);
        drawing->region[corner + 1] = (uint16_t)drawing->regions++;
    }
    return corner;
}

void games_draw_land(const Land *land, Drawing *drawing, unsigned corners[LAND_CORNERS_MAX]) {
    unsigned spot_of_letter[CORNER_LETTER + LAND_CORNERS_MAX] = {0};
    drawing_start(drawing, 0);
    drawing->regions = land->regions;
    for (unsigned i = 0; i < land_corners(land); i++)
        corners[i] = draw_corner(drawing, land->corner[i], spot_of_letter);
    for (unsigned region = 0; region < land->regions; region++) {
        for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++)
            for (unsigned i = land->first_corner[b]; i < land->first_corner[b + 1]; i++) {
                unsigned next = i + 1 < land->first_corner[b + 1] ? i + 1 : land->first_corner[b];
                drawing->next[corners[i]] = (uint16_t)corners[next];
                drawing->region[corners[i]] = (uint16_t)region;
            }
        for (unsigned i = 0; i < land->untouched[region]; i++) {
            unsigned corner = drawing_corner(++drawing->spots, 0);
            drawing->next[corner] = (uint16_t)corner;
            drawing->region[corner] = (uint16_t)region;
        }
    }
}

typedef struct {
    Position position; /* first, so that an entry compares as one */
    size_t index;
} Entry;

static int compare_entries(const void *a, const void *b) {
    return position_compare(a, b);
}

size_t position_set_add(PositionSet *set, Position position) {
    Entry **found = tfind(&position, &set->index, compare_entries);
    if (found) {
        position_free(&position);
        return (*found)->index;
    }
    Entry *entry = alloc_zeroed(1, sizeof *entry);
    *entry = (Entry){position, set->count};
    assert_non_null(tsearch(entry, &set->index, compare_entries));
    set->items = alloc_reserve(set->items, &set->capacity, set->count + 1, sizeof position);
    set->items[set->count] = position;
    return set->count++;
}

bool position_set_has(const PositionSet *set, const Position *position) {
    return tfind(position, &set->index, compare_entries) != NULL;
}

bool position_set_has_match(const PositionSet *set, const Position *position) {
    for (size_t i = 0; i < set->count; i++)
        if (drawing_positions_match(&set->items[i], position))
            return true;
    return false;
}

void position_set_free(PositionSet *set) {
    tdestroy(set->index, free);
    for (size_t i = 0; i < set->count; i++)
        position_free(&set->items[i]);
    free(set->items);
    *set = (PositionSet){0};
}

typedef struct {
    PositionSet *set;
    Position parent;
    size_t land;
} Growth;

static bool add_child(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Growth *growth = context;
    position_set_add(growth->set, position_replace(&growth->parent, growth->land, lands, count));
    return true;
}

PositionSet games_whole(unsigned spots, Rules rules) {
    PositionSet set = {0};
    Movegen *movegen = movegen_create(rules, 64 << 20);
    position_set_add(&set, position_start(spots));
    for (size_t i = 0; i < set.count; i++)
        for (Growth growth = {&set, set.items[i], 0}; growth.land < growth.parent.count;
             growth.land++)
            movegen_visit(movegen, growth.parent.lands[growth.land], add_child, &growth);
    movegen_destroy(movegen);
    return set;
}

FILE *games_reference(const char *name) {
    char path[256];
    (void)snprintf(path, sizeof path, "tests/data/reference/%s", name);
    FILE *file = fopen(path, "r");
    if (!file)
        fail_msg("cannot read %s", path);
    return file;
}
