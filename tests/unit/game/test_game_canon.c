/* The canonical form is exact: one key for all spellings of a land, and another for each other. */
#include <stdlib.h>

#include "base/random.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/moves.h"
#include "game/position/notation.h"
#include "support/games.h"
#include "support/isomorphism.h"
#include "support/respell.h"
#include "support/symmetric.h"

static void assert_reads_as(const char *text, const Position *expected) {
    Position position = games_parse(text);
    games_assert_equal(&position, expected, text);
    position_free(&position);
}

static void assert_respellings_agree(const Drawing *drawing, unsigned times, uint64_t *seed) {
    Position position = drawing_position(drawing);
    for (unsigned i = 0; i < times; i++) {
        char *text = respell_drawing(drawing, seed);
        assert_reads_as(text, &position);
        free(text);
    }
    position_free(&position);
}

/* The key unpacks to a land that gives it back, as text, as a drawing, and respelled. */
static void assert_key_round_trips(Key key, unsigned respellings, uint64_t *seed) {
    Land land;
    Drawing drawing;
    unsigned corners[LAND_CORNERS_MAX];
    char text[NOTATION_LAND_SIZE];
    Position alone = {0};
    position_add(&alone, key);
    assert_in_range(key.size, 1, KEY_SIZE_MAX);
    assert_true(key_to_land(key, &land));
    assert_int_equal(land_lives(&land), position_lives(&alone));
    size_t length = notation_write_land(&land, text);
    assert_int_equal(length, strlen(text));
    assert_reads_as(text, &alone);

    games_draw_land(&land, &drawing, corners);
    Position drawn = drawing_position(&drawing);
    games_assert_equal(&drawn, &alone, text);
    assert_respellings_agree(&drawing, respellings, seed);
    position_free(&drawn);
    position_free(&alone);
}

static void assert_position_round_trips(const Position *position, uint64_t *seed) {
    char *text = notation_write(position);
    assert_true(text[strspn(text, "0123456789")] != '\0');
    assert_reads_as(text, position);
    free(text);
    for (size_t i = 0; i < position->count; i++)
        assert_key_round_trips(position->lands[i], 1, seed);
}

static void every_spelling_of_random_play_has_one_form(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned game = 0; game < games_scale(40); game++) {
        unsigned spots = game % 20 ? 2 + random_below(&seed, 20) : SPOTS_MAX - game % 40 / 20 * 50;
        Rules rules = game % 3 ? RULES_NORMAL : RULES_BLACK_WHITE;
        Drawing drawing;
        drawing_start(&drawing, spots);
        do {
            if (spots > 100 && random_below(&seed, 20))
                continue;
            Position position = drawing_position(&drawing);
            assert_respellings_agree(&drawing, 3, &seed);
            assert_position_round_trips(&position, &seed);
            position_free(&position);
        } while (games_step(&drawing, rules, &seed));
    }
}

static void every_position_of_a_small_game_round_trips(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    PositionSet game = games_whole(games_scale(1) > 1 ? 5 : 4, RULES_BLACK_WHITE);
    for (size_t i = 0; i < game.count; i++)
        assert_position_round_trips(&game.items[i], &seed);
    position_set_free(&game);
}

typedef struct {
    uint64_t stats;
    Key key;
} Counted;

