/* Nodes: expanded keys with their open children, in a cache that forgets the least lately used. */
#ifndef SPROUTS_SEARCH_NODE_H
#define SPROUTS_SEARCH_NODE_H

#include "search/estimate.h"
#include "search/label.h"

/* One key of a child. A child is a run of parts, the largest last, plus a heap. */
typedef struct {
    Label label;
    Fact fact; /* a copy, which outlives the table's forgetting */
    uint64_t hash;
    Estimate estimate;
    uint16_t size;           /* of the key */
    uint8_t parts;           /* in the first part of a child: how many it has, */
    uint8_t heap;            /* and the XOR of the nimbers that were known when it was made */
    const uint8_t *long_key; /* where the label is only a digest */
} Part;

static inline Key part_key(const Part *part) {
    return (Key){part->size < LABEL_SIZE ? part->label.bytes : part->long_key, part->size};
}

typedef struct Node Node;
struct Node {
    Label label;
    uint64_t hash;
    uint64_t work;    /* expansions spent below it */
    uint32_t reached; /* the nimbers of the children that were known when it was made */
    uint32_t count;   /* of parts */
    uint32_t holds;   /* a node that is held is never forgotten */
    size_t bytes;
    Node *next, *newer, *older;
    Part parts[]; /* followed by the long keys */
};

typedef struct {
    Node **chains;
    size_t mask, count;
    size_t bytes, memory;
    Node *newest, *oldest;
} Nodes;

Nodes nodes_create(size_t memory);
void nodes_destroy(Nodes *nodes);

/* These return a node that is held, until nodes_release(); finding gives NULL if there is none.
 * A new node has room for `count` parts and `extra` bytes after them. */
Node *nodes_find(Nodes *nodes, const Part *key);
Node *nodes_add(Nodes *nodes, const Part *key, size_t count, size_t extra);

/* Lets go of a node, and forgets it at once unless it is worth keeping or held again. */
void nodes_release(Nodes *nodes, Node *node, bool keep);

#endif
