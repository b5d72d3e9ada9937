/* Game records: what each mark means, and that written games read back. */
#include <stdlib.h>

#include "base/random.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/moves.h"
#include "game/record/replay.h"
#include "support/games.h"

static Replay play(const char *text) {
    GameRecord record;
    Replay replay = {0};
    Error error;
    if (!record_parse(text, strlen(text), &record, &error) ||
        !replay_record(&record, record_rules(&record), &replay, &error))
        fail_msg("%s: column %zu: %s", text, error.column, error.message);
    record_free(&record);
    return replay;
}

static void assert_ends_in(const char *text, const Position *expected) {
    Replay replay = play(text);
    if (!replay.legal)
        fail_msg("%s: column %zu: %s", text, replay.reason.column, replay.reason.message);
    if (replay.after[replay.played].count != 1)
        fail_msg("%s is ambiguous", text);
    games_assert_equal(replay.after[replay.played].positions, expected, text);
    replay_free(&replay);
}

static void marks_mean_what_the_notation_says(void **state) {
    (void)state;
    static const char *const games[][2] = {
        {"3", "0*3"},
        {"3+ (Ann (London), Bo) 1(4)2 N II", "0.1a1a"},
        {"3 - 1 (4) 2", "0.1a1a"},
        {"5\u2212 1(6)1[2\u20133]", "0*2.AB|0*2.AB"},
        {"5+ 1(6)1[2]", "0.AB|0*3.AB"},
        {"5+ 1(6)1[5, 3-4]", "0.AB|0*3.AB"},
        {"5+ 1(6)1", "AB|0*4.AB"},
        {"5+ 1(6)1[]", "AB|0*4.AB"},
        /* One spot stands for its boundary. */
        {"4+ 1(5)2 3(6)3[5]", "1a1a.AB|0.AB"},
        /* The list is cut off from the split boundary too, unless it names it or has `!`. */
        {"5+ 1(6)2 1(7)1[3]", "0.A|0*2.Aa1a"},
        {"5+ 1(6)2 1(7)1[2,4,5]", "0.A|0*2.Aa1a"},
        {"5+ 1(6)2 1(7)1![3]", "0*2.A|0.Aa1a"},
        /* Of two regions: the one with nothing to name, the one with `@`, the one with the list. */
        {"2+ 1(3)1 1(4)3", "0"},
        {"2+ 1(3)1 1(4@2)3", "0.2"},
        {"4+ 1(5)1[2] 1(6)5[3]", "0+0.A|0.A"},
        {"2+ 1()2", "11"},
        {"2+ 1()1", "0.2"},
        {"3+ 1(4)1[2] 1(@2)4", "0+0"},
    };
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        Position expected = games_parse(games[i][1]);
        assert_ends_in(games[i][0], &expected);
        position_free(&expected);
    }
}

/* After 1(4)2, with 1 in the west, a walk keeps the north on its left as it passes 4 going east.
 * Coming from the north, 2 is on the left; from the south, 1 is. */
static void an_unmarked_end_has_its_lower_neighbour_on_the_left(void **state) {
    (void)state;
    static const char *const games[] = {"3+ 1(4)2 3(5)4", "3+ 1(4)2 3(5)!4", "3+ 1(4)2 4!(5)3"};
    for (size_t i = 0; i < 3; i++) {
        Replay replay = play(games[i]);
        unsigned corner = i == 2 ? replay.moves[1].from : replay.moves[1].to;
        assert_int_equal(replay.endings, 1);
        assert_int_equal(corner, drawing_corner(4, i == 0));
        replay_free(&replay);
    }
}

static void later_moves_settle_an_ambiguous_one(void **state) {
    (void)state;
    Replay open = play("4+ 1(5)1[2] 1(6)5");
    assert_true(open.legal);
    assert_true(replay_ambiguous(&open));
    assert_int_equal(open.after[1].count, 1);
    assert_int_equal(open.after[2].count, 2);
    Replay settled = play("4+ 1(5)1[2] 1(6)5 2(7)6");
    Position expected = games_parse("0.2+0*2");
    assert_false(replay_ambiguous(&settled));
    games_assert_equal(settled.after[2].positions, &expected, "the second move");
    position_free(&expected);
    replay_free(&open);
    replay_free(&settled);
}

