/* Depth-first proof-number search over couples (Nagai, 2002; Lemoine and Viennot, arXiv 1008.2320;
 * Cizek, Balko and Schmid, arXiv 2511.10339). Only learn() makes facts, and it is called in three
 * places, each on facts alone: proof numbers just choose what to look at next. */
#include "base/alloc.h"
#include "search/dfpn/pn_backup.h"
#include "search/dfpn/state.h"
#include "search/tuning.h"

enum { POLL_TICKS = 1024, EXPANSION_TICKS = 16, REVIEW_LEAST = 24, TURNS_MOST = 32 };

/* A couple being searched. Its open children are the branches from `first` to the stack's top. */
typedef struct {
    Component *part;
    unsigned heap;
    SearchNode *node;
    size_t first;
    uint64_t began; /* in expansions */
    PnBackup backup;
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

static void learn(Search *search, const Frame *frame, Fact fact) {
    Component *part = frame->part;
    fact.cost = fact_cost(work_of(search, frame));
    /* What the table has forgotten goes back in with the news. */
    Fact both = part->fact;
    if (fact_merge(&both, fact) == FACT_CONTRADICTS) {
        both = part->fact;
        (void)search_merge(search, part, &both, search->error);
        both = fact;
    }
    FactMerge merged = search_merge(search, part, &both, search->error);
    if (merged == FACT_CONTRADICTS) {
        fail(search);
        return;
    }
    part->fact = both;
    if (merged == FACT_GREW && search->setup.learned)
        search->setup.learned(search->setup.context, component_key(part), both);
}

static void refresh(const Search *search, Component *part) {
    if (!part->fact.exact)
        (void)fact_merge(&part->fact, tt_get(search->table, &part->label, part->hash));
}

static bool is_open(const Frame *frame) {
    return fact_outcome(frame->part->fact, frame->heap) == OUTCOME_UNKNOWN;
}

/* Finds or makes the frame's node. There is none if a known child settles the couple. */
static void open_node(Search *search, Frame *frame) {
    frame->node = nodes_find(&search->nodes, frame->part);
    if (!frame->node) {
        uint32_t reached;
        search->expansions++;
        search->turns = 0;
        search->ticks += EXPANSION_TICKS;
        if (!search->expander->expand(search->expander, frame->part, frame->heap, &search->nodes,
                                      &frame->node, &reached, search->error)) {
            fail(search);
        } else if (reached & ~frame->part->fact.excluded) {
            /* A land's nimber is that of none of its children. */
            learn(search, frame, (Fact){.excluded = reached});
        }
        /* Its last node may have been forgotten, or have been another rank's. */
        if (frame->node)
            frame->node->work = pn_table_work(&search->numbers, frame->part->hash, frame->heap);
        search->expansions += search->expander->further;
        search->ticks += EXPANSION_TICKS * (unsigned)search->expander->further;
    } else if (frame->node->reached & ~frame->part->fact.excluded) {
        learn(search, frame, (Fact){.excluded = frame->node->reached});
    }
}

static void list_branches(Search *search, const Frame *frame) {
    SearchNode *node = frame->node;
    search->branches = alloc_reserve(search->branches, &search->branch_capacity,
                                     frame->first + node->count + frame->heap, sizeof(ChildEntry));
    ChildEntry *branch = search->branches + frame->first;
    for (Component *part = node->parts; part < node->parts + node->count; part += part->parts)
        *branch++ = (ChildEntry){
            .parts = part, .count = part->parts, .heap = (uint8_t)(part->heap ^ frame->heap)};
    for (unsigned lower = 0; lower < frame->heap; lower++)
        *branch++ = (ChildEntry){.parts = frame->part, .count = 1, .heap = (uint8_t)lower};
    search->branch_count = (size_t)(branch - search->branches);
}

/* Weighs the branches from `from` to `end` anew, and drops those that are wins. The couple is a
 * win once one is a loss, and a loss once none is left. `look` asks the table first. */
static void weigh(Search *search, const Frame *frame, size_t from, size_t end, bool look) {
    for (const ChildEntry *branch = search->branches + from; branch < search->branches + end;
         branch++) {
        pn_table_prefetch(&search->numbers, branch->parts->hash, branch->heap);
        if (look)
            tt_prefetch(search->table, branch->parts->hash);
    }
    for (size_t i = end; i-- > from && is_open(frame);) {
        ChildEntry *branch = &search->branches[i];
        Outcome outcome = OUTCOME_UNKNOWN;
        if (branch->count == 1)
            outcome = fact_outcome(branch->parts->fact, branch->heap);
        if (outcome == OUTCOME_UNKNOWN) {
            for (unsigned p = 0; look && p < branch->count; p++)
                refresh(search, &branch->parts[p]);
            outcome = child_update(branch, &search->numbers);
        }
        if (outcome == OUTCOME_LOSS) {
            learn(search, frame, (Fact){.excluded = 1U << frame->heap});
            return;
        }
        if (outcome == OUTCOME_WIN)
            *branch = search->branches[--search->branch_count];
    }
    if (search->branch_count == frame->first && is_open(frame))
        learn(search, frame, (Fact){.exact = true, .nimber = (uint8_t)frame->heap});
}

/* Expands a couple if need be, and lists its open children. False if that leaves nothing to do. */
static bool enter(Search *search, Frame *frame, Component *part, unsigned heap) {
    *frame = (Frame){part, heap, NULL, search->branch_count, search->expansions, {.toll = 0}};
    refresh(search, part);
    if (!is_open(frame))
        return false;
    open_node(search, frame);
    if (search->failed || !is_open(frame))
        return false;
    if (!frame->node) { /* the poll stopped its expansion */
        search->stopped = true;
        return false;
    }
    frame->backup = pn_backup_of(search->setup.rules, &part->estimate, part->fact, heap);
    list_branches(search, frame);
    weigh(search, frame, frame->first, search->branch_count, search->expansions == frame->began);
    return !search->failed && is_open(frame);
}

static void leave(Search *search, const Frame *frame, bool again) {
    search->branch_count = frame->first;
    if (!is_open(frame))
        pn_table_drop(&search->numbers, frame->part->hash, frame->heap);
    if (!frame->node)
        return;
    if (frame->node->holds == 1)
        frame->node->work += search->expansions - frame->began;
    nodes_release(&search->nodes, frame->node,
                  is_open(frame) || (again && !frame->part->fact.exact));
}

typedef struct {
    ProofNumbers proof;
    ChildTotals totals;
    size_t best;  /* the branch that is cheapest to prove a loss */
    float second; /* the cost of the next cheapest */
    float work;
} Choice;

static Choice choose(const Search *search, const Frame *frame) {
    Choice choice = {.totals.proof = {PN_INFINITY, 0}, .best = frame->first, .second = PN_INFINITY};
    ProofNumbers *children = &choice.totals.proof;
    for (size_t i = frame->first; i < search->branch_count; i++) {
        ProofNumbers proof = search->branches[i].proof;
        children->loss += proof.win;
        choice.totals.work += search->branches[i].work;
        choice.second =
            least(choice.second, proof.loss < children->win ? children->win : proof.loss);
        if (proof.loss < children->win) {
            children->win = proof.loss;
            choice.best = i;
        }
    }
    choice.work = (float)work_of(search, frame);
    choice.proof = pn_backup(&frame->backup, choice.totals, choice.work);
    return choice;
}

/* How far the best branch's couple may be searched before the choice could change. */
static ProofNumbers limit_of(const Frame *frame, const ChildEntry *branch, const Choice *choice,
                             ProofNumbers limit) {
    ProofNumbers most = pn_backup_thresholds(&frame->backup, limit, choice->totals, choice->work);
    float patience = choice->proof.loss < choice->proof.win ? frame->backup.patience.loss
                                                            : frame->backup.patience.win;
    ProofNumbers slack = {most.loss - choice->totals.proof.loss,
                          least(most.win, choice->second * patience) - choice->totals.proof.win};
    ProofNumbers next = branch->next_proof;
    if (branch->last)
        return (ProofNumbers){next.win + slack.win, next.loss + slack.loss};
    float either = least(slack.win, slack.loss);
    return branch->lower ? (ProofNumbers){next.win + either, PN_INFINITY}
                         : (ProofNumbers){PN_INFINITY, next.loss + either};
}

static bool keep_going(Search *search) {
    if (++search->ticks >= POLL_TICKS) {
        search->ticks = 0;
        if (search->setup.poll && !search->setup.poll(search->setup.context))
            search->stopped = true;
    }
    search->stopped |= search->expansions >= search->deadline;
    return !search->stopped;
}

/* Numbers may fall as well as rise, and may be forgotten, so the search could go from branch to
 * branch for ever with nothing to show. After a few such turns no limit holds until it expands. */
static bool is_at_limit(Search *search, ProofNumbers proof, ProofNumbers limit) {
    return (proof.win >= limit.win || proof.loss >= limit.loss) && search->turns++ < TURNS_MOST;
}

/* Searches the best branch again and again, and returns the couple's last numbers. */
static ProofNumbers deepen(Search *search, const Frame *frame, ProofNumbers limit) {
    uint64_t looked = search->expansions;
    uint64_t review = search->review;
    for (;;) {
        Choice choice = choose(search, frame);
        if (is_at_limit(search, choice.proof, limit) || !keep_going(search) ||
            search->expansions >= review)
            return choice.proof;
        ChildEntry branch = search->branches[choice.best];
        ProofNumbers inner = limit_of(frame, &branch, &choice, limit);
        uint64_t before = search->expansions;
        size_t count = search->branch_count;
        /* Work raises this couple's numbers too, which no limit below can see. */
        uint64_t due = before + REVIEW_LEAST + (uint64_t)(REVIEW_SHARE * choice.work);
        search->review = due < review ? due : review;
        dfpn_search(search, &branch.parts[branch.next], branch.next_heap, inner,
                    !branch.last || branch.parts == frame->part);
        search->review = review;
        /* Other branches may have been settled by another path, or by another worker. Looking
         * costs little beside the work since the last look. */
        if (search->expansions - looked > (count - frame->first) / 4) {
            looked = search->expansions;
            refresh(search, frame->part);
            weigh(search, frame, frame->first, count, true);
        } else {
            weigh(search, frame, choice.best, choice.best + 1, false);
        }
        if (search->failed || !is_open(frame))
            return choice.proof;
    }
}

void dfpn_search(Search *search, Component *part, unsigned heap, ProofNumbers limit, bool again) {
    Frame frame;
    if (enter(search, &frame, part, heap)) {
        if (search->expansions != frame.began && frame.node->work)
            limit = (ProofNumbers){least(limit.win * COLD_WIN, PN_INFINITY),
                                   least(limit.loss * COLD_LOSS, PN_INFINITY)};
        ProofNumbers proof = deepen(search, &frame, limit);
        if (is_open(&frame))
            pn_table_set(&search->numbers, part->hash, heap, proof,
                         fact_cost(work_of(search, &frame)));
    }
    leave(search, &frame, again);
}

static void visit_branch(const ChildEntry *branch, ChildVisitor *visit, void *context) {
    Key keys[UINT8_MAX];
    Child child = {
        .keys = keys, .heap = branch->heap, .proof = branch->proof, .work = branch->work};
    for (const Component *part = branch->parts; part < branch->parts + branch->count; part++) {
        child.heap ^= part->fact.nimber;
        if (!part->fact.exact)
            keys[child.count++] = component_key(part);
    }
    visit(context, &child);
}

void dfpn_children(Search *search, Component *part, unsigned heap, ChildVisitor *visit,
                   void *context) {
    Frame frame;
    if (enter(search, &frame, part, heap)) {
        for (size_t i = frame.first; i < search->branch_count; i++)
            visit_branch(&search->branches[i], visit, context);
    }
    leave(search, &frame, true);
}
