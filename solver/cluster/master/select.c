#include "cluster/master/select.h"

#include <math.h>

#include "cluster/master/tuning.h"
#include "search/dfpn/pn_backup.h"

/* What the path from the root says of a node. */
typedef struct {
    float expected;         /* added to the log odds that the node is a loss */
    ProofNumbers threshold; /* as df-pn would have it */
} Path;

typedef struct {
    MasterTree *tree;
    float granularity;
    LeafVisitor *visit;
    void *context;
    bool stopped;
} Selector;

static bool is_likely_loss(const MasterNode *node, float expected) {
    float chance = fminf(fmaxf(node->prior.chance, CHANCE_LEAST), 1 - CHANCE_LEAST);
    return expected + LOSS_BIAS +
               logf(chance / (1 - chance) * node->below.proof.win / node->below.proof.loss) >
           0;
}

static void descend(Selector *selector, MasterNode *node, Path path);

static Outcome enter(Selector *selector, MasterNode *node, size_t edge, Path path) {
    MasterNode *child = tree_child(selector->tree, node, edge);
    if (!child)
        return OUTCOME_UNKNOWN;
    if (child->visit != selector->tree->visit) {
        child->parent = node;
        descend(selector, child, path);
    }
    return child->outcome;
}

/* This and descend_couple() return whether they found a child solved. */
static bool descend_sum(Selector *selector, MasterNode *node, Path path) {
    bool news = false;
    float slack =
        fminf(path.threshold.win - node->proof.win, path.threshold.loss - node->proof.loss);
    for (size_t i = 0; i < node->edge_count && !selector->stopped; i++) {
        const MasterNode *part = node->edges[i].node;
        Path next = path;
        /* A smaller key's heaps come lowest first, and most are wins. */
        if (node->edge_count > 1 && part && part->proof.win < part->proof.loss)
            next = (Path){0, {part->proof.win + slack, PN_INFINITY}};
        else if (node->edge_count > 1 && part)
            next = (Path){PARENT_ODDS, {PN_INFINITY, part->proof.loss + slack}};
        news |= enter(selector, node, i, next) != OUTCOME_UNKNOWN;
    }
    return news;
}

static bool may_begin_child(const Selector *selector, const MasterNode *node) {
    return (float)node->children_begun <
           (float)node->splits * CHILDREN_A_SPLIT +
               (float)node->work / (WORK_A_CHILD * selector->granularity);
}

static bool descend_couple(Selector *selector, MasterNode *node, Path path) {
    bool all = is_likely_loss(node, path.expected);
    bool news = false;
    bool entered = false;
    ProofNumbers room =
        pn_backup_thresholds(&node->prior.backup, path.threshold, node->below, tree_work(node));
    float slack = (room.loss - node->below.proof.loss) * SLACK_SHARE;
    for (size_t i = 0; i < node->edge_count && !selector->stopped; i++) {
        if (all && !node->edges[i].node && !may_begin_child(selector, node))
            continue;
        entered = true;
        Path next = {-PARENT_ODDS, {node->edges[i].proof.win + slack, PN_INFINITY}};
        if (!all) {
            float rival = i + 1 < node->edge_count ? node->edges[i + 1].proof.loss : PN_INFINITY;
            next.expected = PARENT_ODDS;
            float most = node->edges[i].proof.loss + (room.win - node->below.proof.win);
            next.threshold.loss = fminf(most, rival * EPSILON_FACTOR);
        }
        Outcome outcome = enter(selector, node, i, next);
        news |= outcome != OUTCOME_UNKNOWN;
        if (outcome == OUTCOME_LOSS || (outcome == OUTCOME_UNKNOWN && !all))
            break;
    }
    if (!entered)
        tree_join(selector->tree, node);
    return news;
}

static bool descend_inner(Selector *selector, MasterNode *node, Path path) {
    if (node->kind == NODE_LEAF || node->outcome != OUTCOME_UNKNOWN || selector->stopped)
        return false;
    return node->kind == NODE_SUM ? descend_sum(selector, node, path)
                                  : descend_couple(selector, node, path);
}

static void descend(Selector *selector, MasterNode *node, Path path) {
    MasterTree *tree = selector->tree;
    bool scanned = node->visit >= tree->full_scan;
    node->visit = tree->visit;
    if (node->busy || (node->scheduled && scanned))
        return;
    if (node->stale || !scanned || node->kind == NODE_LEAF)
        tree_update(tree, node);
    while (descend_inner(selector, node, path))
        tree_update(tree, node);
    node->scheduled = !selector->stopped;
    if (node->kind == NODE_LEAF && node->outcome == OUTCOME_UNKNOWN && !selector->stopped)
        selector->stopped = !selector->visit(selector->context, node, path.threshold);
}

void select_leaves(MasterTree *tree, float granularity, LeafVisitor *visit, void *context) {
    Selector selector = {
        .tree = tree, .granularity = granularity, .visit = visit, .context = context};
    tree->visit++;
    descend(&selector, tree->root, (Path){0, {PN_INFINITY, PN_INFINITY}});
}

void select_anew(MasterTree *tree) {
    tree->full_scan = ++tree->visit;
}
