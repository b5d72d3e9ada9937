/* The top of the proof tree, which the master keeps: its leaves are the jobs, and it grows from the
 * children that workers send back. Proof numbers only order it; a node is solved by a fact, by a
 * child that is a loss, or by a complete list of children that are all wins. */
#ifndef SPROUTS_CLUSTER_MASTER_TREE_H
#define SPROUTS_CLUSTER_MASTER_TREE_H

#include "cluster/master/tree_pool.h"

/* The expansions that a couple that is split has taken, in the tree and before. */
static inline float tree_work(const MasterNode *node) {
    return node->prior.work + (float)node->work;
}

/* Starts on another couple. Busy leaves stay valid. */
void tree_set_root(MasterTree *tree, Couple couple);

/* Brings a node's outcome and numbers up to date with the table and the stale nodes below it. */
void tree_update(MasterTree *tree, MasterNode *node);

/* The node at the end of an edge, made if need be. NULL for the last key of a sum while the nimbers
 * of the others are open. */
MasterNode *tree_child(MasterTree *tree, MasterNode *node, size_t edge);

/* Makes an inner node a leaf again. */
void tree_join(MasterTree *tree, MasterNode *node);

/* Takes back a leaf whose job was never begun. */
void tree_return(MasterNode *leaf);

/* Takes in what a worker found at a leaf, and the packed children that came with it. */
void tree_report(MasterTree *tree, MasterNode *leaf, const JobResult *result, Bytes children);

/* Whether the way from the root to a node is still open. */
bool tree_matters(const MasterTree *tree, const MasterNode *node);

/* Gives the search the numbers of the open couples, for its frontier. */
void tree_save_numbers(MasterTree *tree);

#endif
