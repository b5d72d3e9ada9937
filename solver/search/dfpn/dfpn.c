/* Depth-first proof-number search over couples (Nagai, 2002; Lemoine and Viennot, arXiv 1008.2320;
 * Cizek, Balko and Schmid, arXiv 2511.10339). Only learn() makes facts, and it is called in three
 * places, each on facts alone: proof numbers just choose what to look at next. */
#include <assert.h>

#include "base/alloc.h"
#include "search/dfpn/pn_backup.h"
#include "search/dfpn/state.h"
#include "search/eval/shadow.h"

enum { POLL_TICKS = 1024, EXPANSION_TICKS = 16, REEVALUATION_LEAST = 24, TURNS_MOST = 32 };

/* A couple being searched. Its open children are the entries from `first` to the stack's top. */
typedef struct {
    Component *component;
    unsigned heap;
    SearchNode *node;
    size_t first;
    uint64_t began; /* in expansions */
    PnBackup backup;
    float hard_first; /* the parameter, times the chance that the couple is a loss */
} Frame;

static float least(float a, float b) {
    return a < b ? a : b;
}

static void fail(Search *search) {
    search->failed = search->stopped = true;
}

static uint64_t work_of(const Search *search, const Frame *frame) {
    return search->expansions - frame->began + (frame->node ? frame->node->work : 0);
}

static void check_claim(Search *search, const Component *component) {
    Fact claim = tt_claim(search->table, &component->tt_key);
    if (fact_merge(&claim, component->fact) != FACT_CONTRADICTS)
        return;
    tt_set_claim(search->table, &component->tt_key, component->fact);
    if (search->setup.false_claim)
        search->setup.false_claim(search->setup.context, component_key(component), claim,
                                  component->fact);
}

static void learn(Search *search, const Frame *frame, Fact fact) {
    Component *component = frame->component;
    fact.cost = fact_cost(work_of(search, frame));
    /* What the table has forgotten goes back in with the news. */
    Fact both = component->fact;
    if (fact_merge(&both, fact) == FACT_CONTRADICTS) {
        both = component->fact;
        (void)search_merge(search, component, &both, search->error);
        both = fact;
    }
    FactMerge merged = search_merge(search, component, &both, search->error);
    if (merged == FACT_CONTRADICTS) {
        fail(search);
        return;
    }
    component->fact = both;
    if (merged != FACT_GREW)
        return;
    check_claim(search, component);
    if (search->setup.learned)
        search->setup.learned(search->setup.context, component_key(component), both);
}

static void refresh(const Search *search, Component *component) {
    if (!component->fact.exact)
        (void)fact_merge(&component->fact,
                         tt_get(search->table, &component->tt_key, component->hash));
}

static bool is_open(const Frame *frame) {
    return fact_outcome(frame->component->fact, frame->heap) == OUTCOME_UNKNOWN;
}

/* Asks the setup for what is known of the key. Returns whether the couple is still to be searched.
 */
static bool fetch(Search *search, const Frame *frame) {
    Fact fact = search->setup.fetch(search->setup.context, component_key(frame->component));
    if (fact_is_empty(fact))
        return true;
    if (search_merge(search, frame->component, &fact, search->error) == FACT_CONTRADICTS)
        fail(search);
    else
        (void)fact_merge(&frame->component->fact, fact);
    return !search->failed && is_open(frame);
}

/* Finds or makes the frame's node. There is none if a known child settles the couple. */
static void open_node(Search *search, Frame *frame) {
    frame->node = nodes_find(&search->nodes, frame->component);
    if (!frame->node) {
        if (search->setup.fetch && !fetch(search, frame))
            return;
        uint32_t reached;
        search->expansions++;
        search->turns = 0;
        search->ticks += EXPANSION_TICKS;
        if (!expander_expand(search->expander, frame->component, frame->heap, &search->nodes,
                             &frame->node, &reached, search->error)) {
            fail(search);
        } else if (reached & ~frame->component->fact.excluded) {
            /* A land's nimber is that of none of its children. */
            learn(search, frame, (Fact){.excluded = reached});
        }
        /* Its last node may have been forgotten, or have been another rank's. */
        if (frame->node)
            frame->node->work =
                pn_table_work(&search->numbers, frame->component->hash, frame->heap);
        uint64_t further = expander_tree_expansions(search->expander);
        search->expansions += further;
        search->ticks += EXPANSION_TICKS * (unsigned)further;
    } else if (frame->node->reached & ~frame->component->fact.excluded) {
        learn(search, frame, (Fact){.excluded = frame->node->reached});
    }
}

