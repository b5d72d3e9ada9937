#include "cluster/master/select.h"

#include <math.h>

#include "cluster/master/tuning.h"
#include "search/dfpn/pn_backup.h"

/* What the way down says of a node. */
typedef struct {
    float hope;         /* the log odds that it adds to the node's being a loss */
    ProofNumbers limit; /* df-pn's thresholds */
} Way;

typedef struct {
    MasterTree *tree;
    float grain;
    LeafVisitor *visit;
    void *context;
    bool stopped;
} Chooser;

static bool is_likely_loss(const MasterNode *node, float hope) {
    float chance = fminf(fmaxf(node->prior.chance, CHANCE_LEAST), 1 - CHANCE_LEAST);
    return hope + LOSS_BIAS +
               logf(chance / (1 - chance) * node->below.proof.win / node->below.proof.loss) >
           0;
}

static void descend(Chooser *chooser, MasterNode *node, Way way);

static Outcome enter(Chooser *chooser, MasterNode *node, size_t edge, Way way) {
    MasterNode *child = tree_child(chooser->tree, node, edge);
    if (!child)
        return OUTCOME_UNKNOWN;
    if (child->visit != chooser->tree->visit) {
        child->parent = node;
        descend(chooser, child, way);
    }
    return child->outcome;
}

/* This and descend_couple() return whether they found a child solved. */
static bool descend_sum(Chooser *chooser, MasterNode *node, Way way) {
    bool news = false;
    float slack = fminf(way.limit.win - node->proof.win, way.limit.loss - node->proof.loss);
    for (size_t i = 0; i < node->edge_count && !chooser->stopped; i++) {
        const MasterNode *part = node->edges[i].node;
        Way next = way;
        /* A smaller key's heaps come lowest first, and most are wins. */
        if (node->edge_count > 1 && part && part->proof.win < part->proof.loss)
            next = (Way){0, {part->proof.win + slack, PN_INFINITY}};
        else if (node->edge_count > 1 && part)
            next = (Way){PARENT_ODDS, {PN_INFINITY, part->proof.loss + slack}};
        news |= enter(chooser, node, i, next) != OUTCOME_UNKNOWN;
    }
    return news;
}

static bool may_begin_child(const Chooser *chooser, const MasterNode *node) {
    return (float)node->children_begun < (float)node->splits * CHILDREN_A_SPLIT +
                                             (float)node->work / (WORK_A_CHILD * chooser->grain);
}

static bool descend_couple(Chooser *chooser, MasterNode *node, Way way) {
    bool all = is_likely_loss(node, way.hope);
    bool news = false;
    bool entered = false;
    ProofNumbers room =
        pn_backup_thresholds(&node->prior.backup, way.limit, node->below, tree_work(node));
    float slack = (room.loss - node->below.proof.loss) * SLACK_SHARE;
    for (size_t i = 0; i < node->edge_count && !chooser->stopped; i++) {
        if (all && !node->edges[i].node && !may_begin_child(chooser, node))
            continue;
        entered = true;
        Way next = {-PARENT_ODDS, {node->edges[i].proof.win + slack, PN_INFINITY}};
        if (!all) {
            float rival = i + 1 < node->edge_count ? node->edges[i + 1].proof.loss : PN_INFINITY;
            next.hope = PARENT_ODDS;
            float most = node->edges[i].proof.loss + (room.win - node->below.proof.win);
            next.limit.loss = fminf(most, rival * EPSILON_FACTOR);
        }
        Outcome outcome = enter(chooser, node, i, next);
        news |= outcome != OUTCOME_UNKNOWN;
        if (outcome == OUTCOME_LOSS || (outcome == OUTCOME_UNKNOWN && !all))
            break;
    }
    if (!entered)
        tree_join(chooser->tree, node);
    return news;
}

static bool descend_inner(Chooser *chooser, MasterNode *node, Way way) {
    if (node->kind == NODE_LEAF || node->outcome != OUTCOME_UNKNOWN || chooser->stopped)
        return false;
    return node->kind == NODE_SUM ? descend_sum(chooser, node, way)
                                  : descend_couple(chooser, node, way);
}

static void descend(Chooser *chooser, MasterNode *node, Way way) {
    MasterTree *tree = chooser->tree;
    bool surveyed = node->visit >= tree->survey;
    node->visit = tree->visit;
    if (node->busy || (node->dealt && surveyed))
        return;
    if (node->stale || !surveyed || node->kind == NODE_LEAF)
        tree_update(tree, node);
    while (descend_inner(chooser, node, way))
        tree_update(tree, node);
    node->dealt = !chooser->stopped;
    if (node->kind == NODE_LEAF && node->outcome == OUTCOME_UNKNOWN && !chooser->stopped)
        chooser->stopped = !chooser->visit(chooser->context, node, way.limit);
}

void select_leaves(MasterTree *tree, float grain, LeafVisitor *visit, void *context) {
    Chooser chooser = {.tree = tree, .grain = grain, .visit = visit, .context = context};
    tree->visit++;
    descend(&chooser, tree->root, (Way){0, {PN_INFINITY, PN_INFINITY}});
}

void select_anew(MasterTree *tree) {
    tree->survey = ++tree->visit;
}
