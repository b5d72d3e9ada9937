#include "base/random.h"
#include "game/movegen/moves.h"
#include "game/position/notation.h"
#include "store/exchange/glop_format.h"
#include "support/store_fixture.h"

static Position parse(const char *text) {
    Error error;
    Position position = {0};
    fixture_require(notation_parse(text, strlen(text), &position, &error), &error);
    assert_int_equal(position.count, 1);
    return position;
}

static void respell(Key key, char text[NOTATION_LAND_SIZE]) {
    Land land;
    assert_true(key_to_land(key, &land));
    glop_format_write(&land, PEER_GLOP, text);
}

static void lands_are_spelled_as_the_peers_spell_them(void **state) {
    (void)state;
    const char *spellings[] = {"0*7", "0*2.22.2", "0*3.A|0.1aAa", "0*2.AB|1CD|AB.CD", "2aABa|AB"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        Position position = parse(spellings[i]);
        char text[NOTATION_LAND_SIZE];
        respell(position.lands[0], text);
        assert_string_equal(text, spellings[i]);
        position_free(&position);
    }
}

typedef struct {
    uint64_t seed;
    unsigned seen;
    Position chosen;
} Choice;

static bool choose_land(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Choice *choice = context;
    if (count == 1 && random_below(&choice->seed, ++choice->seen) == 0) {
        position_free(&choice->chosen);
        position_add(&choice->chosen, lands[0]);
    }
    return choice->seen < 300;
}

static void a_respelled_land_is_the_same_land(void **state) {
    (void)state;
    Movegen *movegen = movegen_create(RULES_NORMAL, 1 << 22);
    unsigned checked = 0;
    for (unsigned spots = 3; spots <= 24; spots++) {
        Choice choice = {.seed = spots, .chosen = position_start(spots)};
        for (; choice.chosen.count; checked++) {
            Position position = choice.chosen;
            char text[NOTATION_LAND_SIZE];
            respell(position.lands[0], text);
            Position again = parse(text);
            if (position_compare(&position, &again))
                fail_msg("seed %u: %s is not %s", spots, text, notation_write(&position));
            choice = (Choice){.seed = choice.seed};
            movegen_visit(movegen, position.lands[0], choose_land, &choice);
            position_free(&position);
            position_free(&again);
        }
    }
    assert_true(checked > 300);
    movegen_destroy(movegen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lands_are_spelled_as_the_peers_spell_them),
        cmocka_unit_test(a_respelled_land_is_the_same_land),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