/* Only a line that changes sides between 2 and 6 parts 3 from 1, as the last move needs. */
static void a_list_can_choose_the_sides_of_the_ends(void **state) {
    (void)state;
    static const char *const games[] = {"4+ 1(5)2 2(6)3 2(7)6[3] 1(8)4",
                                        "4+ 1(5)2 2(6)3 2(7)!6[3] 1(8)4",
                                        "4+ 1(5)2 2(6)3 2!(7)6[3] 1(8)4"};
    for (size_t i = 0; i < 3; i++) {
        Replay replay = play(games[i]);
        assert_true(replay.legal);
        assert_false(replay_ambiguous(&replay));
        replay_free(&replay);
    }
}

static void illegal_moves_are_named_with_the_reason(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t played;
        const char *reason;
    } games[] = {
        {"2+ 1(3)5", 0, "no spot 5"},
        {"2+ 1(4)2", 0, "must be 3"},
        {"2+ 1(3)1 1(4)2 1(5)2", 2, "spot 1 is dead"},
        {"2+ 1(3)2 3(4)3", 1, "loop needs two"},
        {"3+ 1(4)1[2] 2(5)3", 1, "share no region"},
        {"3+ 1(4)2[3]", 0, "cuts nothing off"},
        {"3+ 1(4)1[7]", 0, "no spot 7"},
        {"3+ 1(4@9)2", 0, "no spot 9"},
        {"3+ 1(4)1[2] 2(5)2[3]", 1, "spot 3 is not in the region"},
        {"3+ 1(4)1[2] 1(5@3)2", 1, "cannot reach spot 3"},
        {"2+ 1(3)2 1(4)2 1(5)2[3,4]", 2, "one side"},
    };
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        Replay replay = play(games[i].text);
        if (replay.legal || replay.played != games[i].played ||
            !strstr(replay.reason.message, games[i].reason))
            fail_msg("%s: after %zu moves: %s", games[i].text, replay.played,
                     replay.reason.message);
        replay_free(&replay);
    }
}

static void badly_written_records_are_refused_with_their_column(void **state) {
    (void)state;
    static const struct {
        const char *text;
        size_t column;
    } bad[] = {{"", 1},
               {"0+", 1},
               {"251+", 1},
               {"1(4)2", 1},
               {"3+ (Ann", 4},
               {"3+ 1", 5},
               {"3+ 1(4", 7},
               {"3+ 1(4)", 8},
               {"3+ 1(4@)2", 8},
               {"3+ 1(4)1[2", 11},
               {"3+ 1(4)1[3-2]", 10},
               {"3+ 1(4)1!", 10},
               {"3+ 1(4)2 x", 10},
               {"3+ I 1(4)2", 6},
               {"3+ 1(99999999999)2", 6}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        GameRecord record;
        Error error = {0};
        if (record_parse(bad[i].text, strlen(bad[i].text), &record, &error) ||
            error.column != bad[i].column)
            fail_msg("%s: column %zu: %s", bad[i].text, error.column, error.message);
    }
}

static void records_are_told_from_other_targets(void **state) {
    (void)state;
    static const char *const records[] = {"8+", " 8 - ", "8 1(9)2", "8+ (Ann, Bo)", "2+1()2"};
    static const char *const others[] = {"8", "1-20", "12.", "12+12", "1m(13)1m(13)", "0*8", "!"};
    for (size_t i = 0; i < sizeof records / sizeof *records; i++)
        assert_true(record_recognize(records[i], strlen(records[i])));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(record_recognize(others[i], strlen(others[i])));
}

