/* In normal play a key is a land, and a child is the simplified lands that a move leaves, where
 * equal lands cancel and known nimbers fold into the heap.
 *
 * In misere play a key is a whole sum, and so is a child. A sum plus a heap is a loss for exactly
 * one heap: the least that does this for none of its children, or 1 if the sum is empty. So the
 * search treats that number as it does a nimber.
 *
 * Nine wins in ten have a child that is a known loss, so children are looked up as they come, and
 * estimated only if none is. */
#include "search/dfpn/expander.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/poll.h"
#include "game/key_text.h"
#include "game/misere/misere.h"
#include "search/eval/eval.h"

enum {
    EAGER_MOVES = 8,
    LOOKUP_BATCH = 4,
    MISERE_LOOKUP_BATCH = 32,  /* its children come much faster */
    BYTES_PER_COMPONENT = 224, /* as a draft, in its node, and on the stack of children */
};

/* The search polls by its count of expansions, and one of a large land can take minutes. */
static const double POLL_SECONDS = 0.1;

/* A land of a child, until it is known whether a node is needed. */
typedef struct {
    TtKey tt_key;
    uint64_t hash;
    Fact fact;
    KeyHint hint;
    uint32_t long_key; /* a place among the long keys */
    uint16_t size;
    uint8_t components, heap; /* as in Component */
} Draft;

struct Expander {
    const SearchSetup *setup;
    Tt *table;
    Poll poll;
    double polled;          /* when it last called the setup's poll */
    Movegen *movegen;       /* in normal play */
    Simplifier *simplifier; /* likewise */
    Misere *misere;         /* in misere play */
    Evaluator *evaluator;
    Skeletons *skeletons; /* in normal play */
    /* The expansion under way. Drafts before `settled` have been looked up. */
    Draft *drafts;
    size_t settled, count, capacity;
    uint8_t *long_keys;
    size_t long_size, long_capacity;
    uint32_t *seen;
    size_t seen_capacity;
    size_t room, move_work; /* the bytes that its children may take; a step for the poll */
    uint32_t moves, wanted, reached;
    uint64_t tree_expansions;
};

static bool poll_if_due(void *context) {
    Expander *expander = context;
    if (!expander->setup->poll || clock_now() - expander->polled < POLL_SECONDS)
        return true;
    expander->polled = clock_now();
    return expander->setup->poll(expander->setup->context);
}

Expander *expander_create(const SearchSetup *setup, Tt *table, size_t memory) {
    Expander *expander = alloc_zeroed(1, sizeof *expander);
    *expander = (Expander){
        .setup = setup, .table = table, .poll = {.go_on = poll_if_due, .context = expander}};
    EvalSetup eval = {setup->rules, setup->params, setup->weights, setup->without,
                      table,        NULL,          NULL,           memory / 3};
    if (rules_misere(setup->rules)) {
        expander->misere = misere_create(setup->rules, memory - eval.memory);
        eval.trees = misere_rct_cache(expander->misere);
    } else {
        expander->movegen = movegen_create(setup->rules, memory);
        expander->simplifier = simplifier_create(setup->rules);
        eval.skeletons = movegen_skeletons(expander->movegen);
        if (setup->without & TECHNIQUE_VECTORS)
            movegen_forgo_vectors(expander->movegen);
    }
    expander->skeletons = eval.skeletons;
    expander->evaluator = eval_create(&eval);
    return expander;
}

void expander_destroy(Expander *expander) {
    eval_destroy(expander->evaluator);
    misere_destroy(expander->misere);
    simplifier_destroy(expander->simplifier);
    movegen_destroy(expander->movegen);
    free(expander->drafts);
    free(expander->long_keys);
    free(expander->seen);
    free(expander);
}

static Estimate estimate(Expander *expander, Key key, const TtKey *tt_key, uint64_t hash,
                         KeyHint hint) {
    Estimate estimate = eval_key(expander->evaluator, key, hash, hint);
    Fact claim = tt_claim(expander->table, tt_key);
    if (!fact_is_empty(claim))
        estimate_take_claim(&estimate, claim);
    return estimate;
}

Estimate expander_estimate(Expander *expander, Key key) {
    TtKey tt_key = tt_key_of(key);
    return estimate(expander, key, &tt_key, tt_key_hash(&tt_key), (KeyHint){0});
}

void expander_note(Expander *expander, Key key, Fact fact) {
    eval_note(expander->evaluator, key, fact);
}

uint64_t expander_tree_expansions(const Expander *expander) {
    return expander->tree_expansions;
}

