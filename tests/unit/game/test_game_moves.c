/* The generator against the slow one on numbered spots. */
#include <stdlib.h>

#include "base/random.h"
#include "game/analysis/position_stats.h"
#include "game/drawing/drawing_position.h"
#include "game/key_text.h"
#include "game/movegen/curve.h"
#include "game/movegen/moves.h"
#include "support/games.h"
#include "support/slow.h"
#include "support/symmetric.h"

static const Rules MOVE_RULES[] = {RULES_NORMAL, RULES_BLACK_WHITE};

/* A generator that remembers all, and one that is always forgetting. */
typedef struct {
    Rules rules;
    Movegen *large, *tiny;
} Movers;

static Movers movers_create(Rules rules) {
    return (Movers){rules, movegen_create(rules, 64 << 20), movegen_create(rules, 1)};
}

static void movers_destroy(Movers *generators) {
    movegen_destroy(generators->large);
    movegen_destroy(generators->tiny);
}

/* One land of a drawing, and its children by the slow generator. */
typedef struct {
    const Drawing *drawing;
    int land_of[DRAWING_REGION_LIMIT];
    int land;
    PositionSet children;
    size_t moves_left;
} Expected;

static bool count_move(void *context, const DrawingMove *move) {
    (void)move;
    return --((Expected *)context)->moves_left > 0;
}

static bool expect_child(void *context, const DrawingMove *move) {
    Expected *expected = context;
    if (expected->land_of[expected->drawing->region[move->from]] == expected->land)
        position_set_add(
            &expected->children,
            drawing_land_after(expected->drawing, expected->land_of, expected->land, move));
    return true;
}

static bool visit_land(Expected *expected, Rules rules, DrawingVisitor *visit) {
    for (unsigned region = 0; region < expected->drawing->regions; region++)
        if (expected->land_of[region] == expected->land &&
            !drawing_visit_region(expected->drawing, region, rules, visit, expected))
            return false;
    return true;
}

/* One visit of a generator to a land. */
typedef struct {
    char text[NOTATION_LAND_SIZE];
    Land land;
    Drawing drawing;
    unsigned corners[LAND_CORNERS_MAX];
    bool replay; /* check each move on the drawing */
    PositionSet children;
    uint64_t order; /* a hash of the children in the order visited */
    size_t moves_left;
} Visit;

static void visit_start(Visit *visit, Key key, bool replay) {
    key_text(key, visit->text);
    assert_true(key_to_land(key, &visit->land));
    games_draw_land(&visit->land, &visit->drawing, visit->corners);
    visit->replay = replay;
    visit->children = (PositionSet){0};
    visit->order = 0;
    visit->moves_left = SIZE_MAX;
}

/* The next untouched spot of the region after `*spot`, as a corner. */
static unsigned take_untouched(const Drawing *drawing, unsigned region, unsigned *spot) {
    do
        assert_true(++*spot <= drawing->spots);
    while (drawing->ends[*spot] || drawing->region[drawing_corner(*spot, 0)] != region);
    return drawing_corner(*spot, 0);
}

static Position play_on_drawing(const Visit *visit, const Move *move) {
    Drawing drawing = visit->drawing;
    DrawingMove curve = {.new_spot = move->new_spot};
    unsigned spot = 0;
    curve.from = move->from == MOVE_UNTOUCHED ? take_untouched(&drawing, move->region, &spot)
                                              : visit->corners[move->from];
    if (move->to != MOVE_UNTOUCHED)
        curve.to = visit->corners[move->to];
    else
        curve.to = move->split ? curve.from : take_untouched(&drawing, move->region, &spot);
    for (unsigned i = 0; move->split && i < move->enclosed_untouched; i++)
        curve.enclosed[drawing_spot(take_untouched(&drawing, move->region, &spot))] = true;
    for (unsigned i = 0; move->split && i < move->enclosed_count; i++) {
        unsigned corner = visit->corners[visit->land.first_corner[move->enclosed[i]]];
        assert_int_equal(drawing.region[corner], move->region);
        curve.enclosed[drawing_spot(corner)] = true;
    }
    Error error;
    if (!drawing_check(&drawing, &curve, RULES_BLACK_WHITE, &error))
        fail_msg("%s: %s", visit->text, error.message);
    assert_int_equal(drawing.region[curve.from], move->region);
    assert_int_equal(drawing_splits(&drawing, &curve), move->split);
    drawing_play(&drawing, &curve);
    return drawing_position(&drawing);
}