static int compare_stats(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

static void different_keys_are_different_lands(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    PositionSet game = games_whole(games_hurried() ? 4 : 5, RULES_NORMAL);
    Counted *lands = calloc(game.count, sizeof *lands);
    size_t count = 0;
    size_t pairs = 0;
    Land land;
    Land other;
    for (size_t i = 0; i < game.count; i++)
        if (game.items[i].count == 1 && key_to_land(game.items[i].lands[0], &land))
            lands[count++] = (Counted){isomorphism_invariant(&land), game.items[i].lands[0]};
    qsort(lands, count, sizeof *lands, compare_stats);
    for (size_t i = 0; i < count; i++) {
        char text[NOTATION_LAND_SIZE];
        assert_true(key_to_land(lands[i].key, &land));
        notation_write_land(&land, text);
        isomorphism_shuffle(&land, &other, &seed);
        if (!isomorphism_exists(&land, &other))
            fail_msg("%s: the slow test misses a respelling", text);
        for (size_t j = i + 1; j < count && lands[j].stats == lands[i].stats; j++, pairs++)
            if (key_to_land(lands[j].key, &other) && isomorphism_exists(&land, &other))
                fail_msg("%s has two keys", text);
    }
    assert_true(pairs > 100);
    free(lands);
    position_set_free(&game);
}

static void a_boundary_cannot_be_mirrored_alone(void **state) {
    (void)state;
    Position one = games_parse("12AB.12CD|AB|CD");
    Position mirrored = games_parse("BA21.DC21|AB|CD");
    Position other = games_parse("12AB.DC21|AB|CD");
    assert_int_equal(position_compare(&one, &mirrored), 0);
    assert_int_not_equal(position_compare(&one, &other), 0);
    position_free(&one);
    position_free(&mirrored);
    position_free(&other);
}

static bool count_down(void *moves_left, const Move *move, const Key *lands, size_t count) {
    (void)move;
    (void)lands;
    (void)count;
    return --*(size_t *)moves_left > 0;
}

/* A blow-up would be 2^copies or copies! steps, and never end. */
static void assert_tame(char *text, bool list_moves, uint64_t *seed) {
    Position position = games_parse(text);
    Movegen *movegen = movegen_create(RULES_NORMAL, 64 << 20);
    size_t moves_left = 5000;
    assert_int_equal(position.count, 1);
    assert_key_round_trips(position.lands[0], games_scale(2), seed);
    if (list_moves && !movegen_visit(movegen, position.lands[0], count_down, &moves_left))
        fail_msg("%s has too many moves", text);
    movegen_destroy(movegen);
    position_free(&position);
    free(text);
}

static void symmetric_lands_do_not_blow_up(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned kind = 0; kind < SYMMETRIC_KINDS; kind++) {
        assert_tame(symmetric_land(kind, SYMMETRIC_MIDDLING), !games_hurried(), &seed);
        if (!games_hurried())
            assert_tame(symmetric_land(kind, SYMMETRIC_LARGE), false, &seed);
    }
}

/* Each boundary of the first region ties with the others, in each of its rotations. */
static void ties_that_are_no_symmetry_do_not_blow_up(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    assert_tame(
        strdup("ABC.DEF.GHI.JKL.MNO.PQR.STU.VWX|12ABC|12DEF|1G2HI|12JKL|12MNO|1PQ2R|12STU|12VWX"),
        false, &seed);
    assert_tame(strdup("0.AB.CD.EF.GH.IJ.KL.MN.OP.QR|0.1A2B1|1C2D1|1E2F1|0*2.1G2H1|1I2J1|12KL1|"
                       "12MN1|12OP1|12QR1"),
                false, &seed);
    /* Read the wrong way round, the first region fails only at its last boundary. */
    assert_tame(strdup("0.A2B2C2.D2E2F2.G2H2I2.J2K2L2.M2N2O2.P2Q2R2.S2T2U2.V2W2X2.112122|ABC|DEF|"
                       "GHI|JKL|MNO|PQR|STU|VWX"),
                false, &seed);

    /* Databases hold the key that trying every tie gives. */
    Position position = games_parse("ABC.DEF.GHI.JKL.MNO.PQR|12ABC|12DEF|12GHI|1J2KL|12MNO|1P2QR");
    char *text = notation_write(&position);
    assert_string_equal(text, "12ABC|ABC.DEF.GHI.JKL.MNO.PQR|D12EF|G12HI|J12KL|M1N2O|P1Q2R");
    free(text);
    position_free(&position);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_position_of_a_small_game_round_trips),
        cmocka_unit_test(every_spelling_of_random_play_has_one_form),
        cmocka_unit_test(different_keys_are_different_lands),
        cmocka_unit_test(a_boundary_cannot_be_mirrored_alone),
        cmocka_unit_test(symmetric_lands_do_not_blow_up),
        cmocka_unit_test(ties_that_are_no_symmetry_do_not_blow_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
