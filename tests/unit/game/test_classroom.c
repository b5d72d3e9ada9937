/* The counting formulas, planarity and reachability, each against a search. */
#include <stdlib.h>

#include "base/random.h"
#include "game/analysis/game_counts.h"
#include "game/analysis/planar.h"
#include "game/analysis/reachability.h"
#include "game/drawing/drawing_position.h"
#include "game/position/links.h"
#include "game/position/notation.h"
#include "game/record/replay.h"
#include "support/games.h"
#include "support/respell.h"
#include "support/slow.h"

static void lengths_agree_with_search(void **state) {
    (void)state;
    Valuer valuer = {.rules = RULES_NORMAL};
    for (unsigned spots = 1; spots <= 4; spots++) {
        Position start = position_start(spots);
        Value value = slow_position_value(&valuer, &start);
        assert_int_equal(value.shortest, game_counts(VARIANT_STANDARD, spots).shortest);
        assert_int_equal(value.longest, game_counts(VARIANT_STANDARD, spots).longest);
        position_free(&start);
    }
    slow_forget(&valuer);
}

typedef struct {
    Drawing start;
    unsigned by_ends;
    PositionSet distinct;
} Openings;

static bool count_opening(void *context, const DrawingMove *move) {
    Openings *openings = context;
    Drawing after = openings->start;
    drawing_play(&after, move);
    openings->by_ends += !memchr(move->enclosed, true, sizeof move->enclosed);
    position_set_add(&openings->distinct, drawing_position(&after));
    return true;
}

static void openings_agree_with_search(void **state) {
    (void)state;
    for (unsigned spots = 1; spots <= 8; spots++) {
        Openings openings = {0};
        drawing_start(&openings.start, spots);
        slow_visit_moves(&openings.start, RULES_NORMAL, count_opening, &openings);
        GameCounts facts = game_counts(VARIANT_STANDARD, spots);
        assert_int_equal(openings.by_ends, facts.openings);
        assert_int_equal(openings.distinct.count, facts.distinct_openings);
        position_set_free(&openings.distinct);
    }
}

static void assert_whole_game(unsigned spots, const DrawingMove *moves, size_t count, int length) {
    Drawing drawing;
    Error error;
    drawing_start(&drawing, spots);
    for (size_t i = 0; i < count; i++) {
        assert_true(drawing_check(&drawing, &moves[i], RULES_NORMAL, &error));
        drawing_play(&drawing, &moves[i]);
    }
    assert_false(drawing_has_move(&drawing));
    assert_int_equal(count, length);
}

static void example_games_are_whole_and_of_the_stated_length(void **state) {
    (void)state;
    DrawingMove *moves = calloc(DRAWING_MOVES_MAX, sizeof *moves);
    for (unsigned spots = 1; spots <= SPOTS_MAX; spots += spots < 10 ? 1 : 120) {
        GameCounts facts = game_counts(VARIANT_STANDARD, spots);
        assert_whole_game(spots, moves, game_counts_shortest_game(spots, moves), facts.shortest);
        assert_whole_game(spots, moves, game_counts_longest_game(spots, moves), facts.longest);
    }
    free(moves);
}

/* A region of Brussels Sprouts is the number of free ends on each boundary; 0 is no boundary.
 * Returns the set of the lengths of its games, as bits. */
enum { CROSSES = 3 };

typedef struct {
    unsigned ends[CROSSES];
} Crosses;

static uint64_t brussels_lengths(Crosses region);

static uint64_t brussels_split(Crosses region, unsigned boundary, unsigned inner, unsigned subset) {
    Crosses sides[2] = {0};
    for (unsigned i = 0; i < CROSSES; i++)
        sides[subset >> i & 1].ends[i] = region.ends[i];
    sides[0].ends[boundary] = inner + 1;
    sides[1].ends[boundary] = region.ends[boundary] - inner - 1;
    uint64_t first = brussels_lengths(sides[0]);
    uint64_t second = brussels_lengths(sides[1]);
    uint64_t sums = 0;
    for (unsigned length = 0; length < 32; length++)
        sums |= first >> length & 1 ? second << length : 0;
    return sums;
}

static uint64_t brussels_lengths(Crosses region) {
    static uint64_t known[4 * CROSSES + 1][4 * CROSSES + 1][4 * CROSSES + 1];
    uint64_t *lengths = &known[region.ends[0]][region.ends[1]][region.ends[2]];
    if (*lengths)
        return *lengths;
    uint64_t rest = 0;
    for (unsigned i = 0; i < CROSSES; i++) {
        for (unsigned j = 0; region.ends[i] && j < i; j++) {
            Crosses joined = region;
            joined.ends[j] += joined.ends[i];
            joined.ends[i] = 0;
            rest |= region.ends[j] ? brussels_lengths(joined) : 0;
        }
        for (unsigned inner = 0; inner + 2 <= region.ends[i]; inner++)
            for (unsigned subset = 0; subset < 1U << CROSSES; subset++)
                rest |= brussels_split(region, i, inner, subset);
    }
    return *lengths = rest ? rest << 1 : 1;
}

static void every_brussels_game_has_the_stated_length(void **state) {
    (void)state;
    Crosses start = {0};
    for (unsigned spots = 1; spots <= CROSSES; spots++) {
        GameCounts facts = game_counts(VARIANT_BRUSSELS, spots);
        start.ends[spots - 1] = 4;
        assert_int_equal(brussels_lengths(start), (uint64_t)1 << facts.shortest);
        assert_int_equal(facts.longest, facts.shortest);
        assert_int_equal(facts.openings, 4 * spots * (4 * spots - 1) / 2);
    }
}

