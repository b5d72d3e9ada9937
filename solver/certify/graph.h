/* A proof in the making, as an AND/OR graph. A goal says that a couple is a loss, or that it is a
 * win. It holds by any one of its reasons, and a reason needs all its goals:
 *
 *   a loss has one reason, which needs the goals that make each child a win;
 *   a win has a reason for each child that is believed to be a loss, which needs that child's
 * lands.
 *
 * Reference counts tell which goals the chosen reasons use. */
#ifndef SPROUTS_CERTIFY_GRAPH_H
#define SPROUTS_CERTIFY_GRAPH_H

#include "search/search.h"

/* A goal's place in Graph.goals; 0 is none. */
typedef uint32_t GoalId;

typedef struct {
    uint32_t *at;
    size_t count, capacity;
} Numbers;

void numbers_add(Numbers *numbers, uint32_t number);

/* What a goal says. The key follows it in memory. */
typedef struct {
    uint16_t size;
    uint8_t heap;
    bool loss;
} Statement;

typedef struct {
    uint32_t uses;      /* by the chosen reasons of goals in use, and by the roots */
    uint32_t expansion; /* its place in Graph.expansions; 0 until it is expanded */
    uint16_t lives;
    uint8_t chosen; /* the place of a reason in the expansion; 0 until there is one */
    uint8_t offers; /* how many wins could use it, up to 255 */
    Statement says;
} Goal;

typedef struct {
    uint32_t count;
    GoalId needs[];
} Reason;

/* An expansion is its goal, its length in numbers, the place of a win's first move to any of its
 * reasons, and its reasons. */
enum { EXPANSION_GOAL, EXPANSION_LENGTH, EXPANSION_MOVE, EXPANSION_REASONS, WIN_REASONS_MAX = 48 };

/* The weight of a goal in use that has no chosen reason, which no proof reaches. */
#define GRAPH_UNPROVED ((uint64_t)1 << 34)

/* Start with graph_create(). Pointers into it last until it next grows. */
typedef struct {
    Numbers goals, expansions; /* they only grow */
    uint64_t *slots;           /* open addressing: 32 bits of the key's hash, then a GoalId */
    size_t count, mask;
    uint64_t weight; /* of the goals in use: about the proof's size */
    Numbers *open;   /* if set, by lives: goals that came into use with no chosen reason */
} Graph;

Graph graph_create(void);
void graph_free(Graph *graph);

/* The memory that it takes, or will while it grows by a few thousand goals. */
size_t graph_bytes(const Graph *graph);

static inline Goal *graph_goal(const Graph *graph, GoalId id) {
    return (Goal *)(graph->goals.at + id);
}

static inline Key statement_key(const Statement *says) {
    return (Key){(const uint8_t *)(says + 1), says->size};
}

static inline Fact statement_fact(const Statement *says) {
    return says->loss ? (Fact){.exact = true, .nimber = says->heap}
                      : (Fact){.excluded = 1U << says->heap};
}

/* The goals are visited from 1, while below `graph->goals.count`. */
static inline GoalId graph_next(const Graph *graph, GoalId id) {
    return id + (GoalId)((sizeof(Goal) + graph_goal(graph, id)->says.size + 3) / 4);
}

/* A reason by its place in the goal's expansion; NULL past the last. The next is at
 * `place + 1 + count`. */
static inline const Reason *graph_reason(const Graph *graph, const Goal *goal, size_t place) {
    const uint32_t *expansion = graph->expansions.at + goal->expansion;
    return place < expansion[EXPANSION_LENGTH] ? (const Reason *)(expansion + place) : NULL;
}

uint32_t graph_hash(Key key);

/* Gives the goals on a key one after another, and then 0. `*cursor` starts at 0. */
GoalId graph_find(const Graph *graph, Key key, uint32_t hash, size_t *cursor);

/* The goal in use that says a key is a loss with some heap; NULL if there is none. */
const Goal *graph_loss_in_use(const Graph *graph, Key key);
bool graph_win_is_in_use(const Graph *graph, Couple couple);

/* The goal that says this, which is added if need be. */
GoalId graph_intern(Graph *graph, const Statement *says);

/* Takes in a goal that the caller has appended to `goals`, as unused and unexpanded. */
void graph_adopt(Graph *graph, GoalId id);

/* Counts a use of a goal, or one less, with all that follows from that. */
void graph_hold(Graph *graph, GoalId id);
void graph_release(Graph *graph, GoalId id);

/* Makes the reason at `place` the goal's chosen one. */
void graph_choose(Graph *graph, GoalId id, size_t place);

/* What a reason would add to the proof as it stands. It stops counting once that is `most`. */
uint64_t graph_added_weight(Graph *graph, const Reason *reason, uint64_t most, Numbers *scratch);

/* What the proof would lose if nothing used a goal that is in use. */
uint64_t graph_own_weight(Graph *graph, GoalId id);

#endif