static bool collect_child(void *context, const Move *move, const Key *lands, size_t count) {
    Visit *visit = context;
    Position child = {0};
    for (size_t i = 0; i < count; i++)
        position_add(&child, lands[i]);
    if (visit->replay) {
        Position drawn = play_on_drawing(visit, move);
        games_assert_equal(&child, &drawn, visit->text);
        position_free(&drawn);
    }
    visit->order = random_mix(visit->order + position_set_add(&visit->children, child) + 1);
    return --visit->moves_left > 0;
}

/* Children must be equal, unless the land has a region whose boundaries may have been joined. */
static void assert_subset(const PositionSet *part, const PositionSet *whole, Key land,
                          const char *fault) {
    Position alone = {.count = 1, .lands = &land};
    bool joined = position_stats(&alone, NULL).joins > 0;
    for (const Position *child = part->items; child < part->items + part->count; child++)
        if (!position_set_has(whole, child) && !(joined && position_set_has_match(whole, child)))
            fail_msg("%s: %s %s", notation_write(&alone), fault, notation_write(child));
}

static void compare_children(const Movers *generators, Key key, const PositionSet *expected) {
    Visit visit;
    uint64_t order = 0;
    /* The large generator comes twice: the second time it surely remembers the skeleton. */
    for (int round = 0; round < 3; round++) {
        visit_start(&visit, key, round == 0);
        assert_true(movegen_visit(round == 1 ? generators->tiny : generators->large, key,
                                  collect_child, &visit));
        assert_subset(&visit.children, expected, key, "the generator invents");
        assert_subset(expected, &visit.children, key, "the generator misses");
        if (round && visit.order != order)
            fail_msg("%s: the order of moves depends on what the generator remembers", visit.text);
        order = visit.order;
        position_set_free(&visit.children);
    }
}

/* Where there are too many moves to list, checks the first few and that the generator stops. */
static void sample_moves(const Movers *generators, Key key) {
    Visit visit;
    visit_start(&visit, key, true);
    visit.moves_left = 20;
    bool finished = movegen_visit(generators->large, key, collect_child, &visit);
    assert_int_equal(finished, visit.moves_left > 0);
    position_set_free(&visit.children);
}

/* Checks the lands of a drawing that are not in `seen`. With no `limit` on the moves of one, the
 * slow generator divides boundaries in all ways. Returns how many it compared in full. */
static unsigned check_lands(const Movers *generators, const Drawing *drawing, PositionSet *seen,
                            size_t limit) {
    Expected expected = {.drawing = drawing};
    Position position = drawing_lands(drawing, expected.land_of);
    unsigned compared = 0;
    for (; expected.land < (int)position.count; expected.land++) {
        Key key = position.lands[expected.land];
        Position alone = {0};
        position_add(&alone, key);
        size_t known = seen->count;
        if (position_set_add(seen, alone) < known)
            continue;
        expected.moves_left = limit;
        if (!limit) {
            slow_visit_moves(drawing, generators->rules, expect_child, &expected);
        } else if (visit_land(&expected, generators->rules, count_move)) {
            visit_land(&expected, generators->rules, expect_child);
        } else {
            sample_moves(generators, key);
            continue;
        }
        compare_children(generators, key, &expected.children);
        position_set_free(&expected.children);
        compared++;
    }
    position_free(&position);
    return compared;
}

typedef struct {
    const Movers *generators;
    PositionSet *positions, *lands;
    const Drawing *drawing;
} Explorer;