/* The faces of the graph whose vertices are the boundaries, with those in `reversed` mirrored. */
static unsigned count_faces(const Land *land, const Links *links, unsigned reversed) {
    bool seen[LINKS_MAX] = {false};
    unsigned faces = 0;
    for (unsigned first = 0; first < land_corners(land); first++) {
        faces += !seen[first];
        for (unsigned c = first; !seen[c];) {
            seen[c] = true;
            unsigned b = links->boundary[links->mate[c]];
            unsigned start = land->first_corner[b];
            unsigned size = land->first_corner[b + 1] - start;
            c = start + (links->mate[c] - start + (reversed >> b & 1 ? size - 1 : 1)) % size;
        }
    }
    return faces;
}

/* Euler's formula over every mirroring, for a land whose regions have one boundary each. */
static bool slowly_planar(Key key) {
    Land land;
    Links links;
    unsigned edges = 0;
    assert_true(key_to_land(key, &land));
    links_find(&land, &links);
    for (unsigned c = 0; c < land_corners(&land); c++)
        edges += links.mate[c] > c;
    for (unsigned reversed = 0; reversed < 1U << land.regions; reversed++)
        if (land.regions + count_faces(&land, &links, reversed) == edges + 2)
            return true;
    return false;
}

/* Regions of one boundary each, which meet at random. */
static Position random_tangle(uint64_t *seed) {
    unsigned regions = 2 + random_below(seed, 6);
    unsigned names[8][32];
    unsigned sizes[8] = {0};
    for (unsigned letter = regions + 1 + random_below(seed, 6); letter-- > 0;) {
        unsigned first = random_below(seed, regions);
        unsigned second = (first + 1 + random_below(seed, regions - 1)) % regions;
        names[first][sizes[first]++] = names[second][sizes[second]++] = 'A' + letter;
    }
    char text[128];
    size_t length = 0;
    for (unsigned region = 0; region < regions; region++) {
        names[region][sizes[region]++] = '1';
        for (unsigned piers = random_below(seed, 4) ? 0 : 2; piers > 0; piers--)
            names[region][sizes[region]++] = 'a';
        respell_shuffle(names[region], sizes[region], seed);
        for (unsigned i = 0; i < sizes[region]; i++)
            text[length++] = (char)names[region][i];
        text[length++] = '|';
    }
    text[length - 1] = '\0';
    return games_parse(text);
}

static void planarity_agrees_with_trying_every_mirroring(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    unsigned verdicts[2] = {0};
    for (unsigned round = 0; round < games_scale(3000); round++) {
        Position position = random_tangle(&seed);
        Error reason;
        bool planar = true;
        for (size_t i = 0; i < position.count; i++)
            planar &= slowly_planar(position.lands[i]);
        if (planar_position(&position, &reason) != planar)
            fail_msg("%s is %splanar", notation_write(&position), planar ? "" : "not ");
        verdicts[planar]++;
        position_free(&position);
    }
    assert_true(verdicts[false] > 50 && verdicts[true] > 50);
}

static void whatever_is_played_is_planar(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (unsigned game = 0; game < games_scale(20); game++) {
        Drawing drawing;
        Error reason;
        drawing_start(&drawing, 5 + random_below(&seed, 30));
        while (games_step(&drawing, game % RULES_COUNT, &seed)) {
            Position position = drawing_position(&drawing);
            if (!planar_position(&position, &reason))
                fail_msg("%s", reason.message);
            position_free(&position);
        }
    }
}

static void assert_reach(const Position *position, unsigned spots, Rules rules, bool occurs) {
    Reach reach = reach_position(position, spots, rules, &(WorkLimits){0});
    if (reach.verdict != (occurs ? REACH_YES : REACH_NO))
        fail_msg("%s, %u spots: %s", notation_write(position), spots,
                 reach.record ? reach.record : reach.reason.message);
    if (!occurs)
        return;
    GameRecord record;
    Replay replay;
    Error error;
    assert_true(record_parse(reach.record, strlen(reach.record), &record, &error));
    assert_true(replay_record(&record, rules, &replay, &error));
    assert_true(replay.legal && !replay_ambiguous(&replay));
    assert_int_equal(record.spots, spots);
    games_assert_equal(replay.after[replay.played].positions, position, reach.record);
    replay_free(&replay);
    record_free(&record);
    free(reach.record);
}

static void a_position_is_reached_exactly_if_the_whole_game_has_it(void **state) {
    (void)state;
    uint64_t seed = games_seed();
    for (int bare = 0; bare <= 1; bare++) {
        Rules rules = bare ? RULES_BLACK_WHITE : RULES_NORMAL;
        PositionSet small = games_whole(3, rules);
        PositionSet large = games_whole(4, rules);
        for (size_t i = 0; i < large.count; i++) {
            bool in_small = position_set_has(&small, &large.items[i]);
            if (random_below(&seed, in_small ? 4 : 100) < games_scale(4)) {
                /* With a match alone, the reduced game does not say what can be drawn. */
                if (in_small || !position_set_has_match(&small, &large.items[i]))
                    assert_reach(&large.items[i], 3, rules, in_small);
                assert_reach(&large.items[i], 4, rules, true);
            }
        }
        position_set_free(&small);
        position_set_free(&large);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_agree_with_search),
        cmocka_unit_test(openings_agree_with_search),
        cmocka_unit_test(example_games_are_whole_and_of_the_stated_length),
        cmocka_unit_test(every_brussels_game_has_the_stated_length),
        cmocka_unit_test(planarity_agrees_with_trying_every_mirroring),
        cmocka_unit_test(whatever_is_played_is_planar),
        cmocka_unit_test(a_position_is_reached_exactly_if_the_whole_game_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