/* Looks up the waiting children, and keeps only their open lands. */
static void look_up_drafts(Expander *expander) {
    Draft *kept = expander->drafts + expander->settled;
    const Draft *end = expander->drafts + expander->count;
    for (Draft *draft = kept; draft < end;) {
        Draft *first = kept;
        unsigned heap = draft->heap;
        for (const Draft *last = draft + draft->components; draft < last; draft++) {
            draft->fact = tt_get(expander->table, &draft->tt_key, draft->hash);
            heap ^= draft->fact.nimber;
            if (!draft->fact.exact)
                *kept++ = *draft;
        }
        if (kept == first) {
            expander->reached |= 1U << heap;
        } else {
            first->components = (uint8_t)(kept - first);
            first->heap = (uint8_t)heap;
        }
    }
    expander->settled = expander->count = (size_t)(kept - expander->drafts);
}

static void draft_key(Expander *expander, Key land, KeyHint hint) {
    Draft *draft = &expander->drafts[expander->count++];
    draft->tt_key = tt_key_of_padded(land);
    draft->hash = tt_key_hash(&draft->tt_key);
    tt_prefetch(expander->table, draft->hash);
    draft->hint = hint;
    draft->size = (uint16_t)land.size;
    if (land.size < TT_KEY_SIZE)
        return;
    draft->long_key = (uint32_t)expander->long_size;
    expander->long_size += land.size;
    expander->long_keys =
        alloc_reserve(expander->long_keys, &expander->long_capacity, expander->long_size, 1);
    memcpy(expander->long_keys + draft->long_key, land.bytes, land.size);
}

static size_t begin_child(Expander *expander) {
    if (expander->count + MOVE_LANDS_MAX > expander->capacity)
        expander->drafts = alloc_reserve(expander->drafts, &expander->capacity,
                                         expander->count + MOVE_LANDS_MAX, sizeof(Draft));
    return expander->count;
}

/* Makes a child of a heap and the drafts from `first` on. Returns whether to go on. */
static bool end_child(Expander *expander, size_t first, unsigned heap, bool ends_move) {
    if (expander->count == first) {
        expander->reached |= 1U << heap;
    } else {
        expander->drafts[first].components = (uint8_t)(expander->count - first);
        expander->drafts[first].heap = (uint8_t)heap;
    }
    /* A winning move mostly comes early. Past that, look-ups wait for their memory in batches. */
    expander->moves += ends_move;
    if (ends_move &&
        (expander->misere ? expander->moves % MISERE_LOOKUP_BATCH == 0
                          : expander->moves <= EAGER_MOVES || expander->moves % LOOKUP_BATCH == 0))
        look_up_drafts(expander);
    bool won = expander->reached & expander->wanted && !(expander->setup->without & TECHNIQUE_LAZY);
    return !won && poll_step(&expander->poll, expander->move_work) &&
           expander->count * BYTES_PER_COMPONENT + 2 * expander->long_size < expander->room;
}

static bool take_lands(void *context, const MoveResult *result, unsigned heap) {
    Expander *expander = context;
    size_t first = begin_child(expander);
    unsigned cancelled = 0;
    for (size_t i = 0; i < result->count; i++) {
        for (size_t j = i + 1; j < result->count && !(cancelled >> i & 1); j++) {
            if (key_equal(result->lands[i], result->lands[j]))
                cancelled |= 1U << i | 1U << j;
        }
        if (!(cancelled >> i & 1))
            draft_key(expander, result->lands[i], (KeyHint){.skeleton = result->skeletons[i]});
    }
    return end_child(expander, first, heap, result->last);
}

static bool take_sum(void *context, const MisereMove *move) {
    Expander *expander = context;
    size_t first = begin_child(expander);
    draft_key(expander, move->child.key, (KeyHint){.largest = move->child.largest});
    return end_child(expander, first, move->child.odd, true);
}

/* False if it ended before the last child. */
static bool generate(Expander *expander, Key key) {
    if (!expander->misere)
        return simplify_moves(expander->simplifier, expander->movegen, key, MOVEGEN_KILLER_FIRST,
                              take_lands, expander);
    /* Whoever cannot move has won, just as if a move led to a loss. */
    expander->reached = misere_is(key, SUMMANDS_NONE);
    const RctCache *trees = misere_rct_cache(expander->misere);
    uint64_t before = trees->expansions;
    bool whole = misere_children(expander->misere, key, take_sum, expander);
    expander->tree_expansions = trees->expansions - before;
    return whole;
}

static bool same_child(const Draft *a, const Draft *b) {
    if (a->components != b->components || a->heap != b->heap)
        return false;
    for (unsigned i = 0; i < a->components; i++) {
        unsigned j = 0;
        while (j < b->components && !tt_key_equal(&a[i].tt_key, &b[j].tt_key))
            j++;
        if (j == b->components)
            return false;
    }
    return true;
}

