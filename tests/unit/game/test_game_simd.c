/* The vector code for small lands against the general code: the same moves in the same order, and
 * the same keys. */
#include <stdlib.h>

#include "base/random.h"
#include "game/movegen/movegen.h"
#include "game/position/notation.h"
#include "support/games.h"
#include "support/symmetric.h"

enum { MOVES_MAX = 3000 };

/* All that a visit shows, as bytes. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    unsigned moves_left;
} Log;

typedef struct {
    Movegen *fast, *general;
    Log logs[2];
    uint64_t seed;
    unsigned small; /* lands compared that were small */
} Pair;

static Pair pair_create(Rules rules, size_t memory, uint64_t seed) {
    if (!simd_supported())
        skip();
    Pair pair = {movegen_create(rules, memory), movegen_create(rules, 64 << 20), .seed = seed};
    movegen_forgo_vectors(pair.general);
    return pair;
}

static void pair_destroy(Pair *pair) {
    assert_true(pair->small > 0);
    movegen_destroy(pair->fast);
    movegen_destroy(pair->general);
    free(pair->logs[0].bytes);
    free(pair->logs[1].bytes);
}

static void log_bytes(Log *log, const void *bytes, size_t size) {
    log->bytes = alloc_reserve(log->bytes, &log->capacity, log->size + size, 1);
    memcpy(log->bytes + log->size, bytes, size);
    log->size += size;
}

static bool log_result(void *context, const MoveResult *result) {
    Log *log = context;
    const Move *move = &result->move;
    size_t fields[] = {result->curve, result->last, result->count,  move->from,
                       move->to,      move->region, move->new_spot, move->enclosed_untouched};
    log_bytes(log, fields, sizeof fields);
    log_bytes(log, move->enclosed, move->enclosed_count * sizeof *move->enclosed);
    for (size_t i = 0; i < result->count; i++) {
        Key key = result->lands[i];
        log_bytes(log, &key.size, sizeof key.size);
        log_bytes(log, key.bytes, key.size < SKELETON_PADDED ? SKELETON_PADDED : key.size);
        log_bytes(log, &result->skeletons[i]->symmetries, 1);
    }
    return --log->moves_left > 0;
}

static bool is_small(Key key) {
    MoveList *move_list = calloc(1, sizeof *move_list);
    SimdMoveList small;
    assert_true(key_to_land(key, &move_list->land));
    links_find(&move_list->land, &move_list->links);
    bool fits = simd_list_fill(&small, move_list);
    free(move_list);
    return fits;
}

static void compare_moves(Pair *pair, Key key) {
    if (!is_small(key))
        return;
    pair->small++;
    Log *logs = pair->logs;
    for (unsigned i = 0; i < 2; i++) {
        logs[i].size = 0;
        logs[i].moves_left = MOVES_MAX;
        (void)movegen_results(i ? pair->general : pair->fast, key, 0, log_result, &logs[i]);
    }
    if (!key_equal((Key){logs[0].bytes, logs[0].size}, (Key){logs[1].bytes, logs[1].size}))
        fail_msg("%s: the moves differ", notation_write(&(Position){.count = 1, .lands = &key}));
}

/* Picks one of the children's largest lands at random. */
typedef struct {
    uint64_t *seed;
    unsigned seen;
    Position land;
} Pick;

static bool pick_land(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Pick *pick = context;
    if (!count || random_below(pick->seed, ++pick->seen))
        return pick->seen < MOVES_MAX;
    size_t largest = 0;
    for (size_t i = 1; i < count; i++)
        largest = lands[i].size > lands[largest].size ? i : largest;
    position_free(&pick->land);
    position_add(&pick->land, lands[largest]);
    return true;
}

/* Compares each land of a random game, and frees `position`. */
static void compare_game(Pair *pair, Position position) {
    while (position.count) {
        compare_moves(pair, position.lands[0]);
        Pick pick = {.seed = &pair->seed};
        (void)movegen_visit(pair->fast, position.lands[0], pick_land, &pick);
        position_free(&position);
        position = pick.land;
    }
}

