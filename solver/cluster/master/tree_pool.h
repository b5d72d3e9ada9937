/* The memory of the tree's nodes: found by couple, and collected when out of reach. */
#ifndef SPROUTS_CLUSTER_MASTER_TREE_POOL_H
#define SPROUTS_CLUSTER_MASTER_TREE_POOL_H

#include "cluster/master/tree.h"

/* The leaf or inner node of a couple; a new leaf with that proof if there is none. */
MasterNode *pool_find(MasterTree *tree, Couple couple, ProofNumbers proof);

/* A new sum, whose `couple.key` is its packed keys. */
MasterNode *pool_add_sum(MasterTree *tree, Couple couple, ProofNumbers proof);

/* Gives a node zeroed room for so many edges and a copy of its packed children, in place of what it
 * had. The second leaves it none. */
void pool_make_edges(MasterTree *tree, MasterNode *node, size_t count, Bytes children);
void pool_drop_edges(MasterTree *tree, MasterNode *node);

#endif
