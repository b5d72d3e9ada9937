/* Counting rules most positions out. The rest are searched for, depth first and nearest first, in
 * the smallest game that might have them: two moves remove a spare spot, so larger games do too. */
#include "game/analysis/reachability.h"

#include <search.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "game/analysis/game_counts.h"
#include "game/analysis/planar.h"
#include "game/analysis/position_stats.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"
#include "game/movegen/moves.h"
#include "game/position/position_list.h"
#include "game/record/replay.h"

enum {
    MOVEGEN_MEMORY = 4 << 20,
    /* A move's time grows with the cube of the packed size of its lands: here it has doubled. */
    DOUBLE_COST_SIZE = 16,
};

typedef struct {
    PositionStats stats;
    unsigned regions_by_spots[SPOTS_MAX + 1];
} Shape;

typedef struct {
    const Position *target;
    Shape wanted;
    Movegen *movegen;
    void *seen; /* owns every position that has been a candidate */
    size_t moves, bytes;
    const WorkLimits *limits;
    Error *reason;
    bool limited;
    unsigned used, spots; /* of the game being searched, and of the one asked about */
    Rules rules;
    bool matched; /* some game ends in a match of the target, but not in the target */
    char *record;
    const Position *path[DRAWING_MOVES_MAX + 1];
} Finder;

typedef struct {
    const Position *position;
    unsigned distance;
} Candidate;

typedef struct {
    Finder *finder;
    size_t depth, land; /* of the parent on the path, and of the land moved in */
    size_t count, capacity;
    Candidate *items;
} Candidates;

static void shape_of(Shape *shape, const Position *position) {
    memset(shape->regions_by_spots, 0, sizeof shape->regions_by_spots);
    shape->stats = position_stats(position, shape->regions_by_spots);
}

/* A connected figure drawn from n spots has regions + lives <= 2n + 2, by Euler's formula. The
 * figures of a land and its regions form a tree, whose edges are the boundaries. */
static unsigned spots_needed(PositionStats stats) {
    long figures = (long)stats.boundaries + stats.lands - stats.regions;
    long twice = (long)stats.boundaries + stats.lives - 2 * figures - stats.joins;
    long by_lives = ((long)stats.lives + 2) / 3;
    long by_regions = (twice + 1) / 2;
    return (unsigned)(by_regions > by_lives ? by_regions : by_lives);
}

static unsigned gap(unsigned a, unsigned b) {
    return a > b ? a - b : b - a;
}

/* Whether the k fullest regions hold as many untouched spots as the target's do, for every k, as
 * they must: play only divides and uses them. Adds up the excess. */
static bool covers_spots(const Shape *have, const Shape *wanted, unsigned *excess) {
    const Shape *shapes[2] = {have, wanted};
    unsigned size[2] = {SPOTS_MAX, SPOTS_MAX};
    unsigned used[2] = {0, 0};
    unsigned sum[2] = {0, 0};
    *excess = 0;
    while (size[1] > 0) {
        for (int i = 0; i < 2; i++) {
            for (; size[i] > 0 && used[i] == shapes[i]->regions_by_spots[size[i]]; size[i]--)
                used[i] = 0;
            used[i]++;
            sum[i] += size[i];
        }
        if (sum[0] < sum[1])
            return false;
        *excess += sum[0] - sum[1];
    }
    return true;
}

/* False if play cannot lead from the position to the target. The distance orders the search, and
 * is 0 just for a match. */
static bool measure(const Finder *finder, const Position *position, unsigned *distance) {
    Shape shape;
    shape_of(&shape, position);
    const PositionStats *have = &shape.stats;
    const PositionStats *wanted = &finder->wanted.stats;
    *distance = 0;
    if (have->lives <= wanted->lives)
        return have->lives == wanted->lives && drawing_positions_match(position, finder->target);
    if (have->untouched + have->ones < wanted->untouched + wanted->ones ||
        !covers_spots(&shape, &finder->wanted, distance))
        return false;
    *distance += 1 + gap(have->lands, wanted->lands) + gap(have->regions, wanted->regions) +
                 gap(have->boundaries, wanted->boundaries) + gap(have->ones, wanted->ones) +
                 gap(have->pivots, wanted->pivots);
    return true;
}

static int compare_positions(const void *a, const void *b) {
    return position_compare(a, b);
}

static int compare_candidates(const void *a, const void *b) {
    const Candidate *first = a;
    const Candidate *second = b;
    return first->distance == second->distance ? position_compare(first->position, second->position)
                                               : (int)first->distance - (int)second->distance;
}

static void free_position(void *position) {
    position_free(position);
    free(position);
}