static void whole_games_have_the_same_moves(void **state) {
    (void)state;
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        Pair pair = pair_create(rules, 64 << 20, 0);
        unsigned spots = (games_hurried() ? 4U : 5U) + (games_scale(1) > 1);
        PositionSet game = games_whole(spots - rules_black_white(rules), rules);
        for (size_t i = 0; i < game.count; i++) {
            if (game.items[i].count == 1)
                compare_moves(&pair, game.items[i].lands[0]);
        }
        position_set_free(&game);
        pair_destroy(&pair);
    }
}

static void random_games_have_the_same_moves(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (Rules rules = 0; rules < RULES_COUNT; rules++) {
        /* In misere play, the cache keeps forgetting. */
        Pair pair = pair_create(rules, rules_misere(rules) ? 1 : 64 << 20, random_next(&seed));
        for (unsigned game = 0; game < games_scale(20); game++)
            compare_game(&pair, position_start(6 + random_below(&seed, game % 4 ? 12 : 40)));
        pair_destroy(&pair);
    }
}

static void symmetric_lands_have_the_same_moves(void **state) {
    (void)state;
    Pair pair = pair_create(RULES_BLACK_WHITE, 64 << 20, games_seed());
    for (unsigned round = 0; round < games_scale(SYMMETRIC_KINDS); round++) {
        for (unsigned size = SYMMETRIC_SMALL - 1; size <= SYMMETRIC_SMALL; size++) {
            char *text = symmetric_land(round % SYMMETRIC_KINDS, size);
            compare_game(&pair, games_parse(text));
            free(text);
        }
    }
    pair_destroy(&pair);
}

/* Random play seldom gives a region both a boundary that fixes its direction and one that can be
 * turned, with pivots that only the counts beyond them tell apart. */
static void turnable_boundaries_have_the_same_moves(void **state) {
    (void)state;
    static const char *const HANDED[] = {"2", "112122", "1a1a2", "1Y2|0*2.Y", "2a1aY|1Y"};
    static const char *const TURNABLE[] = {"AB",      "1A1B",     "aAaB",      "A12B12",
                                           "1A2B",    "A1B",      "aAabBb",    "A.B",
                                           "12A.21B", "1aAa1bBb", "112A.112B", "a1aAb1bB"};
    static const char *const BEYOND[] = {"0.A|0*2.B", "0*2.A|0.B", "1A|1B"};
    Pair pair = pair_create(RULES_NORMAL, 64 << 20, games_seed());
    for (size_t i = 0; i < sizeof HANDED / sizeof *HANDED; i++) {
        for (size_t j = 0; j < sizeof TURNABLE / sizeof *TURNABLE; j++) {
            for (size_t k = 0; k < sizeof BEYOND / sizeof *BEYOND; k++) {
                char text[100];
                (void)snprintf(text, sizeof text, "%s|0*2.%s.%s", BEYOND[k], TURNABLE[j],
                               HANDED[i]);
                compare_game(&pair, games_parse(text));
            }
        }
    }
    pair_destroy(&pair);
}

static void lands_at_the_limits_have_the_same_moves(void **state) {
    (void)state;
    static const char *const LANDS[] = {
        "0*3.111111111111111111111111112",                     /* corners */
        "0*2.1.1.1.1.2.2.2.2.12.12.22.22.122",                 /* boundaries */
        "0*2.A.B.C.D|0.A.E|0.B.F|0.C.G|0.D.H|0.E|0.F|0.G|0.H", /* regions, all slots */
        "0.A.B.C.D.E.F|0.A|0*2.B|0*3.C|0*4.D|0*5.E|0*6.F",     /* too many symmetries to list */
        "0.ABCDEFGHIJKL|1LKJIHGFEDCBA2",                       /* far pivots */
    };
    Pair pair = pair_create(RULES_BLACK_WHITE, 64 << 20, games_seed());
    for (size_t i = 0; i < sizeof LANDS / sizeof *LANDS; i++)
        compare_game(&pair, games_parse(LANDS[i]));
    pair_destroy(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_games_have_the_same_moves),
        cmocka_unit_test(random_games_have_the_same_moves),
        cmocka_unit_test(symmetric_lands_have_the_same_moves),
        cmocka_unit_test(turnable_boundaries_have_the_same_moves),
        cmocka_unit_test(lands_at_the_limits_have_the_same_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
