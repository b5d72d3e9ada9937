/* The top of the proof tree, which the master keeps: its leaves are the jobs, and it grows from the
 * children that workers send back. Proof numbers only order it; a node is solved by a fact, by a
 * child that is a loss, or by a complete list of children that are all wins. */
#ifndef SPROUTS_CLUSTER_MASTER_TREE_H
#define SPROUTS_CLUSTER_MASTER_TREE_H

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
    bool dealt; /* all that is needed below it was out with workers, and nothing has come back */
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
    size_t bytes, bytes_kept; /* now, and after the last collection */
    uint64_t visit, survey;   /* the last pass, and the last that was a survey */
    bool pruned; /* set when an inner node is solved, so that jobs may no longer matter */
} MasterTree;

/* The expansions that a couple that is split has taken, in the tree and before. */
static inline float tree_work(const MasterNode *node) {
    return node->prior.work + (float)node->work;
}

void tree_free(MasterTree *tree);

/* Starts on another couple. Busy leaves stay valid. */
void tree_set_root(MasterTree *tree, Couple couple);

/* Brings a node's outcome and numbers up to date with the table and the stale nodes below it. */
void tree_update(MasterTree *tree, MasterNode *node);

/* The node at the end of an edge, made if need be. NULL for the last key of a sum while the nimbers
 * of the others are open. */
MasterNode *tree_child(MasterTree *tree, MasterNode *node, size_t edge);

/* How many children of a node are open. */
size_t tree_open_count(const MasterNode *node);

/* Makes an inner node a leaf again. */
void tree_join(MasterTree *tree, MasterNode *node);

/* Takes back a leaf whose job was never begun. */
void tree_return(MasterNode *leaf);

/* Takes in what a worker found at a leaf, and the packed children that came with it. */
void tree_report(MasterTree *tree, MasterNode *leaf, const JobResult *result, Bytes children);

/* Whether the way from the root to a node is still open. */
bool tree_matters(const MasterTree *tree, const MasterNode *node);

/* Frees nodes when that is due; only the root and the busy leaves are sure to stay. */
void tree_collect(MasterTree *tree);

/* Gives the search the numbers of the open couples, for its frontier. */
void tree_save_numbers(MasterTree *tree);

#endif
