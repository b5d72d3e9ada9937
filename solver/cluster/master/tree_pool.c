#include "cluster/master/tree_pool.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/alloc.h"

enum { BUCKETS_MIN = 256, COLLECT_BYTES_MIN = 1 << 20 };

static MasterNode **bucket_of(const MasterTree *tree, Couple couple) {
    uint64_t hash = XXH3_64bits_withSeed(couple.key.bytes, couple.key.size, couple.heap);
    return &tree->buckets[hash & (tree->bucket_count - 1)];
}

static void link_node(MasterTree *tree, MasterNode *node) {
    MasterNode **bucket = bucket_of(tree, node->couple);
    node->next = *bucket;
    *bucket = node;
}

static void make_room(MasterTree *tree) {
    if (tree->node_count < tree->bucket_count)
        return;
    MasterNode **old = tree->buckets;
    size_t old_count = tree->bucket_count;
    tree->bucket_count = old_count ? 2 * old_count : BUCKETS_MIN;
    tree->buckets = alloc_zeroed(tree->bucket_count, sizeof(MasterNode *));
    for (size_t i = 0; i < old_count; i++) {
        for (MasterNode *node = old[i], *next; node; node = next) {
            next = node->next;
            link_node(tree, node);
        }
    }
    free(old);
}

static size_t node_bytes(size_t key_size) {
    return sizeof(MasterNode) + key_size +
           4 * sizeof(MasterNode *); /* with its buckets and malloc's share */
}

static MasterNode *add(MasterTree *tree, NodeKind kind, Couple couple, ProofNumbers proof) {
    MasterNode *node = alloc_zeroed(1, sizeof *node + couple.key.size);
    couple.key.bytes = memcpy(node + 1, couple.key.bytes, couple.key.size);
    *node = (MasterNode){.kind = kind, .couple = couple, .proof = proof, .stale = true};
    link_node(tree, node);
    tree->node_count++;
    tree->bytes += node_bytes(couple.key.size);
    return node;
}

MasterNode *pool_find(MasterTree *tree, Couple couple, ProofNumbers proof) {
    make_room(tree);
    for (MasterNode *node = *bucket_of(tree, couple); node; node = node->next) {
        if (node->kind != NODE_SUM && node->couple.heap == couple.heap &&
            key_equal(node->couple.key, couple.key))
            return node;
    }
    return add(tree, NODE_LEAF, couple, proof);
}

MasterNode *pool_add_sum(MasterTree *tree, Couple couple, ProofNumbers proof) {
    make_room(tree);
    return add(tree, NODE_SUM, couple, proof);
}

static size_t edge_bytes(const MasterNode *node) {
    return node->edges_made * sizeof(Edge) + node->children.capacity;
}

void pool_drop_edges(MasterTree *tree, MasterNode *node) {
    tree->bytes -= edge_bytes(node);
    free(node->edges);
    free(node->children.bytes);
    node->edges = NULL;
    node->children = (Buffer){0};
    node->edge_count = node->edges_listed = node->edges_made = 0;
    if (node->kind != NODE_SUM)
        node->kind = NODE_LEAF;
}

void pool_make_edges(MasterTree *tree, MasterNode *node, size_t count, Bytes children) {
    pool_drop_edges(tree, node);
    node->edges = alloc_zeroed(count, sizeof(Edge));
    node->edges_made = count;
    buffer_add(&node->children, children.bytes, children.size);
    tree->bytes += edge_bytes(node);
}

/* Inner nodes that no pass has visited from `since` on become leaves. */
static void mark(MasterTree *tree, MasterNode *node, uint64_t since) {
    node->marked = true;
    if (node->visit < since && node->kind != NODE_SUM)
        pool_drop_edges(tree, node);
    for (size_t i = 0; i < node->edge_count; i++) {
        MasterNode *child = node->edges[i].node;
        if (child && !child->marked) {
            child->parent = node;
            mark(tree, child, since);
        }
    }
}

static void sweep(MasterTree *tree, bool keep_busy) {
    for (size_t i = 0; i < tree->bucket_count; i++) {
        for (MasterNode **link = &tree->buckets[i]; *link;) {
            MasterNode *node = *link;
            if (!node->marked) {
                node->parent = NULL;
                pool_drop_edges(tree, node);
            }
            if (node->marked || (node->busy && keep_busy)) {
                node->marked = false;
                link = &node->next;
                continue;
            }
            *link = node->next;
            tree->node_count--;
            tree->bytes -= node_bytes(node->couple.key.size);
            free(node);
        }
    }
}

static void collect(MasterTree *tree, uint64_t since) {
    mark(tree, tree->root, since);
    sweep(tree, true);
    tree->bytes_kept = tree->bytes;
}

void tree_collect(MasterTree *tree) {
    bool doubled = tree->bytes > 2 * tree->bytes_kept + COLLECT_BYTES_MIN;
    bool full = tree->bytes > tree->memory && tree->bytes > tree->bytes_kept + tree->memory / 8;
    if (doubled || full)
        collect(tree, 0);
    if (full && tree->bytes > tree->memory / 2)
        collect(tree, tree->full_scan);
}

void tree_free(MasterTree *tree) {
    sweep(tree, false);
    free(tree->buckets);
}
