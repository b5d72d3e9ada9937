#include "certify/graph.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/arena.h"

enum { BLOCK_BYTES = 4 << 20 };

struct GraphSlot {
    uint64_t hash;
    ProofNode *node;
};

struct GraphBlock {
    Arena arena;
    struct GraphBlock *older;
};

/* Zeroed memory that lasts as long as the graph. */
static void *take(Graph *graph, size_t size) {
    void *bytes = graph->block ? arena_take(&graph->block->arena, size) : NULL;
    if (bytes)
        return bytes;
    struct GraphBlock *block = alloc_zeroed(1, sizeof *block);
    *block = (struct GraphBlock){arena_create(BLOCK_BYTES + size), graph->block};
    graph->block = block;
    return arena_take(&block->arena, size);
}

static void *copy(Graph *graph, const void *bytes, size_t size) {
    return size ? memcpy(take(graph, size), bytes, size) : NULL;
}

void graph_free(Graph *graph) {
    while (graph->block) {
        struct GraphBlock *block = graph->block;
        graph->block = block->older;
        arena_destroy(&block->arena);
        free(block);
    }
    free(graph->nodes);
    free(graph->slots);
}

uint64_t graph_hash(Key key) {
    return XXH3_64bits(key.bytes, key.size);
}

ProofNode *graph_find(const Graph *graph, Key key, uint64_t hash) {
    for (size_t at = hash; graph->count; at++) {
        const struct GraphSlot *slot = &graph->slots[at & (graph->slot_count - 1)];
        if (!slot->node || (slot->hash == hash && key_equal(slot->node->key, key)))
            return slot->node;
    }
    return NULL;
}

static void place(Graph *graph, struct GraphSlot slot) {
    size_t at = slot.hash;
    while (graph->slots[at & (graph->slot_count - 1)].node)
        at++;
    graph->slots[at & (graph->slot_count - 1)] = slot;
}

static void grow(Graph *graph) {
    struct GraphSlot *old = graph->slots;
    size_t count = graph->slot_count;
    graph->slot_count = count ? 2 * count : 1024;
    graph->slots = alloc_zeroed(graph->slot_count, sizeof *graph->slots);
    for (size_t at = 0; at < count; at++) {
        if (old[at].node)
            place(graph, old[at]);
    }
    free(old);
}

ProofNode *graph_add(Graph *graph, Key key, uint64_t hash) {
    if (2 * graph->count >= graph->slot_count)
        grow(graph);
    ProofNode *node = take(graph, sizeof *node);
    node->key = (Key){copy(graph, key.bytes, key.size), key.size};
    node->exact.node = node;
    Land land;
    node->lives = key_to_land(key, &land) ? (uint16_t)land_lives(&land) : 0;
    place(graph, (struct GraphSlot){hash, node});
    graph->nodes =
        alloc_reserve(graph->nodes, &graph->capacity, graph->count + 1, sizeof(ProofNode *));
    return graph->nodes[graph->count++] = node;
}

Goal *graph_denial(Graph *graph, ProofNode *node, unsigned heap) {
    Goal **link = &node->denials;
    while (*link && (*link)->heap < heap)
        link = &(*link)->next;
    if (!*link || (*link)->heap != heap) {
        Goal *goal = take(graph, sizeof *goal);
        *goal = (Goal){.node = node, .next = *link, .heap = heap};
        *link = goal;
    }
    return *link;
}

/* By what the goals say, not by address, so that the same input gives the same certificate. */
static int compare_goals(const void *left, const void *right) {
    const Goal *a = *(Goal *const *)left;
    const Goal *b = *(Goal *const *)right;
    if (a->node != b->node)
        return key_compare(a->node->key, b->node->key);
    return ((int)a->heap - graph_is_exact(a)) - ((int)b->heap - graph_is_exact(b));
}

Reason *graph_reason(Graph *graph, Goal *goal, const Move *move, Goal **needs, size_t count) {
    if (count > 1)
        qsort(needs, count, sizeof(Goal *), compare_goals);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || needs[i] != needs[i - 1])
            needs[distinct++] = needs[i];
    }
    size_t bytes = distinct * sizeof(Goal *);
    Reason **link = &goal->reasons;
    for (; *link; link = &(*link)->next) {
        if ((*link)->count == distinct && (!bytes || memcmp((*link)->needs, needs, bytes) == 0))
            return *link;
    }
    Reason *reason = take(graph, sizeof *reason + bytes);
    reason->count = distinct;
    if (bytes)
        memcpy(reason->needs, needs, bytes);
    if (move) {
        Move *kept = copy(graph, move, sizeof *move);
        kept->enclosed_count = move->split ? move->enclosed_count : 0;
        kept->enclosed = copy(graph, move->enclosed, kept->enclosed_count * sizeof *move->enclosed);
        reason->move = kept;
    }
    return *link = reason;
}

bool graph_reason_holds(const Goal *denial, const Reason *reason) {
    unsigned nimber = 0;
    for (size_t i = 0; i < reason->count; i++) {
        if (!reason->needs[i]->chosen)
            return false;
        nimber ^= reason->needs[i]->node->sure.nimber;
    }
    /* A larger nimber rests on this very denial. */
    return reason->move ? nimber == denial->heap : nimber < denial->heap;
}
