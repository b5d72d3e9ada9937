/* Nodes: expanded keys with their open children, in a cache that forgets the least lately used. */
#ifndef SPROUTS_SEARCH_DFPN_NODE_H
#define SPROUTS_SEARCH_DFPN_NODE_H

#include "search/eval/pn_init.h"
#include "search/tt/tt.h"

/* One key of a child. A child is a run of components, the largest last, plus a heap. */
typedef struct {
    TtKey tt_key;
    Fact fact; /* a copy, which outlives the table's forgetting */
    uint64_t hash;
    Estimate estimate;
    uint16_t size;           /* of the key */
    uint8_t components;      /* in the first component of a child: how many it has, */
    uint8_t heap;            /* and the XOR of the nimbers that were known when it was made */
    const uint8_t *long_key; /* where the tt_key is only a digest */
} Component;

/* It borrows the key, and has no fact or estimate yet. */
static inline Component component_of(Key key) {
    Component component = {
        .tt_key = tt_key_of(key), .size = (uint16_t)key.size, .long_key = key.bytes};
    component.hash = tt_key_hash(&component.tt_key);
    return component;
}

static inline Key component_key(const Component *component) {
    return (Key){component->size < TT_KEY_SIZE ? component->tt_key.bytes : component->long_key,
                 component->size};
}

typedef struct SearchNode SearchNode;
struct SearchNode {
    TtKey tt_key;
    uint64_t hash;
    uint64_t work;         /* expansions spent below it */
    uint64_t estimated_at; /* its work when the components were last estimated again */
    uint32_t reached;      /* the nimbers of the children that were known when it was made */
    uint32_t count;        /* of components */
    uint32_t holds;        /* a node that is held is never forgotten */
    size_t bytes;
    SearchNode *next, *newer, *older;
    Component components[]; /* followed by the long keys */
};

typedef struct {
    SearchNode **chains;
    size_t mask, count;
    size_t bytes, memory, memory_most;
    size_t held, held_most; /* the bytes of the nodes that are held, and so cannot be forgotten */
    SearchNode *newest, *oldest;
} NodeCache;

/* Its memory grows towards `memory_most` as it forgets nodes. */
NodeCache nodes_create(size_t memory, size_t memory_most, size_t held_most);
void nodes_destroy(NodeCache *nodes);

/* The bytes that are left for the next node on a path, beside those that are held. */
static inline size_t nodes_room(const NodeCache *nodes) {
    return nodes->held < nodes->held_most ? nodes->held_most - nodes->held : 0;
}

/* These return a node that is held, until nodes_release(); finding gives NULL if there is none.
 * A new node has room for `count` components and `extra` bytes after them. */
SearchNode *nodes_find(NodeCache *nodes, const Component *key);
SearchNode *nodes_add(NodeCache *nodes, const Component *key, size_t count, size_t extra);

/* Lets go of a node, and forgets it at once unless it is worth keeping or held again. */
void nodes_release(NodeCache *nodes, SearchNode *node, bool keep);

#endif
