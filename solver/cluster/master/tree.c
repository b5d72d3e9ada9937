#include "cluster/master/tree.h"

#include <math.h>

#include "cluster/master/tuning.h"
#include "cluster/net/children.h"
#include "search/dfpn/pn_backup.h"

#define PROOF_OPEN_MAX (PN_INFINITY / 2)

static void settle(MasterTree *tree, MasterNode *node, Outcome outcome) {
    node->outcome = outcome;
    node->proof =
        outcome == OUTCOME_WIN ? (ProofNumbers){0, PN_INFINITY} : (ProofNumbers){PN_INFINITY, 0};
    tree->pruned |= node->kind != NODE_LEAF;
    pool_drop_edges(tree, node);
}

static void take_fact(MasterTree *tree, MasterNode *node, Fact fact) {
    (void)fact_merge(&node->fact, fact); /* the table and the store report a contradiction */
    Outcome outcome = fact_outcome(node->fact, node->couple.heap);
    if (outcome != OUTCOME_UNKNOWN && node->outcome == OUTCOME_UNKNOWN)
        settle(tree, node, outcome);
}

static void conclude(MasterTree *tree, MasterNode *node, Outcome outcome) {
    Fact fact = {.cost = fact_cost(node->work + (uint64_t)node->prior.work)};
    if (outcome == OUTCOME_WIN) {
        fact.excluded = 1U << node->couple.heap;
    } else {
        fact.exact = true;
        fact.nimber = (uint8_t)node->couple.heap;
    }
    take_fact(tree, node, fact);
    tree->learned(tree->context, node->couple.key, node->fact);
}

/* The edges are nearly in order already. */
static void sort_edges(Edge *edges, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Edge edge = edges[i];
        size_t place = i;
        for (; place > 0; place--) {
            float margin = place == 1 && edges[0].node ? EPSILON_FACTOR : 1;
            if (edge.proof.loss * margin >= edges[place - 1].proof.loss)
                break;
            edges[place] = edges[place - 1];
        }
        edges[place] = edge;
    }
}

/* As one search would have them, so that a node weighs the same whole and split. */
static void set_numbers(MasterNode *node, ChildTotals totals) {
    node->below = totals;
    node->proof = pn_backup(&node->prior.backup, totals, tree_work(node));
}

static void update_split(MasterTree *tree, MasterNode *node) {
    size_t open = 0;
    bool waiting = node->edges_listed < node->edges_made;
    ProofNumbers proof = {PROOF_OPEN_MAX, waiting ? node->edges[node->edges_listed].later : 0};
    float work = waiting ? node->edges[node->edges_listed].later_work : 0;
    for (size_t i = 0; i < node->edge_count; i++) {
        Edge edge = node->edges[i];
        if (edge.node) {
            if (edge.node->stale)
                tree_update(tree, edge.node);
            if (edge.node->outcome == OUTCOME_LOSS) {
                conclude(tree, node, OUTCOME_WIN);
                return;
            }
            if (edge.node->outcome == OUTCOME_WIN)
                continue;
            edge.proof = edge.node->proof;
        }
        proof.win = edge.proof.loss < proof.win ? edge.proof.loss : proof.win;
        proof.loss += edge.proof.win;
        work += edge.work + (edge.node ? (float)edge.node->work : 0);
        node->edges[open++] = edge;
    }
    node->edge_count = open;
    if (open) {
        sort_edges(node->edges, open);
        set_numbers(node, (ChildTotals){proof, work});
    } else if (node->kind == NODE_SPLIT && !waiting) {
        conclude(tree, node, OUTCOME_LOSS);
    } else {
        pool_drop_edges(tree, node);
    }
}

static MasterNode *couple_node(MasterTree *tree, Couple couple) {
    MasterNode *node = pool_find(tree, couple, search_proof(tree->search, couple));
    tree_update(tree, node);
    return node;
}

/* Goes up a key's heaps from `node`, or from the start, to one that is open or has the nimber. What
 * the nodes know is passed on, since the table may forget it. */
static MasterNode *nimber_node(MasterTree *tree, Key key, MasterNode *node) {
    if (!node)
        node = couple_node(tree, (Couple){key, fact_next_heap(search_fact(tree->search, key))});
    else
        tree_update(tree, node);
    while (node->outcome != OUTCOME_UNKNOWN && !node->fact.exact) {
        Fact fact = node->fact;
        node = couple_node(tree, (Couple){key, fact_next_heap(fact)});
        take_fact(tree, node, fact);
    }
    return node;
}

static float cost_left(const MasterNode *node) {
    return fminf(node->proof.win, node->proof.loss);
}

/* A sum has an edge for each key but the last until its nimber is known and folded into the heap.
 * Then its one edge is the last key with that heap. Edge.start is where the key is packed. */
static void update_sum(MasterTree *tree, MasterNode *node) {
    Bytes keys = {node->couple.key.bytes, node->couple.key.size};
    Key last = {0};
    float growth = 0;
    size_t open = 0;
    for (size_t i = 0; i < node->edge_count; i++) {
        Edge edge = node->edges[i];
        Bytes at = {keys.bytes + edge.start, keys.size - edge.start};
        Key key = wire_get_key(&at);
        if (!at.size) {
            last = key;
            node->edges[open++] = edge;
            break;
        }
        MasterNode *before = edge.node;
        edge.node = nimber_node(tree, key, before);
        if (edge.node->fact.exact) {
            node->couple.heap ^= edge.node->fact.nimber;
            continue;
        }
        if (edge.node == before)
            growth += cost_left(edge.node) - edge.proof.win;
        edge.proof.win = cost_left(edge.node);
        node->edges[open++] = edge;
    }
    node->edge_count = open;
    if (open > 1) {
        node->proof.win = fminf(fmaxf(node->proof.win + growth, 1), PROOF_OPEN_MAX);
        node->proof.loss = fminf(fmaxf(node->proof.loss + growth, 1), PROOF_OPEN_MAX);
        return;
    }
    Edge *edge = &node->edges[0];
    if (edge->node)
        tree_update(tree, edge->node);
    else
        edge->node = couple_node(tree, (Couple){last, node->couple.heap});
    node->proof = edge->node->proof;
    if (edge->node->outcome != OUTCOME_UNKNOWN)
        settle(tree, node, edge->node->outcome);
}

