/* The lemmas, and simplifying by them, against a brute force that knows nothing of pendants. */
#include <stdlib.h>
#include <xxhash.h>

#include "base/random.h"
#include "game/answer.h"
#include "game/drawing/drawing_position.h"
#include "game/pendant/simplify.h"
#include "game/position/notation.h"
#include "lemmas/classes.h"
#include "support/games.h"
#include "support/slow.h"

static bool is_lemma(const LemmaTable *table, uint32_t index) {
    return table->lemmas[index].replacement != index;
}

/* Fails unless `real` plays as `other` plus a heap. The land `22` is a heap of one. */
static void assert_plays_as(Valuer *valuer, const Position *real, const Position *other,
                            unsigned heap) {
    bool misere = rules_misere(valuer->rules);
    Position one = games_parse("22");
    Position sum = position_copy(other);
    if (misere && heap)
        position_add(&sum, one.lands[0]);
    Value a = slow_position_value(valuer, real);
    Value b = slow_position_value(valuer, &sum);
    if (misere ? a.misere_win != b.misere_win : a.nimber != (b.nimber ^ heap))
        fail_msg("%s: %s is not %s + *%u", rules_name(valuer->rules), notation_write(real),
                 notation_write(other), heap);
    position_free(&one);
    position_free(&sum);
}

/* Writes a random position, in which some of the 2s have become the pivots that `pendant` has. */
static bool write_context(const char *pendant, Rules rules, uint64_t *seed, char *context) {
    Drawing drawing;
    games_random(&drawing, 2 + random_below(seed, 3), 4 + random_below(seed, 3), rules, seed);
    Position position = drawing_position(&drawing);
    char *text = notation_write(&position);
    char *end = context;
    for (const char *at = text; *at; at++) {
        /* Lands are joined, and the letters must differ from the pendant's. */
        *end++ = (char)(*at == '+' ? '\0' : *at >= 'A' && *at <= 'H' ? *at + 'M' - 'A' : *at);
    }
    *end = '\0';
    free(text);
    position_free(&position);
    for (const char *pivot = "XY"; *pivot && strchr(pendant, *pivot); pivot++) {
        char *two = strchr(context + random_below(seed, (unsigned)strlen(context)), '2');
        if (!two || (two > context && two[-1] == '*'))
            return false;
        *two = *pivot;
    }
    return true;
}

static bool join(const char *pendant, const char *context, const char *beside, Position *position) {
    char text[256];
    Error error;
    int length = snprintf(text, sizeof text, "%s|%s%s", pendant, context, beside);
    return notation_parse(text, (size_t)length, position, &error);
}

static void a_pendant_plays_as_its_replacement_in_random_contexts(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        const LemmaTable *table = lemma_table(rules);
        Valuer valuer = {.rules = rules};
        for (unsigned tried = 0; tried < games_scale(60);) {
            uint32_t index = random_below(&seed, table->count);
            if (!is_lemma(table, index))
                continue;
            LemmaText lemma = lemma_text(rules, index);
            const char *beside = rules_misere(rules) && tried % 3 == 0 ? "+AB|A2B" : "";
            char context[128];
            Position real;
            Position replaced;
            if (!write_context(lemma.pendant, rules, &seed, context) ||
                !join(lemma.pendant, context, beside, &real))
                continue;
            if (position_lives(&real) <= (rules_black_white(rules) ? 10U : 12U)) {
                assert_true(join(lemma.replacement, context, beside, &replaced));
                assert_plays_as(&valuer, &real, &replaced, lemma.heap);
                position_free(&replaced);
                tried++;
            }
            position_free(&real);
        }
        slow_forget(&valuer);
    }
}

static void a_simplified_position_plays_as_the_real_one(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        Simplifier *simplifier = simplifier_create(rules);
        Valuer valuer = {.rules = rules};
        for (unsigned changed = 0; changed < games_scale(30);) {
            Drawing drawing;
            games_random(&drawing, 4 + random_below(&seed, 4), 10, rules, &seed);
            Position real = drawing_position(&drawing);
            Position simplified;
            Position again;
            unsigned heap = simplify_position(simplifier, &real, &simplified);
            assert_int_equal(simplify_position(simplifier, &simplified, &again), 0);
            games_assert_equal(&again, &simplified, "simplifying twice");
            assert_true(position_lives(&simplified) <= position_lives(&real));
            if (position_compare(&real, &simplified) != 0) {
                assert_plays_as(&valuer, &real, &simplified, heap);
                changed++;
            }
            position_free(&real);
            position_free(&simplified);
            position_free(&again);
        }
        slow_forget(&valuer);
        simplifier_destroy(simplifier);
    }
}

typedef struct {
    Simplifier *plain;
    uint64_t hash;
    unsigned heaps;
} Children;

static bool add_simplified(void *context, const MoveResult *result, unsigned heap) {
    Children *children = context;
    for (size_t i = 0; i < result->count; i++)
        children->hash =
            XXH3_64bits_withSeed(result->lands[i].bytes, result->lands[i].size, children->hash);
    children->hash += heap;
    children->heaps += heap;
    return true;
}

static bool add_real(void *context, const MoveResult *result) {
    Children *children = context;
    unsigned heap = 0;
    for (size_t i = 0; i < result->count; i++) {
        Simplified land = simplify_land(children->plain, result->lands[i]);
        children->hash = XXH3_64bits_withSeed(land.key.bytes, land.key.size, children->hash);
        heap ^= land.heap;
    }
    children->hash += heap;
    return true;
}

