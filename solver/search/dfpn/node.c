#include "search/dfpn/node.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { CHAINS_FIRST = 1024, FORGOTTEN_A_BYTE = 4 };

NodeCache nodes_create(size_t memory, size_t memory_most, size_t held_most) {
    return (NodeCache){.chains = alloc_zeroed(CHAINS_FIRST, sizeof(SearchNode *)),
                       .mask = CHAINS_FIRST - 1,
                       .memory = memory,
                       .memory_most = memory_most,
                       .held_most = held_most};
}

void nodes_destroy(NodeCache *nodes) {
    for (SearchNode *node = nodes->newest, *older; node; node = older) {
        older = node->older;
        free(node);
    }
    free((void *)nodes->chains);
}

static void unlist(NodeCache *nodes, SearchNode *node) {
    *(node->newer ? &node->newer->older : &nodes->newest) = node->older;
    *(node->older ? &node->older->newer : &nodes->oldest) = node->newer;
}

static void list_as_newest(NodeCache *nodes, SearchNode *node) {
    node->newer = NULL;
    node->older = nodes->newest;
    *(nodes->newest ? &nodes->newest->newer : &nodes->oldest) = node;
    nodes->newest = node;
}

static void chain(NodeCache *nodes, SearchNode *node) {
    SearchNode **first = &nodes->chains[node->hash >> 8 & nodes->mask];
    node->next = *first;
    *first = node;
}

static void forget(NodeCache *nodes, SearchNode *node) {
    SearchNode **link = &nodes->chains[node->hash >> 8 & nodes->mask];
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    unlist(nodes, node);
    nodes->count--;
    nodes->bytes -= node->bytes;
    free(node);
}

SearchNode *nodes_find(NodeCache *nodes, const Component *key) {
    SearchNode *node = nodes->chains[key->hash >> 8 & nodes->mask];
    while (node && !tt_key_equal(&node->tt_key, &key->tt_key))
        node = node->next;
    if (node && !node->holds++)
        nodes->held += node->bytes;
    return node;
}

static void make_room(NodeCache *nodes, size_t bytes) {
    for (SearchNode *node = nodes->oldest, *newer; node && nodes->bytes + bytes > nodes->memory;
         node = newer) {
        newer = node->newer;
        if (node->holds)
            continue;
        size_t grown = nodes->memory + node->bytes / FORGOTTEN_A_BYTE;
        nodes->memory = grown < nodes->memory_most ? grown : nodes->memory_most;
        forget(nodes, node);
    }
    if (nodes->count <= nodes->mask / 2)
        return;
    nodes->mask = 2 * nodes->mask + 1;
    free((void *)nodes->chains);
    nodes->chains = alloc_zeroed(nodes->mask + 1, sizeof(SearchNode *));
    for (SearchNode *node = nodes->newest; node; node = node->older)
        chain(nodes, node);
}

SearchNode *nodes_add(NodeCache *nodes, const Component *key, size_t count, size_t extra) {
    size_t size = sizeof(SearchNode) + count * sizeof(Component) + extra;
    size_t bytes = size + size / 8 + 64; /* with its chains, and what malloc() wastes */
    make_room(nodes, bytes);
    SearchNode *node = alloc_resize(NULL, size, 1);
    *node = (SearchNode){.tt_key = key->tt_key,
                         .hash = key->hash,
                         .count = (uint32_t)count,
                         .holds = 1,
                         .bytes = bytes};
    chain(nodes, node);
    list_as_newest(nodes, node);
    nodes->count++;
    nodes->bytes += bytes;
    nodes->held += bytes;
    return node;
}

void nodes_release(NodeCache *nodes, SearchNode *node, bool keep) {
    nodes->held -= node->holds == 1 ? node->bytes : 0;
    if (--node->holds == 0 && !keep) {
        forget(nodes, node);
        return;
    }
    unlist(nodes, node);
    list_as_newest(nodes, node);
}