static void explore(Explorer explorer);

static bool explore_child(void *context, const DrawingMove *move) {
    Explorer explorer = *(Explorer *)context;
    Drawing child = *explorer.drawing;
    drawing_play(&child, move);
    explorer.drawing = &child;
    explore(explorer);
    return true;
}

static void explore(Explorer explorer) {
    size_t known = explorer.positions->count;
    if (position_set_add(explorer.positions, drawing_position(explorer.drawing)) < known)
        return;
    check_lands(explorer.generators, explorer.drawing, explorer.lands, 0);
    slow_visit_moves(explorer.drawing, explorer.generators->rules, explore_child, &explorer);
}

static void whole_small_games_have_the_same_children(void **state) {
    (void)state;
    for (size_t r = 0; r < 2; r++) {
        unsigned spots = (MOVE_RULES[r] == RULES_NORMAL ? 4U : 3U) + (games_scale(1) > 1);
        Movers generators = movers_create(MOVE_RULES[r]);
        PositionSet positions = {0};
        PositionSet lands = {0};
        Drawing start;
        drawing_start(&start, spots);
        explore((Explorer){&generators, &positions, &lands, &start});
        PositionSet fast = games_whole(spots, MOVE_RULES[r]);
        assert_int_equal(fast.count, positions.count);
        position_set_free(&fast);
        position_set_free(&positions);
        position_set_free(&lands);
        movers_destroy(&generators);
    }
}

/* Plays games to the end, and checks one position in `stride`. */
static void check_random_games(unsigned games, unsigned least, unsigned most, unsigned stride,
                               size_t limit) {
    uint64_t seed = games_seed();
    for (size_t r = 0; r < 2; r++) {
        Movers generators = movers_create(MOVE_RULES[r]);
        PositionSet lands = {0};
        unsigned compared = 0;
        for (unsigned game = 0; game < games_scale(games); game++) {
            Drawing drawing;
            drawing_start(&drawing, least + random_below(&seed, most - least + 1));
            do
                if (!random_below(&seed, stride))
                    compared += check_lands(&generators, &drawing, &lands, limit);
            while (games_step(&drawing, MOVE_RULES[r], &seed));
        }
        assert_true(compared >= games_scale(games));
        position_set_free(&lands);
        movers_destroy(&generators);
    }
}

static void random_games_have_the_same_children_as_all_divisions(void **state) {
    (void)state;
    check_random_games(25, 5, 8, 1, 0);
}

static void middling_games_have_the_same_children(void **state) {
    (void)state;
    check_random_games(8, 10, 40, 4, 1000);
}

static void games_of_200_spots_play_to_the_end(void **state) {
    (void)state;
    check_random_games(1, 200, 200, 15, 400);
}

static void symmetric_lands_have_the_same_children(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    Movers generators = movers_create(RULES_BLACK_WHITE);
    PositionSet lands = {0};
    for (unsigned round = 0; round < games_scale(SYMMETRIC_KINDS); round++) {
        char *text = symmetric_land(round % SYMMETRIC_KINDS, SYMMETRIC_SMALL);
        Position position = games_parse(text);
        Visit visit;
        visit_start(&visit, position.lands[0], false);
        /* A move breaks some of the symmetry, and leaves the rest harder to find. */
        for (int moves = 0; moves < 2; moves++) {
            check_lands(&generators, &visit.drawing, &lands, 3000);
            games_step(&visit.drawing, generators.rules, &seed);
        }
        position_free(&position);
        free(text);
    }
    position_set_free(&lands);
    movers_destroy(&generators);
}

static void assert_same_tree(Valuer *valuer, const Drawing *drawing) {
    Position position = drawing_position(drawing);
    if (slow_value(valuer, drawing).tree != slow_position_value(valuer, &position).tree)
        fail_msg("%s, %s: the game trees differ", notation_write(&position),
                 rules_name(valuer->rules));
    position_free(&position);
}

