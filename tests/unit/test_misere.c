/* Reduced canonical trees, their codes, and the keys and moves of misere sums. */
#include <stdlib.h>

#include "base/random.h"
#include "game/drawing_position.h"
#include "game/misere.h"
#include "game/notation.h"
#include "support/games.h"
#include "support/slow.h"

static Tree tree_with(Forest *forest, const Tree *options, size_t count) {
    size_t depth = forest->depth;
    for (size_t i = 0; i < count; i++)
        forest_push(forest, options[i]);
    return forest_reduce(forest, depth);
}

#define TREE(...)                                                                                  \
    tree_with(&forest, (Tree[]){__VA_ARGS__}, sizeof((Tree[]){__VA_ARGS__}) / sizeof(Tree))

static void reversible_moves_go_only_under_the_proviso(void **state) {
    (void)state;
    Forest forest = forest_create();
    Tree two = TREE(0, 1);
    Tree three = TREE(two, 1, 0, 1);
    assert_int_equal(TREE(0), 1);
    assert_int_equal(three, two ^ 1);
    assert_int_equal(TREE(1), 0);
    assert_int_equal(TREE(1, two), 0);
    assert_int_equal(TREE(0, two, three), 1);
    assert_int_equal(TREE(0, 1, three), two);
    /* Each option has a move to the empty game, but none is a loss. */
    assert_true(TREE(two) > three);
    assert_true(TREE(two, three) > three);
    assert_int_equal(forest_sum(&forest, two, two), TREE(two, three));
    assert_int_equal(forest_sum(&forest, two, three), TREE(two, three) ^ 1);
    forest_destroy(&forest);
}

static Tree tree_of(Grove *grove, const Position *position) {
    Tree sum = 0;
    for (size_t i = 0; i < position->count; i++)
        sum = forest_sum(&grove->forest, sum, grove_tree(grove, position->lands[i]));
    return sum;
}

static void whole_games_have_the_published_numbers_of_trees(void **state) {
    (void)state;
    static const size_t published[] = {[2] = 5, [3] = 7, [4] = 35, [5] = 1203};
    for (unsigned spots = 2; spots <= 5; spots++) {
        Grove grove = grove_create(RULES_MISERE);
        PositionSet all = games_whole(spots, RULES_MISERE);
        Dictionary seen = {0};
        for (size_t i = 0; i < all.count; i++) {
            Tree tree = tree_of(&grove, &all.items[i]);
            if (!dictionary_find(&seen, &tree, sizeof tree))
                dictionary_add(&seen, &tree, sizeof tree, 0);
        }
        assert_int_equal(seen.count, published[spots]);
        dictionary_free(&seen);
        position_set_free(&all);
        grove_destroy(&grove);
    }
}

static void codes_mean_the_same_in_every_forest(void **state) {
    (void)state;
    PositionSet all = games_whole(4, RULES_MISERE);
    Grove forwards = grove_create(RULES_MISERE);
    Grove backwards = grove_create(RULES_MISERE);
    for (size_t i = all.count; i-- > 0;)
        (void)tree_of(&backwards, &all.items[i]);
    size_t renumbered = 0;
    for (size_t i = 0; i < all.count; i++) {
        Tree here = tree_of(&forwards, &all.items[i]);
        Tree there = tree_of(&backwards, &all.items[i]);
        renumbered += here != there;
        Key code = grove_code(&forwards, here);
        assert_true(code.size && key_equal(code, grove_code(&backwards, there)));
        assert_int_equal(summands_decode(&backwards.forest, code) ^ (here & 1), there);
    }
    assert_true(renumbered > 0);
    grove_destroy(&forwards);
    grove_destroy(&backwards);
    position_set_free(&all);
}

