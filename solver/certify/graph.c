#include "certify/graph.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/alloc.h"
#include "game/misere/summands.h"

/* A loss is a line as a win is, but it also takes room in the book, and all its moves to check. */
enum { LOSS_WEIGHT = 2, WIN_WEIGHT = 1, SLOTS_FIRST = 1024, GOALS_AHEAD = 1 << 14 };

void numbers_add(Numbers *numbers, uint32_t number) {
    if (numbers->count == numbers->capacity)
        numbers->at =
            alloc_reserve(numbers->at, &numbers->capacity, numbers->count + 1, sizeof number);
    numbers->at[numbers->count++] = number;
}

Graph graph_create(void) {
    Graph graph = {.slots = alloc_zeroed(SLOTS_FIRST, sizeof(uint64_t)), .mask = SLOTS_FIRST - 1};
    numbers_add(&graph.goals, 0);
    numbers_add(&graph.expansions, 0);
    return graph;
}

void graph_free(Graph *graph) {
    free(graph->goals.at);
    free(graph->expansions.at);
    free(graph->slots);
}

static bool is_crowded(const Graph *graph, size_t count) {
    return count > graph->mask - graph->mask / 8;
}

size_t graph_bytes(const Graph *graph) {
    size_t slots = is_crowded(graph, graph->count + GOALS_AHEAD) ? 3 * graph->mask : graph->mask;
    return (graph->goals.count + graph->expansions.count) * sizeof(uint32_t) +
           slots * sizeof *graph->slots;
}

uint32_t graph_hash(Key key) {
    return (uint32_t)XXH3_64bits(key.bytes, key.size);
}

GoalId graph_find(const Graph *graph, Key key, uint32_t hash, size_t *cursor) {
    for (uint64_t slot; (slot = graph->slots[(hash + (*cursor)++) & graph->mask]);) {
        if (slot >> 32 == hash &&
            key_equal(statement_key(&graph_goal(graph, (GoalId)slot)->says), key))
            return (GoalId)slot;
    }
    return 0;
}

const Goal *graph_loss_in_use(const Graph *graph, Key key) {
    uint32_t hash = graph_hash(key);
    size_t cursor = 0;
    for (GoalId id; (id = graph_find(graph, key, hash, &cursor));) {
        const Goal *goal = graph_goal(graph, id);
        if (goal->uses && goal->says.loss)
            return goal;
    }
    return NULL;
}

bool graph_win_is_in_use(const Graph *graph, Couple couple) {
    uint32_t hash = graph_hash(couple.key);
    size_t cursor = 0;
    for (GoalId id; (id = graph_find(graph, couple.key, hash, &cursor));) {
        const Goal *goal = graph_goal(graph, id);
        if (!goal->says.loss && goal->says.heap == couple.heap)
            return goal->uses;
    }
    return false;
}

static void put(Graph *graph, uint64_t slot) {
    size_t at = slot >> 32;
    while (graph->slots[at & graph->mask])
        at++;
    graph->slots[at & graph->mask] = slot;
}

static void grow(Graph *graph) {
    uint64_t *old = graph->slots;
    size_t count = graph->mask + 1;
    graph->slots = alloc_zeroed(2 * count, sizeof *old);
    graph->mask = 2 * count - 1;
    for (size_t at = 0; at < count; at++) {
        if (old[at])
            put(graph, old[at]);
    }
    free(old);
}

void graph_adopt(Graph *graph, GoalId id) {
    Goal *goal = graph_goal(graph, id);
    Key key = statement_key(&goal->says);
    unsigned lives = 0;
    Key rest = key;
    for (Summand summand; summands_take(&rest, &summand);)
        lives += summand.lives;
    *goal = (Goal){.lives = (uint16_t)(lives < LAND_LIVES_MAX ? lives : LAND_LIVES_MAX),
                   .says = goal->says};
    if (is_crowded(graph, ++graph->count))
        grow(graph);
    put(graph, (uint64_t)graph_hash(key) << 32 | id);
}

