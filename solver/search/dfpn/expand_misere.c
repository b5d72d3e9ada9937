/* A sum plus a heap is a misere loss for exactly one heap: the least that does this for none of its
 * children, or one if the sum is empty. So the search treats that number as it does a nimber. */
#include "search/dfpn/expand_misere.h"

#include <stdlib.h>

#include "game/misere/misere.h"
#include "game/position/notation.h"
#include "search/eval/misere_eval.h"

enum { CHILDREN_MAX = 1 << 21, BATCH = 4 };

typedef struct {
    Expander expander;
    Tt *table;
    Misere *misere;
    MisereEval *eval;
    bool lazy;
    /* The expansion under way. Children before `settled` have been looked up. */
    Component *children;
    size_t settled, count, capacity;
    uint8_t *long_keys; /* those of the children, in their order */
    size_t long_size, long_capacity;
    uint32_t *seen;
    size_t seen_capacity;
    uint32_t wanted, reached;
} Wholes;

static void destroy(Expander *expander) {
    Wholes *wholes = (Wholes *)expander;
    misere_eval_destroy(wholes->eval);
    misere_destroy(wholes->misere);
    free(wholes->children);
    free(wholes->long_keys);
    free(wholes->seen);
    free(wholes);
}

static Estimate estimate(Expander *expander, Key key) {
    return misere_eval_estimate(((Wholes *)expander)->eval, key);
}

static void note(Expander *expander, Key key, Fact fact) {
    misere_eval_note(((Wholes *)expander)->eval, key, fact);
}

static size_t long_size_of(const Component *part) {
    return part->size < TT_KEY_SIZE ? 0 : part->size;
}

/* Looks up the waiting children. */
static void settle(Wholes *wholes) {
    for (; wholes->settled < wholes->count; wholes->settled++) {
        Component *child = &wholes->children[wholes->settled];
        child->fact = tt_get(wholes->table, &child->label, child->hash);
        if (child->fact.exact)
            wholes->reached |= 1U << (child->fact.nimber ^ child->heap);
    }
}

static bool take_child(void *context, const MisereMove *move) {
    Wholes *wholes = context;
    Key key = move->child.key;
    if (wholes->count == wholes->capacity)
        wholes->children = alloc_reserve(wholes->children, &wholes->capacity, wholes->count + 1,
                                         sizeof(Component));
    Component *child = &wholes->children[wholes->count++];
    *child = (Component){.label = tt_key_of_padded(key),
                         .size = (uint16_t)key.size,
                         .parts = 1,
                         .heap = (uint8_t)move->child.odd};
    child->hash = tt_key_hash(&child->label);
    tt_prefetch(wholes->table, child->hash);
    if (long_size_of(child)) {
        wholes->long_size += key.size;
        wholes->long_keys =
            alloc_reserve(wholes->long_keys, &wholes->long_capacity, wholes->long_size, 1);
        memcpy(wholes->long_keys + wholes->long_size - key.size, key.bytes, key.size);
    }
    if (wholes->count - wholes->settled >= BATCH)
        settle(wholes);
    return !(wholes->lazy && wholes->reached & wholes->wanted) && wholes->count < CHILDREN_MAX &&
           wholes->long_size < UINT32_MAX / 2;
}

/* Keeps each open child once, and returns the size of their long keys. */
static size_t keep_open(Wholes *wholes) {
    size_t mask = 15;
    while (mask < 2 * wholes->count)
        mask = 2 * mask + 1;
    uint32_t *seen = wholes->seen =
        alloc_reserve(wholes->seen, &wholes->seen_capacity, mask + 1, sizeof *seen);
    memset(seen, 0, (mask + 1) * sizeof *seen);
    Component *children = wholes->children;
    size_t kept = 0;
    size_t kept_size = 0;
    for (size_t i = 0, place = 0; i < wholes->count; i++) {
        Component child = children[i];
        child.long_key = long_size_of(&child) ? wholes->long_keys + place : NULL;
        place += long_size_of(&child);
        size_t at = child.hash >> 8 & mask;
        while (seen[at] && !(children[seen[at] - 1].heap == child.heap &&
                             tt_key_equal(&children[seen[at] - 1].label, &child.label)))
            at = (at + 1) & mask;
        if (seen[at] || child.fact.exact)
            continue;
        children[kept++] = child;
        seen[at] = (uint32_t)kept;
        kept_size += long_size_of(&child);
    }
    wholes->count = kept;
    return kept_size;
}

static void fill_node(Wholes *wholes, SearchNode *node) {
    uint8_t *long_keys = (uint8_t *)(node->parts + node->count);
    for (size_t i = 0; i < node->count; i++) {
        Component *part = &node->parts[i];
        *part = wholes->children[i];
        if (part->long_key)
            part->long_key = memcpy(long_keys, part->long_key, part->size);
        long_keys += long_size_of(part);
        part->estimate = misere_eval_estimate(wholes->eval, component_key(part));
    }
}

static bool expand(Expander *expander, const Component *key, unsigned heap, NodeCache *nodes,
                   SearchNode **node, uint32_t *reached, Error *error) {
    Wholes *wholes = (Wholes *)expander;
    *node = NULL;
    if (misere_is(component_key(key), SUMMANDS_TOO_LONG))
        return error_too_large(
            error, "a sum is past the limit of %d packed bytes that misere play can search",
            KEY_SIZE_MAX);
    wholes->settled = wholes->count = wholes->long_size = 0;
    /* Whoever cannot move has won, just as if a move led to a loss. */
    wholes->reached = misere_is(component_key(key), SUMMANDS_NONE);
    wholes->wanted = 1U << heap;
    const RctCache *rct_cache = misere_rct_cache(wholes->misere);
    uint64_t before = rct_cache->expansions;
    bool whole = misere_visit(wholes->misere, component_key(key), true, take_child, wholes);
    expander->further = rct_cache->expansions - before;
    settle(wholes);
    *reached = wholes->reached;
    if (wholes->reached & wholes->wanted)
        return true;
    if (!whole) {
        char text[NOTATION_LAND_SIZE];
        notation_write_key(component_key(key), text);
        return error_too_large(error,
                               "a sum is past the limit of %d moves that can be searched: %s",
                               CHILDREN_MAX, text);
    }
    size_t long_size = keep_open(wholes);
    *node = nodes_add(nodes, key, wholes->count, long_size);
    (*node)->reached = wholes->reached;
    fill_node(wholes, *node);
    return true;
}

Expander *misere_expander_create(const SearchSetup *setup, Tt *table, size_t memory) {
    Wholes *wholes = alloc_zeroed(1, sizeof *wholes);
    wholes->table = table;
    wholes->lazy = !(setup->without & TECHNIQUE_LAZY);
    wholes->misere = misere_create(setup->rules, memory - memory / 8);
    wholes->eval = misere_eval_create(setup, table, wholes->misere, memory / 8);
    wholes->expander =
        (Expander){.expand = expand, .estimate = estimate, .note = note, .destroy = destroy};
    return &wholes->expander;
}
