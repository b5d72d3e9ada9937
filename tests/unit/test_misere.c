/* Reduced canonical trees, their codes, and the keys and moves of misere sums. */
#include <stdlib.h>

#include "base/random.h"
#include "game/drawing/drawing_position.h"
#include "game/key_text.h"
#include "game/misere/misere.h"
#include "support/games.h"
#include "support/slow.h"

static RctId tree_with(RctPool *pool, const RctId *options, size_t count) {
    size_t depth = pool->depth;
    for (size_t i = 0; i < count; i++)
        rct_push(pool, options[i]);
    return rct_reduce(pool, depth);
}

#define TREE(...)                                                                                  \
    tree_with(&pool, (RctId[]){__VA_ARGS__}, sizeof((RctId[]){__VA_ARGS__}) / sizeof(RctId))

static void reversible_moves_go_only_under_the_proviso(void **state) {
    (void)state;
    RctPool pool = rct_pool_create();
    RctId two = TREE(0, 1);
    RctId three = TREE(two, 1, 0, 1);
    assert_int_equal(TREE(0), 1);
    assert_int_equal(three, two ^ 1);
    assert_int_equal(TREE(1), 0);
    assert_int_equal(TREE(1, two), 0);
    assert_int_equal(TREE(0, two, three), 1);
    assert_int_equal(TREE(0, 1, three), two);
    /* Each option has a move to the empty game, but none is a loss. */
    assert_true(TREE(two) > three);
    assert_true(TREE(two, three) > three);
    assert_int_equal(rct_sum(&pool, two, two), TREE(two, three));
    assert_int_equal(rct_sum(&pool, two, three), TREE(two, three) ^ 1);
    rct_pool_destroy(&pool);
}

static RctId tree_of(RctCache *rct_cache, const Position *position) {
    RctId sum = 0;
    for (size_t i = 0; i < position->count; i++)
        sum = rct_sum(&rct_cache->pool, sum, rct_cache_tree(rct_cache, position->lands[i]));
    return sum;
}

static void whole_games_have_the_published_numbers_of_trees(void **state) {
    (void)state;
    static const size_t published[] = {[2] = 5, [3] = 7, [4] = 35, [5] = 1203};
    for (unsigned spots = 2; spots <= 5; spots++) {
        RctCache rct_cache = rct_cache_create(RULES_MISERE);
        PositionSet all = games_whole(spots, RULES_MISERE);
        Dictionary seen = {0};
        for (size_t i = 0; i < all.count; i++) {
            RctId tree = tree_of(&rct_cache, &all.items[i]);
            if (!dictionary_find(&seen, &tree, sizeof tree))
                dictionary_add(&seen, &tree, sizeof tree, 0);
        }
        assert_int_equal(seen.count, published[spots]);
        dictionary_free(&seen);
        position_set_free(&all);
        rct_cache_destroy(&rct_cache);
    }
}

static void codes_mean_the_same_in_every_forest(void **state) {
    (void)state;
    PositionSet all = games_whole(4, RULES_MISERE);
    RctCache forwards = rct_cache_create(RULES_MISERE);
    RctCache backwards = rct_cache_create(RULES_MISERE);
    for (size_t i = all.count; i-- > 0;)
        (void)tree_of(&backwards, &all.items[i]);
    size_t renumbered = 0;
    for (size_t i = 0; i < all.count; i++) {
        RctId here = tree_of(&forwards, &all.items[i]);
        RctId there = tree_of(&backwards, &all.items[i]);
        renumbered += here != there;
        Key code = rct_cache_code(&forwards, here);
        assert_true(code.size && key_equal(code, rct_cache_code(&backwards, there)));
        assert_int_equal(summands_decode(&backwards.pool, code) ^ (here & 1), there);
    }
    assert_true(renumbered > 0);
    rct_cache_destroy(&forwards);
    rct_cache_destroy(&backwards);
    position_set_free(&all);
}

static void assert_written(Misere *misere, const char *position, const char *expected, bool odd) {
    Position parsed = games_parse(position);
    MisereSum whole = misere_sum(misere, &parsed);
    char text[NOTATION_LAND_SIZE];
    key_text(whole.key, text);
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
        size_t length = key_text((Key){bytes, size}, text);
        assert_true(length > 0 && length == strlen(text));
        free(bytes);
    }
}

static bool keep_child(void *context, const MisereMove *move) {
    Position *children = context;
    position_add(&children[move->child.odd], move->child.key);
    return true;
}

static unsigned value_of(Misere *misere, Dictionary *values, Key key) {
    const Definition *known = dictionary_find(values, key.bytes, key.size);
    if (known)
        return known->value;
    Position children[2] = {{0}};
    assert_true(misere_children(misere, key, keep_child, children));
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
            misere_rct_cache(misere)->small = small;
            Dictionary values = {0};
            for (unsigned i = 0; i < games_scale(40); i++) {
                Drawing drawing;
                games_random(&drawing, 5, 9, valuer.rules, &seed);
                Position position = drawing_position(&drawing);
                MisereSum whole = misere_sum(misere, &position);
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
