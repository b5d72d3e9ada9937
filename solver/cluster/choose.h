/* Which leaves of the master's tree to work on. All the children of a likely loss are needed, and
 * so are the nimbers in a sum; of a likely win only the best child is. */
#ifndef SPROUTS_CLUSTER_CHOOSE_H
#define SPROUTS_CLUSTER_CHOOSE_H

#include "cluster/tree.h"

/* Gets an open leaf that is not busy, and the numbers at which the choice would fall elsewhere.
 * Returns false to stop. */
typedef bool LeafVisitor(void *context, Node *leaf, ProofNumbers limit);

/* Visits the leaves that seem needed, in the order in which one search would come to them. It
 * passes over the parts of the tree that no result has changed since it last dealt all of them. */
void choose_leaves(Tree *tree, float grain, LeafVisitor *visit, void *context);

/* Has the next passes look at every part again, for what has changed by way of the table or of
 * another parent. */
void choose_anew(Tree *tree);

#endif
