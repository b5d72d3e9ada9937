#include "train/children.h"

enum { MEMORY = 256 << 20 };

ChildLister children_create(Rules rules) {
    if (rules_misere(rules))
        return (ChildLister){.misere = misere_create(rules, MEMORY)};
    return (ChildLister){movegen_create(rules, MEMORY), simplifier_create(rules), NULL};
}

void children_destroy(ChildLister *lister) {
    movegen_destroy(lister->movegen);
    simplifier_destroy(lister->simplifier);
    misere_destroy(lister->misere);
}

typedef struct {
    SumVisitor *visit;
    void *context;
} Visit;

static bool visit_lands(void *context, const MoveResult *result, unsigned heap) {
    const Visit *visit = context;
    Key keys[MOVE_LANDS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++) {
        size_t equal = 0;
        while (equal < count && !key_equal(keys[equal], result->lands[i]))
            equal++;
        if (equal < count)
            keys[equal] = keys[--count];
        else
            keys[count++] = result->lands[i];
    }
    return visit->visit(visit->context, keys, count, heap);
}

/* The empty sum plays as a heap of one does in normal play. */
static bool visit_sum(void *context, const MisereMove *move) {
    const Visit *visit = context;
    bool empty = misere_is(move->child.key, SUMMANDS_NONE);
    return visit->visit(visit->context, &move->child.key, !empty, move->child.odd ^ empty);
}

void children_visit(ChildLister *lister, Key key, SumVisitor *visit, void *context) {
    uint8_t bytes[KEY_SIZE_MAX];
    key.bytes = memcpy(bytes, key.bytes, key.size);
    if (lister->misere)
        (void)misere_visit(lister->misere, key, false, visit_sum, &(Visit){visit, context});
    else
        (void)simplify_moves(lister->simplifier, lister->movegen, key, false, visit_lands,
                             &(Visit){visit, context});
}
