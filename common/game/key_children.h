/* The children of a key as the search sees them, in one form for normal and misere play: keys and a
 * heap, whose nimbers (or misere values) XOR to the child's. */
#ifndef SPROUTS_GAME_KEY_CHILDREN_H
#define SPROUTS_GAME_KEY_CHILDREN_H

#include "game/misere/misere.h"

/* Equal lands have cancelled, and a lone misere tree has become a heap. In misere play there is at
 * most one key. */
typedef struct {
    const Key *keys;
    size_t count;
    unsigned heap;
    uint32_t place; /* of its move */
    /* Set only by key_children_moves(): */
    const MoveResult *result; /* NULL for a move in a tree, */
    RctId option;             /* which becomes this one of key_children_trees() */
    unsigned summand;         /* the index of the one that is played in */
} KeyChild;

/* Gets a child that is valid during the call. Returns false to stop. */
typedef bool KeyChildVisitor(void *context, const KeyChild *child);

/* One thread uses it at a time. */
typedef struct KeyChildren KeyChildren;

/* Its caches take about `memory` bytes. */
KeyChildren *key_children_create(Rules rules, size_t memory);
void key_children_destroy(KeyChildren *children); /* accepts NULL */

Simplifier *key_children_simplifier(KeyChildren *children);
RctCache *key_children_trees(KeyChildren *children); /* NULL in normal play */

/* Visits every child, some more than once. The moves of a land come in an order that depends on the
 * land alone. Returns false if the visitor stopped it. */
bool key_children_visit(KeyChildren *children, Key key, KeyChildVisitor *visit, void *context);

/* The same from a place on, with the moves that lead to the children. */
bool key_children_moves(KeyChildren *children, Key key, uint32_t first, KeyChildVisitor *visit,
                        void *context);

/* A new position that equals `position`, in the form of a child. */
Position key_children_form(KeyChildren *children, const Position *position);

#endif
