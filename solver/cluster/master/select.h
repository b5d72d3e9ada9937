/* Which leaves of the master's tree to work on. All the children of a likely loss are needed, and
 * so are the nimbers in a sum; of a likely win only the best child is. */
#ifndef SPROUTS_CLUSTER_MASTER_SELECT_H
#define SPROUTS_CLUSTER_MASTER_SELECT_H

#include "cluster/master/tree.h"

/* Gets an open leaf that is not busy, and the numbers at which the choice would fall elsewhere.
 * Returns false to stop. */
typedef bool LeafVisitor(void *context, MasterNode *leaf, ProofNumbers threshold);

/* Visits the leaves that seem needed, in the order in which one search would come to them. It
 * passes over the parts of the tree that no result has changed since it last handed out all of
 * them. */
void select_leaves(MasterTree *tree, float granularity, LeafVisitor *visit, void *context);

/* Has the next passes look at every part again, for what has changed by way of the table or of
 * another parent. */
void select_anew(MasterTree *tree);

#endif