GoalId graph_intern(Graph *graph, const Statement *says) {
    Key key = statement_key(says);
    uint32_t hash = graph_hash(key);
    size_t cursor = 0;
    for (GoalId id; (id = graph_find(graph, key, hash, &cursor));) {
        const Statement *known = &graph_goal(graph, id)->says;
        if (known->heap == says->heap && known->loss == says->loss)
            return id;
    }
    GoalId id = (GoalId)graph->goals.count;
    for (size_t size = 0; size < sizeof(Goal) + key.size; size += sizeof(uint32_t))
        numbers_add(&graph->goals, 0);
    memcpy(&graph_goal(graph, id)->says, says, sizeof *says + key.size);
    graph_adopt(graph, id);
    return id;
}

static uint64_t weight_of(const Goal *goal) {
    return !goal->chosen ? GRAPH_UNPROVED : goal->says.loss ? LOSS_WEIGHT : WIN_WEIGHT;
}

static void hold_needs(Graph *graph, const Goal *goal, size_t place) {
    const Reason *reason = graph_reason(graph, goal, place);
    for (size_t i = 0; i < reason->count; i++)
        graph_hold(graph, reason->needs[i]);
}

static void release_needs(Graph *graph, const Goal *goal) {
    const Reason *reason = goal->chosen ? graph_reason(graph, goal, goal->chosen) : NULL;
    for (size_t i = 0; reason && i < reason->count; i++)
        graph_release(graph, reason->needs[i]);
}

void graph_hold(Graph *graph, GoalId id) {
    Goal *goal = graph_goal(graph, id);
    if (goal->uses++)
        return;
    graph->weight += weight_of(goal);
    if (goal->chosen)
        hold_needs(graph, goal, goal->chosen);
    else if (graph->open)
        numbers_add(&graph->open[goal->lives], id);
}

void graph_release(Graph *graph, GoalId id) {
    Goal *goal = graph_goal(graph, id);
    if (--goal->uses)
        return;
    graph->weight -= weight_of(goal);
    release_needs(graph, goal);
}

static void visit_needs(Graph *graph, const Reason *reason, Numbers *visited) {
    for (size_t i = 0; i < reason->count; i++) {
        Goal *need = graph_goal(graph, reason->needs[i]);
        if (!need->uses) {
            need->uses = 1;
            numbers_add(visited, reason->needs[i]);
        }
    }
}

uint64_t graph_added_weight(Graph *graph, const Reason *reason, uint64_t most, Numbers *scratch) {
    uint64_t added = 0;
    scratch->count = 0;
    visit_needs(graph, reason, scratch);
    for (size_t i = 0; i < scratch->count && added < most; i++) {
        const Goal *goal = graph_goal(graph, scratch->at[i]);
        added += weight_of(goal);
        if (goal->chosen)
            visit_needs(graph, graph_reason(graph, goal, goal->chosen), scratch);
    }
    for (size_t i = 0; i < scratch->count; i++)
        graph_goal(graph, scratch->at[i])->uses = 0;
    return added;
}

uint64_t graph_own_weight(Graph *graph, GoalId id) {
    Goal *goal = graph_goal(graph, id);
    uint32_t uses = goal->uses;
    uint64_t before = graph->weight;
    goal->uses = 1;
    graph_release(graph, id);
    uint64_t own = before - graph->weight;
    graph_hold(graph, id);
    goal->uses = uses;
    return own;
}

void graph_choose(Graph *graph, GoalId id, size_t place) {
    Goal *goal = graph_goal(graph, id);
    if (goal->uses) {
        hold_needs(graph, goal, place);
        release_needs(graph, goal);
        graph->weight -= weight_of(goal);
    }
    goal->chosen = (uint8_t)place;
    graph->weight += goal->uses ? weight_of(goal) : 0;
}
