#include "game/movegen/children.h"

#include "game/movegen/moves.h"

enum { MOVEGEN_MEMORY = 2 << 20 };

typedef struct {
    const Position *parent;
    size_t moved; /* the land that is being played in */
    size_t most;
    const WorkLimits *limits;
    PositionList *children;
    size_t distinct_bytes; /* of the list when it last had no repeats */
    Error *error;
} Lister;

static bool make_distinct(Lister *lister) {
    position_list_make_distinct(lister->children);
    lister->distinct_bytes = lister->children->bytes;
    if (lister->children->count > lister->most)
        return error_set(lister->error, STATUS_USAGE,
                         "the position has more than %zu distinct moves", lister->most);
    /* Repeats may gather until the list is half as large again. */
    return work_limits_check(lister->limits, lister->distinct_bytes / 2 * 3, "the position's moves",
                             lister->error);
}

static bool add_child(Lister *lister, Position child) {
    position_list_add(lister->children, child);
    if (lister->children->bytes > lister->distinct_bytes / 2 * 3 + (1 << 18))
        return make_distinct(lister);
    return work_limits_poll(lister->limits, lister->error);
}

static bool add_move(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Lister *lister = context;
    return add_child(lister, position_replace(lister->parent, lister->moved, lands, count));
}

static bool list(Lister *lister, Rules rules) {
    const Position *position = lister->parent;
    *lister->children = (PositionList){0};
    Movegen *movegen = movegen_create(rules, MOVEGEN_MEMORY);
    bool fits = true;
    for (; fits && lister->moved < position->count; lister->moved++) {
        Key land = position->lands[lister->moved];
        if (!lister->moved || !key_equal(land, position->lands[lister->moved - 1]))
            fits = movegen_visit(movegen, land, add_move, lister);
    }
    movegen_destroy(movegen);
    for (unsigned lower = 0; fits && lower < position->heap; lower++) {
        Position child = position_copy(position);
        child.heap = lower;
        fits = add_child(lister, child);
    }
    if (fits && make_distinct(lister))
        return true;
    position_list_free(lister->children);
    return false;
}

bool children_list(const Position *position, Rules rules, const WorkLimits *limits,
                   PositionList *children, Error *error) {
    return list(&(Lister){position, 0, CHILDREN_MAX, limits, children, 0, error}, rules);
}

bool position_children(const Position *position, Rules rules, size_t limit, Position **children,
                       size_t *count) {
    PositionList found;
    Error error;
    bool fits = list(&(Lister){position, 0, limit, &(WorkLimits){0}, &found, 0, &error}, rules);
    *children = found.items;
    *count = found.count;
    return fits;
}
