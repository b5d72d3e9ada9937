#include "cluster/choose.h"

/* What the way down needs a node to be. */
typedef enum { HOPE_NONE, HOPE_WIN, HOPE_LOSS } Hope;

typedef struct {
    Tree *tree;
    LeafVisitor *visit;
    void *context;
    bool stopped;
} Chooser;

/* A loss's number is a sum over all its children and a win's is one child's, so even a true loss
 * often looks the dearer. What the parent hopes for says more, unless the numbers are far apart. */
static bool is_likely_loss(const Node *node, Hope hope) {
    float odds = hope == HOPE_LOSS ? 1000 : 1;
    return node->proof.loss < node->proof.win * odds;
}

static void descend(Chooser *chooser, Node *node, Hope hope, unsigned doubt);

static Outcome enter(Chooser *chooser, Node *node, size_t edge, Hope hope, unsigned doubt) {
    Node *child = tree_child(chooser->tree, node, edge);
    if (!child)
        return OUTCOME_UNKNOWN;
    if (child->visit != chooser->tree->visit) {
        child->parent = node;
        descend(chooser, child, hope, doubt);
    }
    return child->outcome;
}

/* These two return whether they found a child solved. */
static bool descend_sum(Chooser *chooser, Node *node, Hope hope, unsigned doubt) {
    bool news = false;
    for (size_t i = 0; i < node->edge_count && !chooser->stopped; i++)
        news |= enter(chooser, node, i, node->edge_count == 1 ? hope : HOPE_LOSS, doubt) !=
                OUTCOME_UNKNOWN;
    return news;
}

static bool descend_couple(Chooser *chooser, Node *node, Hope hope, unsigned doubt) {
    bool all = is_likely_loss(node, hope);
    bool news = false;
    for (size_t i = 0; i < node->edge_count && !chooser->stopped; i++) {
        Outcome outcome = enter(chooser, node, i, all ? HOPE_WIN : HOPE_LOSS, doubt);
        news |= outcome != OUTCOME_UNKNOWN;
        if (outcome == OUTCOME_LOSS || (outcome == OUTCOME_UNKNOWN && !all && doubt-- == 0))
            break;
    }
    return news;
}

static void descend(Chooser *chooser, Node *node, Hope hope, unsigned doubt) {
    node->visit = chooser->tree->visit;
    if (node->busy)
        return;
    tree_update(chooser->tree, node);
    if (node->outcome != OUTCOME_UNKNOWN)
        return;
    if (node->kind == NODE_LEAF) {
        chooser->stopped = !chooser->visit(chooser->context, node);
    } else if (node->kind == NODE_SUM ? descend_sum(chooser, node, hope, doubt)
                                      : descend_couple(chooser, node, hope, doubt)) {
        tree_update(chooser->tree, node);
    }
}

void choose_leaves(Tree *tree, unsigned doubt, LeafVisitor *visit, void *context) {
    Chooser chooser = {.tree = tree, .visit = visit, .context = context};
    tree->visit++;
    descend(&chooser, tree->root, HOPE_NONE, doubt);
}
