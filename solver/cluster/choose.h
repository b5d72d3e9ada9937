/* Which leaves of the master's tree to work on. All the children of a likely loss are needed, and
 * so are the nimbers in a sum; of a likely win only the best child is, and the others are guesses.
 */
#ifndef SPROUTS_CLUSTER_CHOOSE_H
#define SPROUTS_CLUSTER_CHOOSE_H

#include "cluster/tree.h"

/* Gets an open leaf that is not busy. Returns false to stop. */
typedef bool LeafVisitor(void *context, Node *leaf);

/* Visits leaves in the order in which one search would come to them. `doubt` is how many places
 * below the best move it may go, summed along the way; 0 gives only the needed leaves. */
void choose_leaves(Tree *tree, unsigned doubt, LeafVisitor *visit, void *context);

#endif
