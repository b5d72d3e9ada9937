#include "game/key_children.h"

#include <stdlib.h>

struct KeyChildren {
    Misere *misere; /* or else the next two */
    Movegen *movegen;
    Simplifier *simplifier;
    KeyChildVisitor *visit;
    void *context;
};

KeyChildren *key_children_create(Rules rules, size_t memory) {
    KeyChildren *children = alloc_zeroed(1, sizeof *children);
    if (rules_misere(rules)) {
        children->misere = misere_create(rules, memory);
    } else {
        children->movegen = movegen_create(rules, memory);
        children->simplifier = simplifier_create(rules);
    }
    return children;
}

void key_children_destroy(KeyChildren *children) {
    if (!children)
        return;
    misere_destroy(children->misere);
    if (children->movegen)
        movegen_destroy(children->movegen);
    simplifier_destroy(children->simplifier);
    free(children);
}

Simplifier *key_children_simplifier(KeyChildren *children) {
    return children->misere ? misere_simplifier(children->misere) : children->simplifier;
}

RctCache *key_children_trees(KeyChildren *children) {
    return children->misere ? misere_rct_cache(children->misere) : NULL;
}

/* Writes the lands that do not cancel in pairs, and returns their count. */
static size_t cancel(const Key *lands, size_t count, Key *left) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (same < kept && !key_equal(left[same], lands[i]))
            same++;
        if (same < kept)
            left[same] = left[--kept];
        else
            left[kept++] = lands[i];
    }
    return kept;
}

static bool visit_lands(void *context, const MoveResult *result, unsigned heap) {
    KeyChildren *children = context;
    Key left[MOVE_LANDS_MAX];
    KeyChild child = {left, cancel(result->lands, result->count, left), heap, result->curve,
                      .result = result};
    return children->visit(children->context, &child);
}

static KeyChild child_of_sum(KeyChildren *children, const MisereSum *sum) {
    Key rest = sum->key;
    Summand first;
    if (rest.bytes[0] > CODE_NODES_MAX || (summands_take(&rest, &first) && rest.size))
        return (KeyChild){&sum->key, 1, .heap = sum->odd};
    RctCache *trees = misere_rct_cache(children->misere);
    RctId tree = rct_cache_tree(trees, sum->key);
    return (KeyChild){.heap = trees->pool.nodes[tree].value ^ sum->odd};
}

static bool visit_sum(void *context, const MisereMove *move) {
    KeyChildren *children = context;
    KeyChild child = child_of_sum(children, &move->child);
    child.place = move->place;
    child.result = move->result;
    child.option = move->option;
    child.summand = move->summand;
    return children->visit(children->context, &child);
}

bool key_children_moves(KeyChildren *children, Key key, uint32_t first, KeyChildVisitor *visit,
                        void *context) {
    children->visit = visit;
    children->context = context;
    if (children->misere)
        return misere_moves(children->misere, key, first, visit_sum, children);
    return simplify_moves(children->simplifier, children->movegen, key, first, visit_lands,
                          children);
}

bool key_children_visit(KeyChildren *children, Key key, KeyChildVisitor *visit, void *context) {
    if (!children->misere)
        return key_children_moves(children, key, 0, visit, context);
    children->visit = visit;
    children->context = context;
    return misere_children(children->misere, key, visit_sum, children);
}

Position key_children_form(KeyChildren *children, const Position *position) {
    Position form = {0};
    if (children->misere) {
        MisereSum sum = misere_sum(children->misere, position);
        KeyChild child = child_of_sum(children, &sum);
        if (child.count)
            position_add(&form, sum.key);
        form.heap = child.heap ^ position->heap;
        return form;
    }
    Position lands;
    unsigned heap = simplify_position(children->simplifier, position, &lands);
    Key *left = alloc_zeroed(lands.count + 1, sizeof *left);
    for (size_t i = cancel(lands.lands, lands.count, left); i > 0; i--)
        position_add(&form, left[i - 1]);
    form.heap = heap;
    free(left);
    position_free(&lands);
    return form;
}
