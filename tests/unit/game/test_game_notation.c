/* Each spelling that the notation allows, and each kind of string that it does not. */
#include <stdlib.h>

#include "base/random.h"
#include "game/key_text.h"
#include "support/games.h"

static void spellings_and_reductions_give_one_position(void **state) {
    (void)state;
    static const char *const same[][2] = {
        {"0.0.0.0.0", "0*5"},
        {"0*2.0*3", "0*5"},
        {"0.0.AB.}0.AB.}]!", "0*2.AB|0.AB"},
        {"0.0.AB.}0.AB", "0*2.AB|0.AB"},
        {" 0 . 0 . A B / 0 . B A ", "0*2.AB|0.AB"},
        {"0.}]0.0.}]!", "0*2+0"},
        {"0.Z(26)|0*2.n(26)", "0.A|0*2.A"},
        {"1m(13)1m(13)", "1a1a"},
        {"1a1a.1a1a", "1a1a.1b1b"},
        {"0.A|0.A+0.A|0.A", "0.A|0.A+0.B|0.B"},
        {"12.", "12"},
        {"1323.33", "12"},
        {"1aa", "12"},
        {"a1a", "12"},
        {"a3a1", "12"},
        {"0.A|A", "0.2"},
        {"1.2", "12"},
        {"2.2.2", "222"},
        {"A.B|0.A|0.B", "AB|0.A|0.B"},
        {"0|0*2", "0+0*2"},
        {"2", "!"},
        {"A|A", "!"},
    };
    for (size_t i = 0; i < sizeof same / sizeof *same; i++) {
        Position first = games_parse(same[i][0]);
        Position second = games_parse(same[i][1]);
        games_assert_equal(&first, &second, same[i][0]);
        position_free(&first);
        position_free(&second);
    }
}

static void assert_refused(const char *text, size_t length, size_t column, const char *cause) {
    Position position;
    Error error;
    if (notation_parse(text, length, &position, &error))
        fail_msg("%.80s is accepted", text);
    if (error.column != column || !strstr(error.message, cause))
        fail_msg("%.80s: column %zu: %s", text, error.column, error.message);
    assert_int_equal(error.status, STATUS_USAGE);
    assert_int_equal(position.count, 0);
}

static void bad_strings_are_refused_with_their_column(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t column;
        const char *cause;
    } bad[] = {
        {"", 1, "no spot"},
        {".|+", 1, "no spot"},
        {"10", 2, "alone"},
        {"1.01", 4, "alone"},
        {"00", 2, "alone"},
        {"0*2A|0.A", 4, "alone"},
        {"a1a1a", 5, "three times"},
        {"0.A|0.A|0.A", 11, "three times"},
        {"abab", 3, "interleaved"},
        {"A1A", 3, "twice in one region"},
        {"1A.1A", 5, "twice in one region"},
        {"0.A.B|0.A.B", 5, "cycle"},
        {"0.A.B|0.AB", 5, "cycle"},
        {"0.A.B|0.B.C|0.C.A", 3, "cycle"},
        {"1a", 2, "only once"},
        {"1a.1a", 2, "only once"},
        {"0.A", 3, "only once"},
        {"0.A+0.A", 3, "only once"},
        {"0*2@1", 4, "other surfaces"},
        {"0*", 3, "missing"},
        {"0*0", 3, "at least 1"},
        {"0*251", 3, "limit"},
        {"0*99999999999999999999", 3, "limit"},
        {"0*250.1", 7, "limit"},
        {"1*2", 2, "only follow 0"},
        {"14", 2, "no meaning"},
        {"1x1x", 2, "no name"},
        {"1m1m", 2, "number in brackets"},
        {"1m(13", 6, "')'"},
        {"0!0", 3, "ends a position"},
        {"0.\xC3\xA9", 3, "0xC3"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(bad[i].text, strlen(bad[i].text), bad[i].column, bad[i].cause);
    assert_refused("0\0", 2, 2, "0x00");

    char *text = malloc(NOTATION_LENGTH_MAX + 2);
    memset(text, ' ', NOTATION_LENGTH_MAX + 2);
    assert_refused(text, NOTATION_LENGTH_MAX + 1, NOTATION_LENGTH_MAX + 1, "limit");
    for (size_t i = 0; i < 2 * NOTATION_LANDS_MAX + 1; i++)
        text[i] = i % 2 ? '+' : '0';
    assert_refused(text, 2 * NOTATION_LANDS_MAX + 1, 2 * NOTATION_LANDS_MAX + 1, "lands");
    free(text);
}

static void damaged_keys_unpack_safely_or_not_at_all(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    PositionSet game = games_whole(4, RULES_NORMAL);
    unsigned refused = 0;
    for (unsigned round = 0; round < games_scale(20000); round++) {
        const Position *position = &game.items[random_below(&seed, (unsigned)game.count)];
        if (!position->count)
            continue;
        size_t size = 1 + random_below(&seed, (unsigned)position->lands[0].size);
        uint8_t *bytes = memcpy(malloc(size), position->lands[0].bytes, size);
        bytes[random_below(&seed, (unsigned)size)] ^= (uint8_t)random_next(&seed);
        Land land;
        char text[NOTATION_LAND_SIZE];
        refused += !key_to_land((Key){bytes, size}, &land);
        size_t length = key_text((Key){bytes, size}, text);
        assert_int_equal(length, strlen(text));
        free(bytes);
    }
    assert_true(refused > 0);
    position_set_free(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_and_reductions_give_one_position),
        cmocka_unit_test(bad_strings_are_refused_with_their_column),
        cmocka_unit_test(damaged_keys_unpack_safely_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