/* Drops children that came more than once. The lands of one child all differ. */
static void drop_repeats(Expander *expander) {
    size_t mask = 15;
    while (mask < 2 * expander->count)
        mask = 2 * mask + 1;
    uint32_t *seen = expander->seen =
        alloc_reserve(expander->seen, &expander->seen_capacity, mask + 1, sizeof *seen);
    memset(seen, 0, (mask + 1) * sizeof *seen);
    Draft *drafts = expander->drafts;
    size_t kept = 0;
    for (size_t i = 0, components; i < expander->count; i += components) {
        components = drafts[i].components;
        uint64_t hash = drafts[i].heap;
        for (size_t j = 0; j < components; j++)
            hash += drafts[i + j].hash >> 8;
        size_t at = hash & mask;
        while (seen[at] && !same_child(&drafts[seen[at] - 1], &drafts[i]))
            at = (at + 1) & mask;
        if (seen[at])
            continue;
        seen[at] = (uint32_t)kept + 1;
        for (size_t j = 0; j < components; j++)
            drafts[kept++] = drafts[i + j];
    }
    expander->count = kept;
}

/* Puts the smallest land of a child first. */
static void sort_child(Component *child) {
    uint8_t components = child->components;
    uint8_t heap = child->heap;
    for (unsigned i = 1; i < components; i++) {
        for (unsigned j = i; j && child[j].estimate.size < child[j - 1].estimate.size; j--) {
            Component larger = child[j - 1];
            child[j - 1] = child[j];
            child[j] = larger;
        }
    }
    child->components = components;
    child->heap = heap;
}

static uint64_t generation_of(const Expander *expander) {
    return expander->skeletons ? expander->skeletons->generation : 0;
}

/* False if the poll stopped it. */
static bool fill_node(Expander *expander, SearchNode *node, uint64_t generation) {
    uint8_t *long_keys = (uint8_t *)(node->components + node->count);
    if (expander->long_size)
        memcpy(long_keys, expander->long_keys, expander->long_size);
    for (size_t i = 0; i < node->count; i++) {
        const Draft *draft = &expander->drafts[i];
        Component *component = &node->components[i];
        *component =
            (Component){.tt_key = draft->tt_key,
                        .fact = draft->fact,
                        .hash = draft->hash,
                        .size = draft->size,
                        .components = draft->components,
                        .heap = draft->heap,
                        .long_key = draft->size < TT_KEY_SIZE ? NULL : long_keys + draft->long_key};
        if (generation_of(expander) == generation)
            eval_prefetch(expander->evaluator, component_key(component), draft->hash, draft->hint);
    }
    for (size_t i = 0; i < node->count; i++) {
        if (!poll_step(&expander->poll, expander->move_work))
            return false;
        Component *component = &node->components[i];
        KeyHint hint =
            generation_of(expander) == generation ? expander->drafts[i].hint : (KeyHint){0};
        component->estimate =
            estimate(expander, component_key(component), &component->tt_key, component->hash, hint);
    }
    for (size_t i = 0; i < node->count; i += node->components[i].components)
        sort_child(&node->components[i]);
    return true;
}

bool expander_expand(Expander *expander, const Component *key, unsigned heap, NodeCache *nodes,
                     SearchNode **node, uint32_t *reached, Error *error) {
    *node = NULL;
    if (expander->misere && misere_is(component_key(key), SUMMANDS_TOO_LONG))
        return error_too_large(
            error, "a sum is past the limit of %d packed bytes that misere play can search",
            KEY_SIZE_MAX);
    expander->settled = expander->count = expander->long_size = 0;
    expander->moves = expander->reached = 0;
    expander->poll.stopped = false;
    expander->move_work = poll_work_of_key(key->size);
    expander->room = nodes_room(nodes);
    expander->wanted = 1U << heap;
    uint64_t generation = generation_of(expander);
    bool whole = generate(expander, component_key(key));
    look_up_drafts(expander);
    *reached = expander->reached;
    if (expander->reached & expander->wanted || expander->poll.stopped)
        return true;
    if (!whole) {
        char text[NOTATION_LAND_SIZE];
        key_text(component_key(key), text);
        return error_too_large(
            error,
            "a position is past the limit of %zu moves that the search's share of "
            "--memory allows: %s",
            expander->count, text);
    }
    drop_repeats(expander);
    *node = nodes_add(nodes, key, expander->count, expander->long_size);
    (*node)->reached = expander->reached;
    if (!fill_node(expander, *node, generation)) {
        nodes_release(nodes, *node, false);
        *node = NULL;
    }
    return true;
}