static void reductions_keep_the_game_tree(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (size_t r = 0; r < 2; r++) {
        Valuer valuer = {.rules = MOVE_RULES[r]};
        Drawing drawing;
        for (unsigned spots = 1; spots <= 3; spots++) {
            drawing_start(&drawing, spots);
            assert_same_tree(&valuer, &drawing);
        }
        for (unsigned game = 0; game < games_scale(40); game++) {
            games_random(&drawing, 3 + random_below(&seed, 4), 7, valuer.rules, &seed);
            assert_same_tree(&valuer, &drawing);
        }
        slow_forget(&valuer);
    }
}

/* GLOP and SPOTS, whose forms are not exact, count 18, 157, 1,796 and 24,784 from 2 spots up. */
static void whole_games_have_the_known_sizes(void **state) {
    (void)state;
    static const size_t sizes[] = {3, 18, 149, 1517, 17628};
    for (unsigned spots = 1; spots <= (games_hurried() ? 4 : 5); spots++) {
        PositionSet game = games_whole(spots, RULES_NORMAL);
        assert_int_equal(game.count, sizes[spots - 1]);
        position_set_free(&game);
    }
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

/* Lemoine and Viennot, arXiv 0908.4407. These do not depend on any canonical form. */
static void whole_games_have_the_published_numbers_of_trees(void **state) {
    (void)state;
    static const size_t published[] = {10, 55, 713};
    Valuer valuer = {.rules = RULES_NORMAL};
    for (unsigned spots = 2; spots <= 4; spots++) {
        PositionSet game = games_whole(spots, RULES_NORMAL);
        uint64_t *trees = calloc(game.count, sizeof *trees);
        for (size_t i = 0; i < game.count; i++)
            trees[i] = slow_position_value(&valuer, &game.items[i]).tree;
        qsort(trees, game.count, sizeof *trees, compare_hashes);
        size_t distinct = 1;
        for (size_t i = 1; i < game.count; i++)
            distinct += trees[i] != trees[i - 1];
        assert_int_equal(distinct, published[spots - 2]);
        free(trees);
        position_set_free(&game);
    }
    slow_forget(&valuer);
}

static void a_long_boundary_has_all_its_curves_in_batches(void **state) {
    (void)state;
    enum { CORNERS = 400 };
    char text[CORNERS + 1] = "112122";
    memset(text + strlen(text), '2', CORNERS - strlen(text));
    Position position = games_parse(text);
    MoveList *list = calloc(1, sizeof *list);
    bool(*seen)[CORNERS][2] = calloc(CORNERS, sizeof *seen);
    assert_true(key_to_land(position.lands[0], &list->land));
    size_t count = 0;
    curves_list(list, true);
    do {
        assert_in_range(list->count, 1, CURVES_MAX);
        for (const Curve *curve = list->curves; curve < list->curves + list->count;
             curve++, count++) {
            assert_false(seen[curve->from][curve->to][curve->new_spot]);
            seen[curve->from][curve->to][curve->new_spot] = true;
        }
    } while (curves_list_more(list, true));
    /* Each pair of spots and the three loops, with the new spot and without. */
    assert_int_equal(count, 2 * (CORNERS * (CORNERS - 1) / 2 + 3));
    free(seen);
    free(list->curves);
    free(list);
    position_free(&position);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_games_have_the_known_sizes),
        cmocka_unit_test(whole_games_have_the_published_numbers_of_trees),
        cmocka_unit_test(reductions_keep_the_game_tree),
        cmocka_unit_test(a_long_boundary_has_all_its_curves_in_batches),
        cmocka_unit_test(whole_small_games_have_the_same_children),
        cmocka_unit_test(random_games_have_the_same_children_as_all_divisions),
        cmocka_unit_test(middling_games_have_the_same_children),
        cmocka_unit_test(symmetric_lands_have_the_same_children),
        cmocka_unit_test(games_of_200_spots_play_to_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