/* The cache is so small that it is often full. */
static void remembered_steps_give_what_fresh_ones_do(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    Simplifier *simplifier = simplifier_create(RULES_NORMAL);
    Movegen *movegen = movegen_create(RULES_NORMAL, 0);
    Children cached = {0};
    Children fresh = {.plain = simplifier_create(RULES_NORMAL)};
    for (unsigned i = 0; i < games_scale(400); i++) {
        Drawing drawing;
        unsigned spots = 6 + random_below(&seed, 12);
        games_random(&drawing, spots, 3 * spots - 3 - random_below(&seed, spots), RULES_NORMAL,
                     &seed);
        Position position = drawing_position(&drawing);
        for (size_t j = 0; j < position.count; j++) {
            assert_true(
                simplify_moves(simplifier, movegen, position.lands[j], 0, add_simplified, &cached));
            assert_true(movegen_results(movegen, position.lands[j], 0, add_real, &fresh));
        }
        if (cached.hash != fresh.hash)
            fail_msg("%s", notation_write(&position));
        position_free(&position);
    }
    assert_true(cached.heaps > 0);
    assert_true(games_hurried() || movegen_skeletons(movegen)->generation > 0);
    movegen_destroy(movegen);
    simplifier_destroy(simplifier);
    simplifier_destroy(fresh.plain);
}

/* Classes are found here from the rules alone. Large pendants are left to the certificates. */
static void the_built_in_lemmas_join_members_of_one_class(void **state) {
    (void)state;
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        const LemmaTable *table = lemma_table(rules);
        Classes *classes = classes_create(rules);
        unsigned checked = 0;
        for (uint32_t i = 0; i < table->count; i++) {
            Land marked;
            assert_true(key_to_land(lemma_key(table, i), &marked));
            unsigned marks = strchr(lemma_text(rules, i).pendant, 'Y') ? 27 : 12;
            if (!is_lemma(table, i) || land_lives(&marked) - marks > (games_hurried() ? 6U : 8U))
                continue;
            ClassId replacement =
                classes_of_land(classes, lemma_key(table, table->lemmas[i].replacement));
            if (classes_of_land(classes, lemma_key(table, i)) !=
                classes_add_heap(classes, replacement, table->lemmas[i].heap))
                fail_msg("%s: %s", rules_name(rules), lemma_text(rules, i).pendant);
            checked++;
        }
        assert_true(checked > 50);
        classes_destroy(classes);
    }
}

static void assert_simplifies(const char *text, const char *expected, unsigned heap) {
    Simplifier *simplifier = simplifier_create(RULES_NORMAL);
    Position real = games_parse(text);
    Position wanted = games_parse(expected);
    Position simplified;
    assert_int_equal(simplify_position(simplifier, &real, &simplified), heap);
    games_assert_equal(&simplified, &wanted, text);
    position_free(&real);
    position_free(&wanted);
    position_free(&simplified);
    simplifier_destroy(simplifier);
}

/* Shue found the true ones by hand. That `12.A` is `2A` is in print, and false. */
static void finds_the_known_equalities(void **state) {
    (void)state;
    assert_simplifies("0*9.A|0.A", "0*9.A|2A", 0);
    assert_simplifies("0*9.A|1A", "0*9.A|2A", 1);
    assert_simplifies("0*9.AB|22.AB", "0*9.AB|2AB", 1);
    assert_simplifies("0*9.A|12.A", "0*9.A|12.A", 0);
}

static Fact only_the_real_land(void *real, Key key) {
    return key_equal(key, *(const Key *)real) ? (Fact){.excluded = 1} : (Fact){0};
}

static void a_fact_is_found_under_either_key(void **state) {
    (void)state;
    Position real = games_parse("0*9.A|1A");
    for (Rules rules = 0; rules <= RULES_MISERE; rules++) {
        Answerer *answerer = answerer_create(rules);
        assert_int_equal(answerer_answer(answerer, &real, only_the_real_land, real.lands).outcome,
                         OUTCOME_WIN);
        Key key = real.lands[0];
        Fact fact = {.excluded = 0x5};
        answerer_rekey(answerer, &key, &fact);
        assert_false(key_equal(key, real.lands[0]));
        assert_int_equal(fact.excluded, 0xA);
        answerer_destroy(answerer);
    }
    position_free(&real);
}

/* Databases are keyed anew only when the version rises. */
static void the_version_rises_with_the_table(void **state) {
    (void)state;
    const uint8_t *first = (const uint8_t *)lemma_table(0);
    const LemmaTable *last = lemma_table(RULES_COUNT - 1);
    assert_int_equal(PENDANT_VERSION, 1);
    assert_int_equal(
        XXH3_64bits(first, (size_t)((const uint8_t *)(last->lemmas + last->count) - first)),
        0x4b5aa4f7d3af6933);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendant_plays_as_its_replacement_in_random_contexts),
        cmocka_unit_test(a_simplified_position_plays_as_the_real_one),
        cmocka_unit_test(remembered_steps_give_what_fresh_ones_do),
        cmocka_unit_test(the_built_in_lemmas_join_members_of_one_class),
        cmocka_unit_test(finds_the_known_equalities),
        cmocka_unit_test(a_fact_is_found_under_either_key),
        cmocka_unit_test(the_version_rises_with_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
