/* The search against a plain brute force, and against values that other programs found. */
#include <stdlib.h>

#include "base/random.h"
#include "game/drawing/drawing_position.h"
#include "game/position/notation.h"
#include "search/plan.h"
#include "support/games.h"
#include "support/slow.h"

static Search *create(Rules rules) {
    return search_create(&(SearchSetup){.rules = rules, .memory = 64 << 20});
}

static Answer solve(Search *search, const Position *position, bool nimber) {
    Plan *plan = plan_create(search, position, nimber);
    Error error;
    if (!plan_run(plan, UINT64_MAX, &error))
        fail_msg("%s: %s", notation_write(position), error.message);
    Answer answer = plan_answer(plan);
    plan_destroy(plan);
    return answer;
}

static void assert_solves_to(Search *search, Rules rules, const Position *position, Value value) {
    bool misere = rules_misere(rules);
    bool win = misere ? value.misere_win : value.nimber != 0;
    if (solve(search, position, false).outcome != (win ? OUTCOME_WIN : OUTCOME_LOSS))
        fail_msg("%s, %s: expected a %s", notation_write(position), rules_name(rules),
                 win ? "win" : "loss");
    if (!misere && solve(search, position, true).nimber != (int)value.nimber)
        fail_msg("%s, %s: expected nimber %u", notation_write(position), rules_name(rules),
                 value.nimber);
}

static void check_random_positions(unsigned cases, unsigned lives, bool on_drawings) {
    uint64_t seed = games_seed();
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        Valuer valuer = {.rules = rules};
        Search *search = NULL;
        for (unsigned i = 0; i < games_scale(cases); i++) {
            /* A new search must find everything itself; an old one leans on its table. */
            if (i % 10 == 0) {
                if (search)
                    search_destroy(search);
                search = create(valuer.rules);
            }
            Drawing drawing;
            games_random(&drawing, 3 + random_below(&seed, 4), lives, valuer.rules, &seed);
            Position position = drawing_position(&drawing);
            assert_solves_to(search, valuer.rules, &position,
                             on_drawings ? slow_value(&valuer, &drawing)
                                         : slow_position_value(&valuer, &position));
            position_free(&position);
        }
        search_destroy(search);
        slow_forget(&valuer);
    }
}

static void agrees_with_brute_force_on_numbered_spots(void **state) {
    (void)state;
    check_random_positions(30, 7, true);
}

static void agrees_with_brute_force_on_whole_positions(void **state) {
    (void)state;
    check_random_positions(40, 10, false);
}

static void finds_the_known_nimbers_of_small_starts(void **state) {
    (void)state;
    static const unsigned normal[] = {0, 0, 1, 1, 1, 0, 0, 0, 1};
    static const unsigned black_white[] = {2, 2, 1, 0, 1};
    for (int bare = 0; bare <= 1; bare++) {
        Rules rules = bare ? RULES_BLACK_WHITE : RULES_NORMAL;
        Search *search = create(rules);
        for (unsigned spots = 1; spots <= (bare ? 5 : 9); spots++) {
            Position start = position_start(spots);
            Value value = {.nimber = (bare ? black_white : normal)[spots - 1]};
            assert_solves_to(search, rules, &start, value);
            position_free(&start);
        }
        search_destroy(search);
    }
}

/* Rows are a position, then a nimber or a misere outcome or both. */
static void check_table(const char *name, Rules rules) {
    FILE *file = games_reference(name);
    Search *search = create(rules);
    char line[1024];
    unsigned rows = 0;
    while (fgets(line, sizeof line, file)) {
        if (line[0] == '#' || (rows++ % 25 && games_hurried()))
            continue;
        char *tab = strchr(line, '\t');
        *tab = '\0';
        Value value = {.nimber = (unsigned)strtoul(tab + 1, NULL, 10),
                       .misere_win = strstr(tab + 1, "win") != NULL};
        Position position = games_parse(line);
        assert_solves_to(search, rules, &position, value);
        position_free(&position);
    }
    assert_true(rows > 100);
    search_destroy(search);
    (void)fclose(file);
}

static void reproduces_the_reference_tables(void **state) {
    (void)state;
    static const char *const tables[RULES_COUNT] = {[RULES_NORMAL] = "nimbers.tsv",
                                                    [RULES_MISERE] = "misere.tsv",
                                                    [RULES_BLACK_WHITE] = "black-white.tsv",
                                                    [RULES_BLACK_WHITE_MISERE] = "black-white.tsv"};
    for (Rules rules = 0; rules < RULES_COUNT; rules++)
        check_table(tables[rules], rules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_brute_force_on_numbered_spots),
        cmocka_unit_test(agrees_with_brute_force_on_whole_positions),
        cmocka_unit_test(finds_the_known_nimbers_of_small_starts),
        cmocka_unit_test(reproduces_the_reference_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
