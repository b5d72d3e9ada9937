/* The nodes of the master's tree (tree.h) and their memory. A node is found by its couple, and
 * freed when the root no longer leads to it. */
#ifndef SPROUTS_CLUSTER_MASTER_TREE_POOL_H
#define SPROUTS_CLUSTER_MASTER_TREE_POOL_H

#include "cluster/net/protocol.h"

typedef struct MasterNode MasterNode;

typedef struct {
    ProofNumbers proof;
    MasterNode *node; /* NULL until the child is first chosen */
    uint32_t start;   /* of its ChildHead in the parent's `children` */
    float work;       /* the child's when it was sent, less what its node had in the tree by then */
    /* The sums of the `win` and of the work of this child and all after it, as they were sent. */
    float later, later_work;
} Edge;

typedef enum {
    NODE_LEAF,
    NODE_SPLIT,      /* a couple with all its open children */
    NODE_SPLIT_SOME, /* with some of them; it is a leaf again once they are all wins */
    NODE_SUM,        /* several keys and a heap; its edges are the couples that it needs next */
} NodeKind;

struct MasterNode {
    NodeKind kind;
    Couple couple; /* the node owns the key, which for a sum is all its keys, packed */
    Fact fact;
    Outcome outcome;
    ProofNumbers proof;
    Prior prior;       /* of a couple that is split */
    ChildTotals below; /* and what its children add up to */
    unsigned splits, children_begun;
    uint64_t work;  /* the expansions spent on it and below it */
    unsigned owner; /* the worker whose cache has what lies below it, or 0 */
    bool busy;      /* out with a worker, and so not to be freed */
    bool stale;     /* something below it has changed */
    bool
        scheduled; /* all that is needed below it was out with workers, and nothing has come back */
    bool marked;
    uint64_t visit; /* the last pass of select_leaves() that came here */
    /* The first `edge_count` are open, the most promising first. Of a couple's children that have
     * no node yet, only the best two are among them; the others wait from `edges_listed` on. */
    Edge *edges;
    size_t edge_count, edges_listed, edges_made;
    Buffer children;
    MasterNode *parent; /* through which it was last reached */
    MasterNode *next;   /* in its bucket */
};

typedef struct {
    Search *search; /* for its facts and guesses */
    size_t memory;
    /* Called with each fact that the tree itself concludes. */
    void (*learned)(void *context, Key key, Fact fact);
    void *context;
    /* The rest is zeroed at first. */
    MasterNode *root;
    MasterNode **buckets;
    size_t bucket_count, node_count;
    size_t bytes, bytes_kept;  /* now, and after the last collection */
    uint64_t visit, full_scan; /* the last pass, and the last that was a full scan */
    bool pruned; /* set when an inner node is solved, so that jobs may no longer matter */
} MasterTree;

void tree_free(MasterTree *tree);

/* Frees nodes when that is due; only the root and the busy leaves are sure to stay. */
void tree_collect(MasterTree *tree);

/* The leaf or inner node of a couple; a new leaf with that proof if there is none. */
MasterNode *pool_find(MasterTree *tree, Couple couple, ProofNumbers proof);

/* A new sum, whose `couple.key` is its packed keys. */
MasterNode *pool_add_sum(MasterTree *tree, Couple couple, ProofNumbers proof);

/* Gives a node zeroed room for so many edges and a copy of its packed children, in place of what it
 * had. The second leaves it none. */
void pool_make_edges(MasterTree *tree, MasterNode *node, size_t count, Bytes children);
void pool_drop_edges(MasterTree *tree, MasterNode *node);

#endif
