/* Children in normal play: the lands that a move leaves, where equal lands cancel and known nimbers
 * fold into the heap. Nine wins in ten have a child that is a known loss, so children are looked up
 * as they come, and estimated only if none is. */
#include "search/dfpn/expand_normal.h"

#include <stdlib.h>

#include "base/clock.h"
#include "game/movegen/movegen.h"
#include "game/position/notation.h"
#include "search/eval/eval.h"
#include "search/eval/shadow.h"

enum {
    EAGER_MOVES = 8,
    LOOKUP_BATCH = 4,
    CLOCK_MOVES = 256,
    BYTES_PER_PART = 128, /* as a draft, and then in its node */
};

/* Nearly all expansions are far shorter. A longer one polls, and can be stopped. */
static const double LONG_SECONDS = 0.1;

/* A land of a child, until it is known whether a node is needed. */
typedef struct {
    TtKey label;
    uint64_t hash;
    Fact fact;
    Skeleton *skeleton;
    uint32_t long_key; /* a place among the long keys */
    uint16_t size;
    uint8_t parts, heap; /* as in Component */
} Draft;

typedef struct {
    Expander expander;
    Tt *table;
    Movegen *movegen;
    Evaluator evaluator;
    bool lazy;
    size_t memory; /* the most that one expansion may take */
    bool (*poll)(void *context);
    void *context;
    /* The expansion under way. Drafts before `settled` have been looked up. */
    Draft *drafts;
    size_t settled, count, capacity;
    uint8_t *long_keys;
    size_t long_size, long_capacity;
    uint32_t *seen;
    size_t seen_capacity;
    double began; /* set once it has many moves */
    bool stopped;
    uint32_t moves, wanted, reached;
} Sums;

static void destroy(Expander *expander) {
    Sums *sums = (Sums *)expander;
    movegen_destroy(sums->movegen);
    free(sums->evaluator.recall);
    free(sums->drafts);
    free(sums->long_keys);
    free(sums->seen);
    free(sums);
}

static Estimate estimate(Expander *expander, Key key) {
    Sums *sums = (Sums *)expander;
    return eval_key(&sums->evaluator, key);
}

static void note(Expander *expander, Key key, Fact fact) {
    Sums *sums = (Sums *)expander;
    if (sums->evaluator.shadows)
        shadow_note(sums->table, key, fact);
}

/* Looks up the waiting children, and keeps only their open lands. */
static void settle(Sums *sums) {
    Draft *kept = sums->drafts + sums->settled;
    const Draft *end = sums->drafts + sums->count;
    for (Draft *draft = kept; draft < end;) {
        Draft *first = kept;
        unsigned heap = 0;
        for (const Draft *last = draft + draft->parts; draft < last; draft++) {
            draft->fact = tt_get(sums->table, &draft->label, draft->hash);
            heap ^= draft->fact.nimber;
            if (!draft->fact.exact)
                *kept++ = *draft;
        }
        if (kept == first) {
            sums->reached |= 1U << heap;
        } else {
            first->parts = (uint8_t)(kept - first);
            first->heap = (uint8_t)heap;
        }
    }
    sums->settled = sums->count = (size_t)(kept - sums->drafts);
}

static void draft_land(Sums *sums, Key land, Skeleton *skeleton) {
    Draft *draft = &sums->drafts[sums->count++];
    draft->label = tt_key_of_padded(land);
    draft->hash = tt_key_hash(&draft->label);
    tt_prefetch(sums->table, draft->hash);
    draft->skeleton = skeleton;
    draft->size = (uint16_t)land.size;
    if (land.size < TT_KEY_SIZE)
        return;
    draft->long_key = (uint32_t)sums->long_size;
    sums->long_size += land.size;
    sums->long_keys = alloc_reserve(sums->long_keys, &sums->long_capacity, sums->long_size, 1);
    memcpy(sums->long_keys + draft->long_key, land.bytes, land.size);
}

static void attend(Sums *sums) {
    if (sums->moves == CLOCK_MOVES)
        sums->began = clock_now();
    else if (sums->poll && clock_now() - sums->began > LONG_SECONDS)
        sums->stopped = !sums->poll(sums->context);
}

static bool take_child(void *context, const MoveResult *result) {
    Sums *sums = context;
    size_t first = sums->count;
    if (first + MOVE_LANDS_MAX > sums->capacity)
        sums->drafts =
            alloc_reserve(sums->drafts, &sums->capacity, first + MOVE_LANDS_MAX, sizeof(Draft));
    unsigned cancelled = 0;
    for (size_t i = 0; i < result->count; i++) {
        for (size_t j = i + 1; j < result->count && !(cancelled >> i & 1); j++) {
            if (result->skeletons[i] == result->skeletons[j] &&
                key_equal(result->lands[i], result->lands[j]))
                cancelled |= 1U << i | 1U << j;
        }
        if (!(cancelled >> i & 1))
            draft_land(sums, result->lands[i], result->skeletons[i]);
    }
    if (sums->count == first)
        sums->reached |= 1;
    else
        sums->drafts[first].parts = (uint8_t)(sums->count - first);
    /* A winning move mostly comes early. Past that, look-ups wait for their memory in batches. */
    if (result->last && (++sums->moves <= EAGER_MOVES || sums->moves % LOOKUP_BATCH == 0))
        settle(sums);
    if (result->last && sums->moves % CLOCK_MOVES == 0)
        attend(sums);
    return !(sums->lazy && sums->reached & sums->wanted) && !sums->stopped &&
           sums->count * BYTES_PER_PART + 2 * sums->long_size < sums->memory;
}

