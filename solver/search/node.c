#include "search/node.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { CHAINS_FIRST = 1024 };

Nodes nodes_create(size_t memory) {
    return (Nodes){.chains = alloc_zeroed(CHAINS_FIRST, sizeof(Node *)),
                   .mask = CHAINS_FIRST - 1,
                   .memory = memory};
}

void nodes_destroy(Nodes *nodes) {
    for (Node *node = nodes->newest, *older; node; node = older) {
        older = node->older;
        free(node);
    }
    free((void *)nodes->chains);
}

static void unlist(Nodes *nodes, Node *node) {
    *(node->newer ? &node->newer->older : &nodes->newest) = node->older;
    *(node->older ? &node->older->newer : &nodes->oldest) = node->newer;
}

static void list_as_newest(Nodes *nodes, Node *node) {
    node->newer = NULL;
    node->older = nodes->newest;
    *(nodes->newest ? &nodes->newest->newer : &nodes->oldest) = node;
    nodes->newest = node;
}

static void chain(Nodes *nodes, Node *node) {
    Node **first = &nodes->chains[node->hash >> 8 & nodes->mask];
    node->next = *first;
    *first = node;
}

static void forget(Nodes *nodes, Node *node) {
    Node **link = &nodes->chains[node->hash >> 8 & nodes->mask];
    while (*link != node)
        link = &(*link)->next;
    *link = node->next;
    unlist(nodes, node);
    nodes->count--;
    nodes->bytes -= node->bytes;
    free(node);
}

Node *nodes_find(Nodes *nodes, const Part *key) {
    Node *node = nodes->chains[key->hash >> 8 & nodes->mask];
    while (node && !label_equal(&node->label, &key->label))
        node = node->next;
    if (node)
        node->holds++;
    return node;
}

static void make_room(Nodes *nodes, size_t bytes) {
    for (Node *node = nodes->oldest, *newer; node && nodes->bytes + bytes > nodes->memory;
         node = newer) {
        newer = node->newer;
        if (!node->holds)
            forget(nodes, node);
    }
    if (nodes->count <= nodes->mask / 2)
        return;
    nodes->mask = 2 * nodes->mask + 1;
    free((void *)nodes->chains);
    nodes->chains = alloc_zeroed(nodes->mask + 1, sizeof(Node *));
    for (Node *node = nodes->newest; node; node = node->older)
        chain(nodes, node);
}

Node *nodes_add(Nodes *nodes, const Part *key, size_t count, size_t extra) {
    size_t size = sizeof(Node) + count * sizeof(Part) + extra;
    size_t bytes = size + size / 8 + 64; /* with its chains, and what malloc() wastes */
    make_room(nodes, bytes);
    Node *node = alloc_resize(NULL, size, 1);
    *node = (Node){.label = key->label,
                   .hash = key->hash,
                   .count = (uint32_t)count,
                   .holds = 1,
                   .bytes = bytes};
    chain(nodes, node);
    list_as_newest(nodes, node);
    nodes->count++;
    nodes->bytes += bytes;
    return node;
}

void nodes_release(Nodes *nodes, Node *node, bool keep) {
    if (--node->holds == 0 && !keep) {
        forget(nodes, node);
        return;
    }
    unlist(nodes, node);
    list_as_newest(nodes, node);
}
