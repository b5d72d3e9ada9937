/* The distinct children of a whole position, for people rather than for the search. */
#include <stdlib.h>

#include "base/alloc.h"
#include "game/movegen/moves.h"

enum { MOVER_MEMORY = 16 << 20 };

typedef struct {
    const Position *parent;
    size_t moved; /* the land that is being played in */
    Position *items;
    size_t count, capacity, limit;
} Children;

static int compare_positions(const void *a, const void *b) {
    return position_compare(a, b);
}

/* Sorts and drops repeats. False if too many are left. */
static bool make_distinct(Children *children) {
    if (children->count)
        qsort(children->items, children->count, sizeof(Position), compare_positions);
    size_t kept = 0;
    for (size_t i = 0; i < children->count; i++) {
        if (kept && position_compare(&children->items[kept - 1], &children->items[i]) == 0)
            position_free(&children->items[i]);
        else
            children->items[kept++] = children->items[i];
    }
    children->count = kept;
    return kept <= children->limit;
}

static bool add_child(Children *children, Position child) {
    children->items =
        alloc_reserve(children->items, &children->capacity, children->count + 1, sizeof child);
    children->items[children->count++] = child;
    return children->count / 2 <= children->limit || make_distinct(children);
}

static bool add_move(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Children *children = context;
    return add_child(children, position_replace(children->parent, children->moved, lands, count));
}

bool position_children(const Position *position, Rules rules, size_t limit, Position **children,
                       size_t *count) {
    Children found = {.parent = position, .limit = limit};
    Movegen *movegen = movegen_create(rules, MOVER_MEMORY);
    bool fits = true;
    for (; fits && found.moved < position->count; found.moved++) {
        Key land = position->lands[found.moved];
        if (!found.moved || !key_equal(land, position->lands[found.moved - 1]))
            fits = movegen_visit(movegen, land, add_move, &found);
    }
    movegen_destroy(movegen);
    for (unsigned lower = 0; fits && lower < position->heap; lower++) {
        Position child = position_copy(position);
        child.heap = lower;
        fits = add_child(&found, child);
    }
    if (!fits || !make_distinct(&found)) {
        for (size_t i = 0; i < found.count; i++)
            position_free(&found.items[i]);
        free(found.items);
        return false;
    }
    *children = found.items;
    *count = found.count;
    return true;
}
