/* The checker's own idea of the game, against figures that other programs found. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "check/intern.h"
#include "check/isomorphism.h"
#include "check/move.h"
#include "check/text.h"

static Sum *parse(const char *text) {
    Sum *sum = memory_or_exit(malloc(sizeof *sum));
    const char *fault = text_read(text, sum);
    if (fault)
        fail_msg("%s: %s", text, fault);
    return sum;
}

/* A brute force that remembers the nimber of every land. */
typedef struct {
    bool black_white;
    Intern lands;
    int *nimbers;
} Brute;

typedef struct {
    Brute *brute;
    const Land *land;
    Sum *child;
    uint64_t reached;
} Node;

static int brute_sum(Brute *brute, const Sum *sum);

static bool brute_child(void *context, const Move *move) {
    Node *node = context;
    move_play(node->land, move, node->child);
    node->reached |= UINT64_C(1) << brute_sum(node->brute, node->child);
    return true;
}

static int brute_land(Brute *brute, const Land *land) {
    int number = intern_find_land(&brute->lands, land);
    if (number != UNKNOWN)
        return brute->nimbers[number];
    Node node = {.brute = brute, .land = land, .child = memory_or_exit(malloc(sizeof(Sum)))};
    move_each(land, brute->black_white, brute_child, &node);
    free(node.child);
    brute->nimbers = memory_grow(brute->nimbers, brute->lands.count, sizeof(int));
    number = intern_add(&brute->lands, land->hash, memory_copy_land(land));
    return brute->nimbers[number] = mex(node.reached);
}

static int brute_sum(Brute *brute, const Sum *sum) {
    int nimber = 0;
    for (int i = 0; i < sum->count; i++)
        nimber ^= brute_land(brute, &sum->lands[i]);
    return nimber;
}

static int brute_text(Brute *brute, const char *text) {
    Sum *sum = parse(text);
    int nimber = brute_sum(brute, sum);
    free(sum);
    return nimber;
}

static void brute_free(Brute *brute) {
    for (size_t i = 0; i < brute->lands.count; i++)
        free((void *)brute->lands.items[i]);
    free(brute->lands.items);
    free(brute->lands.slots);
    free(brute->nimbers);
}

static void small_starts_have_their_known_nimbers_and_counts_of_lands(void **state) {
    (void)state;
    const char *starts[] = {"0", "0*2", "0*3", "0*4"};
    const int nimbers[2][4] = {{0, 0, 1, 1}, {2, 2, 1, 0}};
    /* In the whole game from four spots, by the solver's canonical form. */
    const size_t lands[2] = {1195, 1227};
    for (int black_white = 0; black_white < 2; black_white++) {
        Brute brute = {.black_white = black_white};
        brute_text(&brute, "0*4");
        assert_int_equal(brute.lands.count, lands[black_white]);
        for (int i = 0; i < 4; i++)
            assert_int_equal(brute_text(&brute, starts[i]), nimbers[black_white][i]);
        brute_free(&brute);
    }
}

static void agree_with_reference(const char *path, bool black_white) {
    FILE *file = fopen(path, "r");
    if (!file)
        skip();
    Brute brute = {.black_white = black_white};
    int compared = 0;
    for (char line[500]; fgets(line, sizeof line, file);) {
        char *rest = line;
        const char *position = strsep(&rest, "\t\n");
        if (*position == '#')
            continue;
        Sum *sum = parse(position);
        int lives = 0;
        for (int at = 0; at < sum->lands[0].size; at++)
            lives += sum->corners[at].twin >= at ? sum->corners[at].lives : 0;
        if (lives <= 10) {
            if (brute_sum(&brute, sum) != text_whole_number(strsep(&rest, "\t\n")))
                fail_msg("wrong nimber for %s", position);
            compared++;
        }
        free(sum);
    }
    assert_true(compared > 100);
    (void)fclose(file);
    brute_free(&brute);
}

static void normal_nimbers_agree_with_the_reference(void **state) {
    (void)state;
    agree_with_reference("tests/data/reference/nimbers.tsv", false);
}

