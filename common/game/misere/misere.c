#include "game/misere/misere.h"

#include <stdlib.h>

struct Misere {
    RctCache rct_cache;
    size_t rct_cache_memory;
    Movegen *movegen;
    Simplifier *simplifier;
    /* The visit under way. */
    Key summands[SUMMANDS_MAX];
    size_t count;
    MisereMove move;
    MisereVisitor *visit;
    void *context;
    uint8_t codes[MOVE_LANDS_MAX][CODE_SIZE_MAX];
    uint8_t bytes[KEY_SIZE_MAX];
};

Misere *misere_create(Rules rules, size_t memory) {
    Misere *misere = alloc_zeroed(1, sizeof *misere);
    misere->rct_cache = rct_cache_create(rules);
    misere->rct_cache_memory = memory / 4; /* its arrays may be half empty */
    misere->movegen = movegen_create(rules, memory / 2);
    misere->simplifier = simplifier_create(rules);
    return misere;
}

void misere_destroy(Misere *misere) {
    if (!misere)
        return;
    rct_cache_destroy(&misere->rct_cache);
    simplifier_destroy(misere->simplifier);
    movegen_destroy(misere->movegen);
    free(misere);
}

RctCache *misere_rct_cache(Misere *misere) {
    return &misere->rct_cache;
}

Simplifier *misere_simplifier(Misere *misere) {
    return misere->simplifier;
}

Skeletons *misere_skeletons(Misere *misere) {
    return movegen_skeletons(misere->movegen);
}

/* The summands that join a sum, in falling order, and the heaps of one that came with them. */
typedef struct {
    Key keys[MOVE_LANDS_MAX];
    size_t count;
    unsigned odd;
} NewSummands;

static void add_key(NewSummands *added, Key key) {
    size_t at = added->count++;
    for (; at && key_compare(added->keys[at - 1], key) < 0; at--)
        added->keys[at] = added->keys[at - 1];
    added->keys[at] = key;
}

/* False if the tree has no code. Its options have one if it has. */
static bool add_tree(Misere *misere, NewSummands *added, RctId tree) {
    if (tree > 1) {
        Key code = rct_cache_code(&misere->rct_cache, tree);
        if (!code.size)
            return false;
        code.bytes = memcpy(misere->codes[added->count], code.bytes, code.size);
        add_key(added, code);
    }
    added->odd ^= tree & 1;
    return true;
}

static void add_land(Misere *misere, NewSummands *added, Key land) {
    if (!rct_cache_is_small(&misere->rct_cache, land) ||
        !add_tree(misere, added, rct_cache_tree(&misere->rct_cache, land)))
        add_key(added, land);
}

/* The key of the present summands, less the one at `without`, and the added. */
static Key join(Misere *misere, size_t without, const NewSummands *added) {
    memset(misere->bytes, 0, SKELETON_PADDED);
    size_t size = 0;
    for (size_t old = 0, next_added = 0;;) {
        old += old == without;
        bool stays = old < misere->count;
        if (next_added < added->count)
            stays = stays && key_compare(misere->summands[old], added->keys[next_added]) >= 0;
        else if (!stays)
            return (Key){misere->bytes, size ? size : 1};
        Key next = stays ? misere->summands[old++] : added->keys[next_added++];
        if (size + next.size > KEY_SIZE_MAX) {
            memset(misere->bytes, 0, SKELETON_PADDED);
            misere->bytes[0] = SUMMANDS_TOO_LONG;
            return (Key){misere->bytes, 1};
        }
        memcpy(misere->bytes + size, next.bytes, next.size);
        size += next.size;
    }
}

static void split(Misere *misere, Key key) {
    misere->count = 0;
    for (Summand summand; summands_take(&key, &summand);)
        misere->summands[misere->count++] = summand.key;
}

static MisereSum sum_of(Misere *misere, const Position *position, bool simplify) {
    uint8_t so_far[KEY_SIZE_MAX];
    misere->count = 0;
    MisereSum sum = {join(misere, SIZE_MAX, &(NewSummands){.count = 0}), 0};
    for (size_t i = 0; i < position->count && !misere_is(sum.key, SUMMANDS_TOO_LONG); i++) {
        Simplified land = {position->lands[i], 0};
        if (simplify)
            land = simplify_land(misere->simplifier, land.key);
        NewSummands added = {.odd = land.heap};
        rct_cache_trim(&misere->rct_cache, misere->rct_cache_memory);
        add_land(misere, &added, land.key);
        split(misere, (Key){memcpy(so_far, sum.key.bytes, sum.key.size), sum.key.size});
        sum = (MisereSum){join(misere, SIZE_MAX, &added), sum.odd ^ added.odd};
    }
    misere->count = 0;
    return sum;
}

MisereSum misere_sum(Misere *misere, const Position *position) {
    return sum_of(misere, position, true);
}

MisereSum misere_sum_unsimplified(Misere *misere, const Position *position) {
    return sum_of(misere, position, false);
}

MisereSum misere_simplify(Misere *misere, Key key) {
    Position summands = {0};
    Key rest = key;
    for (Summand summand; summands_take(&rest, &summand);)
        position_add(&summands, summand.key);
    MisereSum sum = rest.size ? (MisereSum){key, 0} : misere_sum(misere, &summands);
    position_free(&summands);
    return sum;
}

static bool visit_child(Misere *misere, const NewSummands *added) {
    misere->move.child = (MisereSum){join(misere, misere->move.summand, added), added->odd};
    return misere->visit(misere->context, &misere->move);
}

static bool visit_result(void *context, const MoveResult *result, unsigned odd) {
    Misere *misere = context;
    NewSummands added = {.odd = odd};
    for (size_t i = 0; i < result->count; i++)
        add_land(misere, &added, result->lands[i]);
    misere->move.result = result;
    return visit_child(misere, &added);
}

static bool visit_tree(Misere *misere, RctId tree) {
    misere->move.result = NULL;
    for (size_t i = 0; i < rct_options(&misere->rct_cache.pool, tree).count; i++) {
        NewSummands added = {0};
        misere->move.option = rct_options(&misere->rct_cache.pool, tree).trees[i];
        (void)add_tree(misere, &added, misere->move.option);
        if (!visit_child(misere, &added))
            return false;
    }
    return true;
}

bool misere_visit(Misere *misere, Key key, bool killer_first, MisereVisitor *visit, void *context) {
    rct_cache_trim(&misere->rct_cache, misere->rct_cache_memory);
    misere->visit = visit;
    misere->context = context;
    split(misere, key);
    for (size_t i = misere->count; i-- > 0;) {
        Key summand = misere->summands[i];
        if (i && key_equal(summand, misere->summands[i - 1]))
            continue;
        misere->move.summand = (unsigned)i;
        if (summand.bytes[0] <= CODE_NODES_MAX
                ? !visit_tree(misere, rct_cache_tree(&misere->rct_cache, summand))
                : !simplify_moves(misere->simplifier, misere->movegen, summand, killer_first,
                                  visit_result, misere))
            return false;
    }
    return true;
}
