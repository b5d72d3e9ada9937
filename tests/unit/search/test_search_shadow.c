/* Which lands share a shadow, and which smaller game is searched for one. */
#include "game/position/pack.h"
#include "search/eval/shadow.h"
#include "support/games.h"

static ShadowNames names_of(const char *text) {
    Position position = games_parse(text);
    Key land = position.lands[0];
    ShadowNames names = shadow_of_counts(land, (unsigned)(land.size - pack_skeleton_size(land)));
    position_free(&position);
    return names;
}

static void a_near_shadow_keeps_the_small_counts(void **state) {
    (void)state;
    ShadowNames large = names_of("0*20.A|0*3.A.1a1a");
    assert_int_equal(names_of("0*8.A|0*3.A.1a1a").near, large.near);
    assert_int_not_equal(names_of("0*20.A|0*9.A.1a1a").near, large.near);
    assert_int_equal(names_of("0*20.A|0*9.A.1a1a").far, large.far);
    assert_int_not_equal(names_of("0*21.A|0*3.A.1a1a").far, large.far);
    assert_int_equal(names_of("0*2.A|0*3.A.1a1a").far, large.far);
    assert_int_equal(names_of("0*2.A|0*3.A.1a1a").near, 0);
}

static void a_symmetric_land_is_a_shadow_in_both_orders(void **state) {
    (void)state;
    Position position = games_parse("0*8.A|0*9.A");
    uint64_t names[SHADOW_ORDERS_MOST];
    assert_int_equal(shadow_other_orders(position.lands[0], names), 2);
    uint64_t same = names_of("0*8.A|0*15.A").near;
    uint64_t turned = names_of("0*14.A|0*9.A").near;
    assert_int_not_equal(same, turned);
    assert_true((names[0] == same && names[1] == turned) ||
                (names[0] == turned && names[1] == same));
    position_free(&position);
}

/* `expected` is NULL for none. */
static void assert_below(Rules rules, const char *text, const char *expected) {
    Answerer *answerer = answerer_create(rules);
    Position position = games_parse(text);
    Position keys = answerer_keys(answerer, &position);
    Position below = shadow_below(answerer, keys.lands[0], 9);
    assert_int_equal(below.count, expected != NULL);
    if (expected) {
        Position smaller = games_parse(expected);
        Position smaller_keys = answerer_keys(answerer, &smaller);
        assert_true(key_equal(below.lands[0], smaller_keys.lands[0]));
        assert_int_equal(below.heap ^ keys.heap, smaller_keys.heap);
        position_free(&smaller);
        position_free(&smaller_keys);
    }
    position_free(&below);
    position_free(&keys);
    position_free(&position);
    answerer_destroy(answerer);
}

static void the_game_below_has_six_spots_fewer_in_its_fullest_region(void **state) {
    (void)state;
    assert_below(RULES_NORMAL, "0*14.A|0*18.A", "0*14.A|0*12.A");
    assert_below(RULES_NORMAL, "0*8.A|0*8.A", NULL);
    assert_below(RULES_MISERE, "0*13+0*5.A|0*4.A+0*3", "0*7+0*5.A|0*4.A+0*3");
    assert_below(RULES_MISERE, "0*3+0*3", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_near_shadow_keeps_the_small_counts),
        cmocka_unit_test(a_symmetric_land_is_a_shadow_in_both_orders),
        cmocka_unit_test(the_game_below_has_six_spots_fewer_in_its_fullest_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