void tree_update(MasterTree *tree, MasterNode *node) {
    node->stale = false;
    if (node->outcome == OUTCOME_UNKNOWN && node->kind != NODE_SUM)
        take_fact(tree, node, search_fact(tree->search, node->couple.key));
    if (node->outcome != OUTCOME_UNKNOWN || node->kind == NODE_LEAF)
        return;
    if (node->kind == NODE_SUM)
        update_sum(tree, node);
    else
        update_split(tree, node);
}

void tree_set_root(MasterTree *tree, Couple couple) {
    tree->root = couple_node(tree, couple);
    tree->root->parent = NULL;
    tree->pruned = true;
}

static MasterNode *make_sum(MasterTree *tree, const ChildHead *head, Bytes keys) {
    MasterNode *sum =
        pool_add_sum(tree, (Couple){{keys.bytes, keys.size}, head->heap}, head->proof);
    pool_make_edges(tree, sum, head->count, (Bytes){0});
    for (Bytes left = keys; left.size; (void)wire_get_key(&left))
        sum->edges[sum->edge_count++].start = (uint32_t)(keys.size - left.size);
    sum->edges_listed = sum->edge_count;
    return sum;
}

static void list_next_edge(MasterNode *node) {
    if (node->edges_listed < node->edges_made)
        node->edges[node->edge_count++] = node->edges[node->edges_listed++];
}

MasterNode *tree_child(MasterTree *tree, MasterNode *node, size_t edge) {
    Edge *way = &node->edges[edge];
    if (way->node || node->kind == NODE_SUM)
        return way->node;
    Bytes at = {node->children.bytes + way->start, node->children.size - way->start};
    ChildHead head;
    Bytes keys;
    (void)children_next(&at, &head, &keys);
    node->children_begun++;
    list_next_edge(node);
    if (head.count == 1)
        way->node = pool_find(tree, (Couple){wire_get_key(&keys), head.heap}, head.proof);
    else
        way->node = make_sum(tree, &head, keys);
    way->work -= fminf(way->work, (float)way->node->work);
    /* The worker that split the node has searched its best child the most. */
    if (edge == 0 && way->start == 0 && !way->node->owner)
        way->node->owner = node->owner;
    return way->node;
}

static void split(MasterTree *tree, MasterNode *node, const JobResult *result, Bytes children) {
    ChildHead head;
    Bytes keys;
    size_t count = 0;
    for (Bytes left = children; children_next(&left, &head, &keys);)
        count++;
    pool_make_edges(tree, node, count, children);
    node->splits++;
    node->prior = result->prior;
    node->prior.work = fmaxf(node->prior.work - (float)node->work, 0); /* before the tree had it */
    node->kind = result->ending == ENDED_SPLIT ? NODE_SPLIT : NODE_SPLIT_SOME;
    Edge *edge = node->edges;
    for (Bytes left = children; left.size; edge++) {
        edge->start = (uint32_t)(children.size - left.size);
        (void)children_next(&left, &head, &keys);
        edge->proof = head.proof;
        edge->work = head.work;
    }
    for (float later = 0, work = 0; edge > node->edges; edge--) {
        edge[-1].later = later += edge[-1].proof.win;
        edge[-1].later_work = work += edge[-1].work;
    }
    list_next_edge(node);
    list_next_edge(node);
}

void tree_join(MasterTree *tree, MasterNode *node) {
    pool_drop_edges(tree, node);
}

void tree_return(MasterNode *leaf) {
    for (MasterNode *node = leaf; node; node = node->parent)
        node->scheduled = false;
}

void tree_report(MasterTree *tree, MasterNode *leaf, const JobResult *result, Bytes children) {
    for (MasterNode *node = leaf; node; node = node->parent) {
        node->work += result->expansions;
        node->stale = true;
        node->scheduled = false;
    }
    take_fact(tree, leaf, result->fact);
    if (leaf->outcome != OUTCOME_UNKNOWN)
        return;
    if (result->proof.win > 0 && result->proof.loss > 0)
        leaf->proof = result->proof;
    if (children.size && tree->bytes < tree->memory)
        split(tree, leaf, result, children);
}

bool tree_matters(const MasterTree *tree, const MasterNode *node) {
    for (; node && node->outcome == OUTCOME_UNKNOWN; node = node->parent) {
        if (node == tree->root)
            return true;
    }
    return false;
}

void tree_save_numbers(MasterTree *tree) {
    for (size_t i = 0; i < tree->bucket_count; i++) {
        for (const MasterNode *node = tree->buckets[i]; node; node = node->next) {
            if (node->kind != NODE_SUM && node->outcome == OUTCOME_UNKNOWN && node->work &&
                !node->busy)
                search_set_numbers(tree->search, node->couple, node->proof, node->work);
        }
    }
}