static void list_children(Search *search, const Frame *frame) {
    SearchNode *node = frame->node;
    assert(node->holds && !(node->reached >> frame->heap & 1));
    search->children = alloc_reserve(search->children, &search->child_capacity,
                                     frame->first + node->count + frame->heap, sizeof(ChildEntry));
    ChildEntry *child = search->children + frame->first;
    for (Component *component = node->components; component < node->components + node->count;
         component += component->components)
        *child++ = (ChildEntry){.components = component,
                                .count = component->components,
                                .heap = (uint8_t)(component->heap ^ frame->heap)};
    for (unsigned lower = 0; lower < frame->heap; lower++)
        *child++ = (ChildEntry){.components = frame->component, .count = 1, .heap = (uint8_t)lower};
    search->child_count = (size_t)(child - search->children);
}

/* Updates the children from `from` to `end`, and drops those that are wins. The couple is a
 * win once one is a loss, and a loss once none is left. `look` asks the table first. */
static void update_children(Search *search, const Frame *frame, size_t from, size_t end,
                            bool look) {
    for (const ChildEntry *child = search->children + from; child < search->children + end;
         child++) {
        pn_table_prefetch(&search->numbers, child->components->hash, child->heap);
        if (look)
            tt_prefetch(search->table, child->components->hash);
    }
    for (size_t i = end; i-- > from && is_open(frame);) {
        ChildEntry *child = &search->children[i];
        Outcome outcome = OUTCOME_UNKNOWN;
        if (child->count == 1)
            outcome = fact_outcome(child->components->fact, child->heap);
        if (outcome == OUTCOME_UNKNOWN) {
            for (unsigned p = 0; look && p < child->count; p++)
                refresh(search, &child->components[p]);
            outcome = child_update(child, &search->numbers, &search->params);
        }
        if (outcome == OUTCOME_LOSS) {
            learn(search, frame, (Fact){.excluded = 1U << frame->heap});
            return;
        }
        if (outcome == OUTCOME_WIN)
            *child = search->children[--search->child_count];
    }
    if (search->child_count == frame->first && is_open(frame))
        learn(search, frame, (Fact){.exact = true, .nimber = (uint8_t)frame->heap});
}

static void take_estimate(const Search *search, Frame *frame) {
    const Component *own = frame->component;
    frame->backup = pn_backup_of(&search->params, &own->estimate, own->fact, frame->heap);
    frame->hard_first =
        search->params.hard_first * estimate_chance(&own->estimate, own->fact, frame->heap);
}

/* Expands a couple if need be, and lists its open children. False if that leaves nothing to do. */
static bool enter(Search *search, Frame *frame, Component *component, unsigned heap) {
    *frame = (Frame){
        component, heap, NULL, search->child_count, search->expansions, {.expansion_cost = 0}, 0};
    refresh(search, component);
    if (!is_open(frame))
        return false;
    open_node(search, frame);
    if (search->failed || !is_open(frame))
        return false;
    if (!frame->node) { /* the poll stopped its expansion */
        search->stopped = true;
        return false;
    }
    take_estimate(search, frame);
    list_children(search, frame);
    update_children(search, frame, frame->first, search->child_count,
                    search->expansions == frame->began);
    return !search->failed && is_open(frame);
}

static void leave(Search *search, const Frame *frame, bool again) {
    search->child_count = frame->first;
    if (!is_open(frame))
        pn_table_drop(&search->numbers, frame->component->hash, frame->heap);
    if (!frame->node)
        return;
    if (frame->node->holds == 1)
        frame->node->work += search->expansions - frame->began;
    nodes_release(&search->nodes, frame->node,
                  is_open(frame) || (again && !frame->component->fact.exact));
}

typedef struct {
    ProofNumbers proof;
    ChildTotals totals;
    size_t best;  /* the child to search */
    float second; /* the children's least loss number at which the next best would be as good */
    float work;
} Choice;

/* The best child is the cheapest to prove a loss. But a likely loss needs all its children, and the
 * costly ones show soonest whether it is worth going on with. */
static Choice choose(const Search *search, const Frame *frame) {
    Choice choice = {.totals.proof = {PN_INFINITY, 0}, .best = frame->first, .second = PN_INFINITY};
    ProofNumbers *children = &choice.totals.proof;
    float first = PN_INFINITY;
    for (size_t i = frame->first; i < search->child_count; i++) {
        ProofNumbers proof = search->children[i].proof;
        children->loss += proof.win;
        choice.totals.work += search->children[i].work;
        children->win = least(children->win, proof.loss);
        float rank = proof.loss * rough_exp2(-frame->hard_first * rough_log2(proof.win + 1));
        choice.second = least(choice.second, rank < first ? first : rank);
        if (rank < first) {
            first = rank;
            choice.best = i;
        }
    }
    choice.second = least(PN_INFINITY, choice.second / first * children->win);
    assert(choice.best < search->child_count && children->win > 0);
    choice.work = (float)work_of(search, frame);
    choice.proof = pn_backup(&frame->backup, choice.totals, choice.work);
    return choice;
}