static void assert_written(Misere *misere, const char *position, const char *expected, bool odd) {
    Position parsed = games_parse(position);
    Whole whole = misere_whole(misere, &parsed);
    char text[NOTATION_LAND_SIZE];
    notation_write_key(whole.key, text);
    assert_string_equal(text, expected);
    assert_int_equal(whole.odd, odd);
    position_free(&parsed);
}

static void keys_hold_large_lands_and_even_trees(void **state) {
    (void)state;
    Misere *misere = misere_create(RULES_MISERE, MISERE_MEMORY);
    assert_written(misere, "!", "!", false);
    assert_written(misere, "0+22", "!", true);
    assert_written(misere, "0*5+22+22+0*5", "0*5+0*5", false);
    assert_written(misere, "2AB|AB+0*6+1AB|AB+0*2", "0*6+{*2}+*2+*2", true);
    misere_destroy(misere);
}

static void any_bytes_can_be_written(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned i = 0; i < games_scale(3000); i++) {
        size_t size = 1 + random_below(&seed, 40);
        uint8_t *bytes = alloc_zeroed(size, 1);
        for (size_t at = 0; at < size; at++)
            bytes[at] = (uint8_t)random_below(&seed, at || i % 2 ? 256 : 16);
        char text[NOTATION_LAND_SIZE];
        size_t length = notation_write_key((Key){bytes, size}, text);
        assert_true(length > 0 && length == strlen(text));
        free(bytes);
    }
}

static bool keep_child(void *context, const WholeMove *move) {
    Position *children = context;
    position_add(&children[move->child.odd], move->child.key);
    return true;
}

static unsigned value_of(Misere *misere, Dictionary *values, Key key) {
    const Definition *known = dictionary_find(values, key.bytes, key.size);
    if (known)
        return known->value;
    Position children[2] = {{0}};
    assert_true(misere_visit(misere, key, false, keep_child, children));
    unsigned reached = misere_is(key, SUMMANDS_NONE);
    for (unsigned odd = 0; odd < 2; odd++) {
        for (size_t i = 0; i < children[odd].count; i++)
            reached |= 1U << (value_of(misere, values, children[odd].lands[i]) ^ odd);
        position_free(&children[odd]);
    }
    dictionary_add(values, key.bytes, key.size, (uint32_t)__builtin_ctz(~reached));
    return (unsigned)__builtin_ctz(~reached);
}

/* With lower thresholds, positions that a brute force can reach mix lands and trees. The Misere has
 * no memory to spare, so its trees are numbered anew at every visit. */
static void outcomes_do_not_depend_on_which_lands_are_small(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned bare = 0; bare < 2; bare++) {
        Valuer valuer = {.rules = bare ? RULES_BLACK_WHITE_MISERE : RULES_MISERE};
        for (unsigned small = 0; small <= 6; small += 2) {
            Misere *misere = misere_create(valuer.rules, 0);
            misere_grove(misere)->small = small;
            Dictionary values = {0};
            for (unsigned i = 0; i < games_scale(40); i++) {
                Drawing drawing;
                games_random(&drawing, 5, 9, valuer.rules, &seed);
                Position position = drawing_position(&drawing);
                Whole whole = misere_whole(misere, &position);
                Position key = {0};
                position_add(&key, whole.key);
                if ((value_of(misere, &values, key.lands[0]) != whole.odd) !=
                    slow_position_value(&valuer, &position).misere_win)
                    fail_msg("%s, small up to %u lives", notation_write(&position), small);
                position_free(&key);
                position_free(&position);
            }
            dictionary_free(&values);
            misere_destroy(misere);
        }
        slow_forget(&valuer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reversible_moves_go_only_under_the_proviso),
        cmocka_unit_test(whole_games_have_the_published_numbers_of_trees),
        cmocka_unit_test(codes_mean_the_same_in_every_forest),
        cmocka_unit_test(keys_hold_large_lands_and_even_trees),
        cmocka_unit_test(any_bytes_can_be_written),
        cmocka_unit_test(outcomes_do_not_depend_on_which_lands_are_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