static void assert_reads_back(unsigned spots, Rules rules, const DrawingMove *moves, size_t count) {
    char *text = replay_write(spots, rules, moves, count);
    Replay replay = play(text);
    if (!replay.legal || replay_ambiguous(&replay))
        fail_msg("%s: after %zu moves: %s", text, replay.played,
                 replay.legal ? "ambiguous" : replay.reason.message);
    Drawing drawing;
    Drawing read;
    drawing_start(&drawing, spots);
    drawing_start(&read, spots);
    for (size_t i = 0; i < count; i++) {
        drawing_play(&drawing, &moves[i]);
        drawing_play(&read, &replay.moves[i]);
        Position position = drawing_position(&drawing);
        games_assert_equal(replay.after[i + 1].positions, &position, text);
        assert_true(drawing_same_position(&read, &drawing));
        position_free(&position);
    }
    assert_memory_equal(&read, replay.ending, sizeof read);
    replay_free(&replay);
    free(text);
}

static void random_games_read_back_to_the_same_positions(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    DrawingMove *moves = calloc(DRAWING_MOVES_MAX + 1, sizeof *moves);
    for (unsigned game = 0; game < games_scale(150); game++) {
        unsigned spots = game % 150 ? 1 + random_below(&seed, 14) : 100;
        Rules rules = game % RULES_COUNT;
        Drawing drawing;
        drawing_start(&drawing, spots);
        while (drawing_random_move(&drawing, rules, &seed, &moves[drawing.moves]))
            drawing_play(&drawing, &moves[drawing.moves]);
        assert_false(drawing_has_move(&drawing));
        assert_reads_back(spots, rules, moves, drawing.moves);
    }
    free(moves);
}

static void every_child_is_found_on_the_drawing(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned game = 0; game < games_scale(200); game++) {
        Rules rules = game % 2 ? RULES_NORMAL : RULES_BLACK_WHITE;
        Drawing drawing;
        DrawingMove move;
        games_random(&drawing, 6, 8 + random_below(&seed, 8), rules, &seed);
        Position position = drawing_position(&drawing);
        Position *children = NULL;
        size_t count = 0;
        assert_true(position_children(&position, rules, SIZE_MAX, &children, &count));
        assert_false(drawing_find_move(&drawing, rules, &position, &move));
        for (size_t i = 0; i < count; i++) {
            Drawing after = drawing;
            assert_true(drawing_find_move(&drawing, rules, &children[i], &move));
            drawing_play(&after, &move);
            Position reached = drawing_position(&after);
            assert_true(drawing_positions_match(&reached, &children[i]));
            position_free(&reached);
            position_free(&children[i]);
        }
        free(children);
        position_free(&position);
    }
}

static bool count_move(void *moves, const DrawingMove *move) {
    (void)move;
    return ++*(size_t *)moves < 100000;
}

static void equal_boundaries_are_divided_by_number(void **state) {
    (void)state;
    Drawing drawing;
    drawing_start(&drawing, 120);
    for (unsigned spot = 1; spot <= 60; spot++) {
        unsigned corner = drawing_corner(spot, 0);
        drawing_play(&drawing, &(DrawingMove){.from = corner, .to = corner, .new_spot = true});
    }
    size_t moves = 0;
    assert_true(drawing_visit_moves(&drawing, RULES_NORMAL, count_move, &moves));
    /* Two kinds of split, joins of the three pairs of kinds, and one move inside each loop. */
    assert_int_equal(moves, 2 * 60 * 61 + (4 + 2 + 1) + 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_mean_what_the_notation_says),
        cmocka_unit_test(an_unmarked_end_has_its_lower_neighbour_on_the_left),
        cmocka_unit_test(later_moves_settle_an_ambiguous_one),
        cmocka_unit_test(a_list_can_choose_the_sides_of_the_ends),
        cmocka_unit_test(illegal_moves_are_named_with_the_reason),
        cmocka_unit_test(badly_written_records_are_refused_with_their_column),
        cmocka_unit_test(records_are_told_from_other_targets),
        cmocka_unit_test(random_games_read_back_to_the_same_positions),
        cmocka_unit_test(every_child_is_found_on_the_drawing),
        cmocka_unit_test(equal_boundaries_are_divided_by_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