/* How far the best child's couple may be searched before the choice could change. */
static ProofNumbers thresholds_of(const SearchParams *params, const Frame *frame,
                                  const ChildEntry *child, const Choice *choice,
                                  ProofNumbers threshold) {
    ProofNumbers most =
        pn_backup_thresholds(&frame->backup, threshold, choice->totals, choice->work);
    float epsilon =
        choice->proof.loss < choice->proof.win ? params->loss_epsilon : params->win_epsilon;
    float growth = least(most.win, choice->second * epsilon) / choice->totals.proof.win;
    ProofNumbers slack = {most.loss - choice->totals.proof.loss,
                          least(PN_INFINITY, (growth - 1) * child->proof.loss)};
    ProofNumbers next = child->next_proof;
    if (child->last)
        return (ProofNumbers){next.win + slack.win, next.loss + slack.loss};
    float either = least(slack.win, slack.loss);
    return child->lower ? (ProofNumbers){next.win + either, PN_INFINITY}
                        : (ProofNumbers){PN_INFINITY, next.loss + either};
}

/* A couple that has become costly may have been misled by its estimates, so a part of its work is
 * divided evenly among its open children. Chooses the one that has had least if that is under half
 * its share, and returns the expansions that it lacks; else 0. */
static uint64_t choose_neglected(const Search *search, const Frame *frame, Choice *choice) {
    const SearchParams *params = &search->params;
    if (choice->work < params->even_work)
        return 0;
    size_t neglected = frame->first;
    for (size_t i = neglected + 1; i < search->child_count; i++)
        neglected = search->children[i].work < search->children[neglected].work ? i : neglected;
    float part = choice->proof.loss < choice->proof.win ? params->even_loss : params->even_win;
    float share = part * choice->work / (float)(search->child_count - frame->first);
    float had = search->children[neglected].work;
    if (2 * had + REEVALUATION_LEAST >= share)
        return 0;
    choice->best = neglected;
    return (uint64_t)(share - had);
}

static bool keep_going(Search *search, const Frame *frame) {
    search->ticks += 1 + (unsigned)((search->child_count - frame->first) / POLL_TICKS);
    if (search->ticks >= POLL_TICKS) {
        search->ticks = 0;
        if (search->setup.poll && !search->setup.poll(search->setup.context))
            search->stopped = true;
    }
    search->stopped |= search->expansions >= search->deadline;
    return !search->stopped;
}

/* Numbers may fall as well as rise, and may be forgotten, so the search could go from child to
 * child for ever with nothing to show. After a few such turns no threshold holds until it expands.
 */
static bool is_at_threshold(Search *search, ProofNumbers proof, ProofNumbers threshold) {
    return (proof.win >= threshold.win || proof.loss >= threshold.loss) &&
           search->turns++ < TURNS_MOST;
}

/* Internal iterative deepening: a share of a costly couple's work goes to its shadow, which is far
 * cheaper and tells which moves to try. Returns whether there is a shadow that is still open. */
static bool search_shadow(Search *search, const Frame *frame) {
    const SearchParams *params = &search->params;
    Key key = component_key(frame->component);
    Position below = shadow_below(search->answerer, key, (unsigned)params->deepening_spots);
    if (!below.count)
        return false;
    Component shadow = component_of(below.lands[0]);
    unsigned heap = frame->heap ^ below.heap;
    float work = (float)work_of(search, frame);
    refresh(search, &shadow);
    if (fact_outcome(shadow.fact, heap) == OUTCOME_UNKNOWN &&
        (float)pn_table_work(&search->numbers, shadow.hash, heap) <
            params->deepening_share * work) {
        uint64_t reevaluate_at = search->reevaluate_at;
        search->reevaluate_at = search->expansions + (uint64_t)(params->deepening_step * work);
        shadow.estimate = expander_estimate(search->expander, below.lands[0]);
        dfpn_search(search, &shadow, heap, (ProofNumbers){PN_INFINITY, PN_INFINITY}, true);
        search->reevaluate_at = reevaluate_at;
        if (fact_outcome(shadow.fact, heap) != OUTCOME_UNKNOWN)
            frame->node->estimated_at = 0;
    }
    position_free(&below);
    return fact_outcome(shadow.fact, heap) == OUTCOME_UNKNOWN;
}

/* Shadows have been solved since the first estimates. The children get new ones each time that the
 * work has doubled. */