static bool same_child(const Draft *a, const Draft *b) {
    if (a->parts != b->parts || a->heap != b->heap)
        return false;
    for (unsigned i = 0; i < a->parts; i++) {
        unsigned j = 0;
        while (j < b->parts && !tt_key_equal(&a[i].label, &b[j].label))
            j++;
        if (j == b->parts)
            return false;
    }
    return true;
}

/* Drops children that came more than once. The lands of one child all differ. */
static void drop_repeats(Sums *sums) {
    size_t mask = 15;
    while (mask < 2 * sums->count)
        mask = 2 * mask + 1;
    uint32_t *seen = sums->seen =
        alloc_reserve(sums->seen, &sums->seen_capacity, mask + 1, sizeof *seen);
    memset(seen, 0, (mask + 1) * sizeof *seen);
    Draft *drafts = sums->drafts;
    size_t kept = 0;
    for (size_t i = 0, parts; i < sums->count; i += parts) {
        parts = drafts[i].parts;
        uint64_t hash = drafts[i].heap;
        for (size_t j = 0; j < parts; j++)
            hash += drafts[i + j].hash >> 8;
        size_t at = hash & mask;
        while (seen[at] && !same_child(&drafts[seen[at] - 1], &drafts[i]))
            at = (at + 1) & mask;
        if (seen[at])
            continue;
        seen[at] = (uint32_t)kept + 1;
        for (size_t j = 0; j < parts; j++)
            drafts[kept++] = drafts[i + j];
    }
    sums->count = kept;
}

/* Puts the smallest land of a child first. */
static void sort_child(Component *child) {
    uint8_t parts = child->parts;
    uint8_t heap = child->heap;
    for (unsigned i = 1; i < parts; i++) {
        for (unsigned j = i; j && child[j].estimate.size < child[j - 1].estimate.size; j--) {
            Component larger = child[j - 1];
            child[j - 1] = child[j];
            child[j] = larger;
        }
    }
    child->parts = parts;
    child->heap = heap;
}

static void fill_node(Sums *sums, SearchNode *node, uint64_t generation) {
    uint8_t *long_keys = (uint8_t *)(node->parts + node->count);
    if (sums->long_size)
        memcpy(long_keys, sums->long_keys, sums->long_size);
    for (size_t i = 0; i < node->count && sums->evaluator.skeletons->generation == generation; i++)
        eval_prefetch(&sums->evaluator, sums->drafts[i].hash, sums->drafts[i].skeleton);
    for (size_t i = 0; i < node->count; i++) {
        const Draft *draft = &sums->drafts[i];
        Component *part = &node->parts[i];
        *part =
            (Component){.label = draft->label,
                        .fact = draft->fact,
                        .hash = draft->hash,
                        .size = draft->size,
                        .parts = draft->parts,
                        .heap = draft->heap,
                        .long_key = draft->size < TT_KEY_SIZE ? NULL : long_keys + draft->long_key};
        bool alive = sums->evaluator.skeletons->generation == generation;
        part->estimate = eval_land(&sums->evaluator, component_key(part), part->hash,
                                   alive ? draft->skeleton : NULL);
    }
    for (size_t i = 0; i < node->count; i += node->parts[i].parts)
        sort_child(&node->parts[i]);
}

static bool expand(Expander *expander, const Component *key, unsigned heap, NodeCache *nodes,
                   SearchNode **node, uint32_t *reached, Error *error) {
    Sums *sums = (Sums *)expander;
    sums->settled = sums->count = sums->long_size = 0;
    sums->moves = sums->reached = 0;
    sums->stopped = false;
    sums->wanted = 1U << heap;
    uint64_t generation = sums->evaluator.skeletons->generation;
    bool whole = movegen_results(sums->movegen, component_key(key), true, take_child, sums);
    settle(sums);
    *reached = sums->reached;
    *node = NULL;
    if (sums->reached & sums->wanted || sums->stopped)
        return true;
    if (!whole) {
        char text[NOTATION_LAND_SIZE];
        notation_write_key(component_key(key), text);
        return error_too_large(error,
                               "a land is past the limit of %zu moves that the search's share of "
                               "--memory allows: %s",
                               sums->count, text);
    }
    drop_repeats(sums);
    *node = nodes_add(nodes, key, sums->count, sums->long_size);
    (*node)->reached = sums->reached;
    fill_node(sums, *node, generation);
    return true;
}

Expander *normal_expander_create(const SearchSetup *setup, Tt *table, size_t memory) {
    Sums *sums = alloc_zeroed(1, sizeof *sums);
    sums->table = table;
    sums->lazy = !(setup->without & TECHNIQUE_LAZY);
    sums->memory = memory;
    sums->poll = setup->poll;
    sums->context = setup->context;
    sums->movegen = movegen_create(setup->rules, memory);
    sums->evaluator = (Evaluator){.weights = setup->weights ? setup->weights : weights_builtin(),
                                  .kernel = net_kernel(0),
                                  .shadows = setup->without & TECHNIQUE_SHADOW ? NULL : table,
                                  .skeletons = movegen_skeletons(sums->movegen),
                                  .recall = eval_cache_create()};
    if (setup->without & TECHNIQUE_VECTORS)
        movegen_forgo_vectors(sums->movegen);
    if (setup->without & TECHNIQUE_NET)
        sums->evaluator.weights = NULL;
    for (unsigned i = 0; setup->without & TECHNIQUE_VECTORS && net_kernel(i); i++)
        sums->evaluator.kernel = net_kernel(i);
    sums->expander = (Expander){expand, estimate, note, destroy, 0};
    return &sums->expander;
}
