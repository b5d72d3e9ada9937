/* The children of a key as the search sees them, under any rule set. */
#ifndef SPROUTS_TRAIN_CHILDREN_H
#define SPROUTS_TRAIN_CHILDREN_H

#include "game/misere/misere.h"

/* Normal play has the first two, and misere play the last. */
typedef struct {
    Movegen *movegen;
    Simplifier *simplifier;
    Misere *misere;
} ChildLister;

ChildLister children_create(Rules rules);
void children_destroy(ChildLister *lister);

/* Gets a sum of keys, no two of them equal, and a heap. The keys are valid during the call. Returns
 * false to stop. */
typedef bool SumVisitor(void *context, const Key *keys, size_t count, unsigned heap);

/* The visitor may move the bytes of `key`. */
void children_visit(ChildLister *lister, Key key, SumVisitor *visit, void *context);

#endif