static void estimate_again(Search *search, Frame *frame) {
    SearchNode *node = frame->node;
    frame->component->estimate =
        expander_estimate(search->expander, component_key(frame->component));
    take_estimate(search, frame);
    if (work_of(search, frame) < 2 * node->estimated_at)
        return;
    node->estimated_at = work_of(search, frame);
    for (Component *child = node->components; child < node->components + node->count; child++) {
        if (!child->fact.exact)
            child->estimate = expander_estimate(search->expander, component_key(child));
    }
    update_children(search, frame, frame->first, search->child_count, true);
}

/* Searches the best child again and again, and returns the couple's last numbers. */
static ProofNumbers deepen(Search *search, Frame *frame, ProofNumbers threshold) {
    uint64_t looked = search->expansions;
    uint64_t reevaluate_at = search->reevaluate_at;
    bool shadow_above = search->shadow_open;
    for (;;) {
        search->shadow_open = shadow_above;
        if (shadows_in_use(search->setup.rules, search->setup.without) &&
            (float)work_of(search, frame) >= search->params.deepening_work) {
            search->shadow_open = shadow_above || search_shadow(search, frame);
            estimate_again(search, frame);
            /* A couple whose shadow is open too is a period further from its proof. */
            if (search->shadow_open && !shadow_above) {
                frame->backup.bias.win += search->params.deepening_open;
                frame->backup.bias.loss += search->params.deepening_open;
            }
            if (search->failed || !is_open(frame))
                return threshold;
        }
        Choice choice = choose(search, frame);
        if (is_at_threshold(search, choice.proof, threshold) || !keep_going(search, frame) ||
            search->expansions >= reevaluate_at)
            return choice.proof;
        uint64_t lacking = choose_neglected(search, frame, &choice);
        ChildEntry child = search->children[choice.best];
        assert(is_open(frame) && child.next < child.count);
        ProofNumbers inner =
            lacking ? (ProofNumbers){PN_INFINITY, PN_INFINITY}
                    : thresholds_of(&search->params, frame, &child, &choice, threshold);
        uint64_t before = search->expansions;
        size_t count = search->child_count;
        /* Work raises this couple's numbers too, which no threshold below can see. */
        uint64_t due = before + REEVALUATION_LEAST +
                       (lacking ? lacking : (uint64_t)(search->params.reevaluation * choice.work));
        search->reevaluate_at = due < reevaluate_at ? due : reevaluate_at;
        dfpn_search(search, &child.components[child.next], child.next_heap, inner,
                    !child.last || child.components == frame->component);
        search->reevaluate_at = reevaluate_at;
        assert(search->child_count == count);
        /* Other children may have been settled by another path, or by another worker. Looking
         * costs little beside the work since the last look. */
        if (search->expansions - looked > (count - frame->first) / 4) {
            looked = search->expansions;
            refresh(search, frame->component);
            update_children(search, frame, frame->first, count, true);
        } else {
            update_children(search, frame, choice.best, choice.best + 1, false);
        }
        if (search->failed || !is_open(frame))
            return choice.proof;
    }
}

void dfpn_search(Search *search, Component *component, unsigned heap, ProofNumbers threshold,
                 bool again) {
    assert(heap < NIMBER_LIMIT);
    Frame frame;
    if (enter(search, &frame, component, heap)) {
        /* After a cache miss the way down to the open leaves must be built again. Widen the
         * thresholds, or the search returns to the parent before it reaches them. */
        if (search->expansions != frame.began && frame.node->work)
            threshold =
                (ProofNumbers){least(threshold.win * search->params.reexpand_win, PN_INFINITY),
                               least(threshold.loss * search->params.reexpand_loss, PN_INFINITY)};
        bool shadow_open = search->shadow_open;
        ProofNumbers proof = deepen(search, &frame, threshold);
        search->shadow_open = shadow_open;
        if (is_open(&frame))
            pn_table_set(&search->numbers, component->hash, heap, proof,
                         fact_cost(work_of(search, &frame)));
    }
    leave(search, &frame, again);
}

static void visit_child(const ChildEntry *child, ChildVisitor *visit, void *context) {
    Key keys[UINT8_MAX];
    Child open = {.keys = keys, .heap = child->heap, .proof = child->proof, .work = child->work};
    for (const Component *component = child->components;
         component < child->components + child->count; component++) {
        open.heap ^= component->fact.nimber;
        if (!component->fact.exact)
            keys[open.count++] = component_key(component);
    }
    visit(context, &open);
}

void dfpn_children(Search *search, Component *component, unsigned heap, ChildVisitor *visit,
                   void *context) {
    Frame frame;
    if (enter(search, &frame, component, heap)) {
        for (size_t i = frame.first; i < search->child_count; i++)
            visit_child(&search->children[i], visit, context);
    }
    leave(search, &frame, true);
}