static void black_white_nimbers_agree_with_the_reference(void **state) {
    (void)state;
    agree_with_reference("tests/data/reference/black-white.tsv", true);
}

static bool same_text(const char *first, const char *second) {
    Sum *a = parse(first);
    Sum *b = parse(second);
    assert_true(a->count == 1 && b->count == 1);
    bool same = same_land(a->lands, b->lands);
    /* With no colours to help, the pairing alone must come to the same answer. */
    a->lands->hash = b->lands->hash = 0;
    for (int at = 0; at < a->lands->size || at < b->lands->size; at++) {
        memset(a->corners[at].colour, 0, 2);
        memset(b->corners[at].colour, 0, 2);
    }
    assert_int_equal(same_land(a->lands, b->lands), same);
    assert_int_equal(same_land(b->lands, a->lands), same);
    free(a);
    free(b);
    return same;
}

static void spellings_of_one_land_are_the_same(void **state) {
    (void)state;
    assert_true(same_text("0.0.AB|0.AB", "0.DC|CD.0*2"));
    assert_true(same_text("1a2aA|2A", "n(30)2|Z(30)m(13)2m(13)1"));
    assert_true(same_text("12A.12B|0.A|2B", "21A.21B|0.A|2B"));
    assert_true(same_text("1ABC|2ABC", "1ABC|2CBA"));
    assert_true(same_text("2.A|1aa.AB|B", "2A|12.2A"));
}

static void different_lands_are_never_the_same(void **state) {
    (void)state;
    assert_false(same_text("12A.12B|0.A|2B", "12A.21B|0.A|2B"));
    assert_false(same_text("1ABC|2ABC", "1ABC|2BAC"));
    assert_false(same_text("0*2.A|0*3.1A", "0*3.A|0*2.1A"));
    assert_false(same_text("222.222", "222222"));
    assert_false(same_text("1122", "1212"));
    assert_false(same_text("1a1a22", "1a2a12"));
    assert_false(same_text("1.A.B|1.A|1.B", "1.A|1.A.B.1|2B"));
    assert_false(same_text("1.1.A|1.A", "1.A|11.A"));
}

static bool count_move(void *context, const Move *move) {
    (void)move;
    return ++*(int *)context < 1000000;
}

static void symmetric_lands_do_not_blow_up(void **state) {
    (void)state;
    char star[2][2000] = {"0*2", "0*2"};
    for (int which = 0; which < 2; which++) {
        char *end = star[which] + 3;
        for (int arm = 1; arm <= 40; arm++)
            end += sprintf(end, ".n(%d)", arm);
        for (int arm = 1; arm <= 40; arm++)
            end += sprintf(end, "|%s.n(%d)", arm < 40 ? "22" : which ? "1122" : "1212", arm);
    }
    assert_true(same_text(star[0], star[0]));
    assert_false(same_text(star[0], star[1]));
    Sum *sum = parse(star[0]);
    int moves = 0;
    assert_true(move_each(sum->lands, false, count_move, &moves));
    free(sum);
}

static void strings_that_are_no_position_are_refused(void **state) {
    (void)state;
    const char *bad[] = {"01",  "10",   "1A",    "1a",   "a1a1a", "abab", "A1A1",    "0.A.B|0.A.B",
                         "0*0", "0*2A", "1A+1A", "1a.a", "m(",    "1\"1", "0*99999", "1A|1A|1A"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        Sum sum;
        if (!text_read(bad[i], &sum))
            fail_msg("%s was read", bad[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_starts_have_their_known_nimbers_and_counts_of_lands),
        cmocka_unit_test(normal_nimbers_agree_with_the_reference),
        cmocka_unit_test(black_white_nimbers_agree_with_the_reference),
        cmocka_unit_test(spellings_of_one_land_are_the_same),
        cmocka_unit_test(different_lands_are_never_the_same),
        cmocka_unit_test(symmetric_lands_do_not_blow_up),
        cmocka_unit_test(strings_that_are_no_position_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