/* Draws the path, after removing the spare spots, and keeps it if it really ends in the target. */
static void draw_path(Finder *finder, size_t length) {
    DrawingMove *moves = alloc_zeroed(3 * finder->spots, sizeof *moves);
    Drawing drawing;
    drawing_start(&drawing, finder->spots);
    for (unsigned spot = finder->used + 1; spot <= finder->spots; spot++)
        game_counts_remove_spot(&drawing, spot, &moves[drawing.moves]);
    for (size_t step = 1; step <= length; step++) {
        finder->limited = !work_limits_poll(finder->limits, finder->reason);
        if (finder->limited) {
            free(moves);
            return;
        }
        if (!drawing_find_move(&drawing, finder->rules, finder->path[step], &moves[drawing.moves]))
            abort(); /* every move of a position is one of its drawing */
        drawing_play(&drawing, &moves[drawing.moves]);
    }
    Position drawn = drawing_position(&drawing);
    finder->matched = true;
    if (position_compare(&drawn, finder->target) == 0)
        finder->record = replay_write(finder->spots, finder->rules, moves, drawing.moves);
    position_free(&drawn);
    free(moves);
}

static bool goes_on(const Finder *finder) {
    return !finder->record && !finder->limited && finder->moves < REACH_MOVES_MAX;
}

static bool consider(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Candidates *candidates = context;
    Finder *finder = candidates->finder;
    Position *child = alloc_zeroed(1, sizeof *child);
    *child = position_replace(finder->path[candidates->depth], candidates->land, lands, count);
    Candidate candidate = {.position = child};
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += lands[i].size;
    size_t ratio = size / DOUBLE_COST_SIZE;
    finder->moves += 1 + ratio * ratio * ratio + child->count / DOUBLE_COST_SIZE;
    if (tfind(child, &finder->seen, compare_positions) ||
        !measure(finder, child, &candidate.distance)) {
        free_position(child);
    } else if (!candidate.distance) {
        finder->path[candidates->depth + 1] = child;
        draw_path(finder, candidates->depth + 1);
        free_position(child);
    } else {
        if (!tsearch(child, &finder->seen, compare_positions))
            abort();
        candidates->items = alloc_reserve(candidates->items, &candidates->capacity,
                                          candidates->count + 1, sizeof candidate);
        candidates->items[candidates->count++] = candidate;
        finder->bytes += position_bytes(child);
    }
    finder->limited =
        finder->limited ||
        !work_limits_check(finder->limits, finder->bytes, "the positions searched", finder->reason);
    return goes_on(finder);
}

static void search_from(Finder *finder, const Position *position, size_t depth) {
    Candidates next = {.finder = finder, .depth = depth};
    finder->path[depth] = position;
    for (; next.land < position->count && goes_on(finder); next.land++)
        movegen_visit(finder->movegen, position->lands[next.land], consider, &next);
    if (next.count)
        qsort(next.items, next.count, sizeof *next.items, compare_candidates);
    for (size_t i = 0; i < next.count && goes_on(finder); i++)
        search_from(finder, next.items[i].position, depth + 1);
    free(next.items);
}

static void search_games(Finder *finder, unsigned least, Reach *reach) {
    finder->movegen = movegen_create(finder->rules, MOVEGEN_MEMORY);
    for (finder->used = least; finder->used <= finder->spots && goes_on(finder); finder->used++) {
        Position start = position_start(finder->used);
        if (position_compare(&start, finder->target) == 0)
            draw_path(finder, 0);
        search_from(finder, &start, 0);
        position_free(&start);
    }
    tdestroy(finder->seen, free_position);
    movegen_destroy(finder->movegen);

    reach->record = finder->record;
    reach->verdict = finder->record ? REACH_YES : REACH_UNKNOWN;
    if (finder->limited)
        return;
    if (finder->moves >= REACH_MOVES_MAX) {
        error_set(&reach->reason, STATUS_NEGATIVE,
                  "the search stops after %d moves, or fewer in large positions, which is enough "
                  "for games of up to %d spots",
                  REACH_MOVES_MAX, REACH_SURE_SPOTS);
    } else if (!finder->matched) {
        reach->verdict = REACH_NO;
        error_set(&reach->reason, STATUS_NEGATIVE, "a search of every line of play finds none");
    } else if (!finder->record) {
        error_set(&reach->reason, STATUS_NEGATIVE,
                  "the games found end with the lands 22 and AB|AB exchanged, which play alike");
    }
}

Reach reach_position(const Position *position, unsigned spots, Rules rules,
                     const WorkLimits *limits) {
    Reach reach = {.verdict = REACH_NO};
    Finder finder = {.target = position,
                     .spots = spots,
                     .rules = rules,
                     .limits = limits,
                     .reason = &reach.reason};
    shape_of(&finder.wanted, position);
    PositionStats stats = finder.wanted.stats;
    unsigned needed = spots_needed(stats);
    if (!planar_position(position, &reach.reason))
        error_set(&reach.reason, STATUS_NEGATIVE, "it cannot be drawn on a plane");
    else if (stats.lives > 3 * spots)
        error_set(&reach.reason, STATUS_NEGATIVE, "it has %u lives, and the game begins with %u",
                  stats.lives, 3 * spots);
    else if (needed > spots)
        error_set(&reach.reason, STATUS_NEGATIVE,
                  "by Euler's formula, %u lives in %u regions take at least %u spots", stats.lives,
                  stats.regions, needed);
    else
        search_games(&finder, needed ? needed : 1, &reach);
    return reach;
}
