/* A proof in the making, as goals and reasons. A goal says that a land has its nimber, or that some
 * number is not its nimber. It holds by any one of its reasons, and a reason needs all its goals.
 */
#ifndef SPROUTS_CERTIFY_GRAPH_H
#define SPROUTS_CERTIFY_GRAPH_H

#include "game/movegen/moves.h"
#include "game/position/fact.h"

typedef struct ProofNode ProofNode;
typedef struct Goal Goal;

/* For a nimber: what rules it out for each child, and the goals against each smaller number.
 * Against a number: the nimbers of the lands that `move` leaves, or with no move the land's own. */
typedef struct Reason {
    struct Reason *next;
    const Move *move;
    size_t count;
    Goal *needs[];
} Reason;

struct Goal {
    ProofNode *node;
    Goal *next;      /* among the node's denials */
    Reason *reasons; /* they may be unproved, or wrong */
    Reason *chosen;  /* NULL until the goal is proved */
    uint32_t heap;   /* the number that a denial is against */
    uint32_t uses;   /* by the chosen reasons of goals that are themselves in use */
};

struct ProofNode {
    Key key;
    Goal exact;
    Goal *denials; /* by rising heap */
    Fact stored;   /* in the database, on trust */
    Fact guessed;  /* by a search that took facts on trust */
    Fact sure;     /* proved here, or by a search that took nothing on trust */
    uint16_t lives;
    uint8_t offers; /* how often its proved nimber was part of a reason, up to a bound */
    bool pinned;    /* for trimming: some user has no other way */
};

/* Owns all its nodes, goals and reasons. A zeroed Graph is empty. */
typedef struct {
    ProofNode **nodes; /* in the order in which they came */
    size_t count, capacity;
    struct GraphSlot *slots;
    size_t slot_count;
    struct GraphBlock *block;
} Graph;

void graph_free(Graph *graph);

uint64_t graph_hash(Key key);

/* NULL if the key has no node. */
ProofNode *graph_find(const Graph *graph, Key key, uint64_t hash);

/* Adds a node, with a copy of the key, for a land that has none. */
ProofNode *graph_add(Graph *graph, Key key, uint64_t hash);

/* The goal that `heap` is not the node's nimber, which is made if need be. */
Goal *graph_denial(Graph *graph, ProofNode *node, unsigned heap);

/* Gives a goal a reason, unless it has one with the same needs, and returns that. The needs are
 * sorted and their repeats dropped. `move` is copied, and may be NULL. */
Reason *graph_reason(Graph *graph, Goal *goal, const Move *move, Goal **needs, size_t count);

/* Whether a denial's reason is proved, and does deny its number. */
bool graph_reason_holds(const Goal *denial, const Reason *reason);

static inline bool graph_is_exact(const Goal *goal) {
    return goal == &goal->node->exact;
}

#endif
