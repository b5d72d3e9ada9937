#include "certify/prove.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "certify/gaps.h"

enum { EXPANSIONS_A_POLL = 64, POPULAR_OFFERS = 10 };

typedef struct {
    Beliefs *beliefs;
    Graph *graph;
    Gaps gaps;
    Movegen *movegen;
} Prover;

typedef struct {
    Goal **items;
    size_t count, capacity;
} Goals;

static void push(Goals *goals, Goal *goal) {
    goals->items = alloc_reserve(goals->items, &goals->capacity, goals->count + 1, sizeof(Goal *));
    goals->items[goals->count++] = goal;
}

/* Equal lands cancel in pairs: whether this is the one of its kind that is left. */
static bool survives(const Key *lands, size_t count, size_t index) {
    size_t copies = 1;
    for (size_t i = 0; i < count; i++) {
        if (i != index && key_equal(lands[i], lands[index])) {
            if (i < index)
                return false;
            copies++;
        }
    }
    return copies % 2 == 1;
}

/* Adds the exact goal of each land that does not cancel. */
static void push_lands(Prover *prover, Goals *goals, const Key *lands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (survives(lands, count, i))
            push(goals, &beliefs_node(prover->beliefs, lands[i])->exact);
    }
}

typedef struct {
    Prover *prover;
    Goal *denial;
    Goals goals;
} Expansion;

static void expand(Expansion *expansion, const ProofNode *node, MoveVisitor *visit) {
    Beliefs *beliefs = expansion->prover->beliefs;
    movegen_visit(expansion->prover->movegen, node->key, visit, expansion);
    if (++beliefs->counts.expansions % EXPANSIONS_A_POLL == 0)
        beliefs_poll(beliefs);
}

static void record(Prover *prover, Goal *goal, Reason *reason, Fact fact) {
    goal->chosen = reason;
    beliefs_learn(prover->beliefs, goal->node, fact);
    gaps_tell(&prover->gaps, goal->node);
}

static bool is_loss(Prover *prover, ProofNode *node, unsigned heap);

/* ---- A win: one move to a child with the heap's nimber ---- */

static int believed_nimber(Prover *prover, const Key *lands, size_t count) {
    int nimber = 0;
    for (size_t i = 0; i < count; i++) {
        int believed =
            survives(lands, count, i) ? beliefs_key_nimber(prover->beliefs, lands[i]) : 0;
        if (believed == NO_BELIEF)
            return NO_BELIEF;
        nimber ^= believed;
    }
    return nimber;
}

/* Whether a reason is proved and rests on lands that so many denials could use that trimming will
 * keep them. No other move can then do better, and looking at them all is most of the work. */
static bool is_good_enough(const Goal *denial, const Reason *reason) {
    if (!graph_reason_holds(denial, reason))
        return false;
    bool popular = true;
    for (size_t i = 0; i < reason->count; i++) {
        ProofNode *node = reason->needs[i]->node;
        if (node->offers < POPULAR_OFFERS) {
            node->offers++;
            popular = false;
        }
    }
    return popular;
}

static bool note_reason(void *context, const Move *move, const Key *lands, size_t count) {
    Expansion *expansion = context;
    Prover *prover = expansion->prover;
    Goal *denial = expansion->denial;
    if (believed_nimber(prover, lands, count) != (int)denial->heap)
        return true;
    Goals *needs = &expansion->goals;
    needs->count = 0;
    push_lands(prover, needs, lands, count);
    return !is_good_enough(denial,
                           graph_reason(prover->graph, denial, move, needs->items, needs->count));
}

/* A rough measure of what a reason would add to the proof. */
static double reason_cost(const Reason *reason) {
    double cost = 0;
    for (size_t i = 0; i < reason->count; i++) {
        if (!reason->needs[i]->chosen)
            cost += exp2(reason->needs[i]->node->lives / 3.0);
    }
    return cost;
}

/* Gives a denial the reasons that the beliefs suggest, and returns the cheapest or NULL. */
static Reason *find_reason(Prover *prover, Goal *denial) {
    denial->reasons = NULL;
    Expansion expansion = {.prover = prover, .denial = denial};
    expand(&expansion, denial->node, note_reason);
    free(expansion.goals.items);
    int own = beliefs_nimber(prover->beliefs, denial->node);
    if (own != NO_BELIEF && (unsigned)own < denial->heap)
        graph_reason(prover->graph, denial, NULL, (Goal *[]){&denial->node->exact}, 1);
    Reason *best = denial->reasons;
    for (Reason *reason = best; reason; reason = reason->next) {
        if (reason_cost(reason) < reason_cost(best))
            best = reason;
    }
    return best;
}

/* Proves the denial, or else shows one of the beliefs behind its reason to be false. */
static void try_reason(Prover *prover, Goal *denial, Reason *reason) {
    for (size_t i = 0; i < reason->count; i++) {
        ProofNode *node = reason->needs[i]->node;
        int believed = beliefs_nimber(prover->beliefs, node);
        if (believed == NO_BELIEF || !is_loss(prover, node, (unsigned)believed))
            return;
    }
    if (graph_reason_holds(denial, reason))
        record(prover, denial, reason, (Fact){.excluded = 1U << denial->heap});
}

/* ---- Sums ---- */

static unsigned prove_nimber(Prover *prover, ProofNode *node) {
    for (;;) {
        int believed = beliefs_nimber(prover->beliefs, node);
        unsigned heap =
            (unsigned)(believed == NO_BELIEF ? __builtin_ctz(~node->sure.excluded) : believed);
        if (is_loss(prover, node, heap) || prover->beliefs->failed)
            return heap;
    }
}

/* How much it would take to prove a land's nimber. */
static unsigned hardness(Prover *prover, ProofNode *node) {
    unsigned rank = node->exact.chosen                                   ? 0
                    : beliefs_nimber(prover->beliefs, node) != NO_BELIEF ? 1
                                                                         : 2;
    return rank * (LAND_LIVES_MAX + 1) + node->lives;
}

/* Proves the outcome of a sum plus a heap, and adds what that rests on to `needs`. The lands come
 * as their exact goals, and the hardest is spared its nimber if the sum is a win. */
static bool is_sum_loss(Prover *prover, Goal *const *lands, size_t count, unsigned heap,
                        Goals *needs) {
    if (count == 0)
        return heap == 0;
    ProofNode *last = lands[0]->node;
    for (size_t i = 1; i < count; i++) {
        if (hardness(prover, lands[i]->node) > hardness(prover, last))
            last = lands[i]->node;
    }
    for (size_t i = 0; i < count; i++) {
        if (lands[i]->node != last) {
            heap ^= prove_nimber(prover, lands[i]->node);
            push(needs, lands[i]);
        }
    }
    bool loss = is_loss(prover, last, heap);
    push(needs, loss ? &last->exact : graph_denial(prover->graph, last, heap));
    return loss;
}

/* ---- A loss: every child is a win, and so is every smaller heap ---- */

/* Lists each child as its lands and a NULL. */
static bool note_child(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Expansion *expansion = context;
    push_lands(expansion->prover, &expansion->goals, lands, count);
    push(&expansion->goals, NULL);
    return true;
}

/* Proves that `heap` is the nimber, or else proves the nimbers behind a reason why it is not. */
static void try_nimber(Prover *prover, ProofNode *node, unsigned heap) {
    Expansion expansion = {.prover = prover};
    expand(&expansion, node, note_child);
    Goal **lands = expansion.goals.items;
    Goals needs = {0};
    bool holds = true;
    for (size_t start = 0, end = 0; holds && end < expansion.goals.count; end++) {
        if (!lands[end]) {
            holds = !is_sum_loss(prover, lands + start, end - start, heap, &needs);
            start = end + 1;
        }
    }
    if (!holds)
        beliefs_learn(prover->beliefs, node, (Fact){.excluded = 1U << heap});
    for (unsigned smaller = 0; holds && smaller < heap; smaller++) {
        holds = !is_loss(prover, node, smaller);
        push(&needs, graph_denial(prover->graph, node, smaller));
    }
    if (holds && !prover->beliefs->failed) {
        Reason *reason = graph_reason(prover->graph, &node->exact, NULL, needs.items, needs.count);
        record(prover, &node->exact, reason, (Fact){.exact = true, .nimber = (uint8_t)heap});
        prover->beliefs->counts.losing++;
    }
    free(needs.items);
    free(lands);
}

/* ---- Gaps ---- */

static bool note_believed_child(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Expansion *expansion = context;
    if (believed_nimber(expansion->prover, lands, count) != NO_BELIEF)
        push_lands(expansion->prover, &expansion->goals, lands, count);
    return true;
}

/* A gap may be only a child stored with the wrong nimber, which would send a search far round it
 * and never be named. So the stored children are proved first. */
static void verify_stored_children(Prover *prover, const ProofNode *node) {
    Expansion expansion = {.prover = prover};
    expand(&expansion, node, note_believed_child);
    for (size_t i = 0; i < expansion.goals.count; i++) {
        if (expansion.goals.items[i]->node->stored.exact)
            prove_nimber(prover, expansion.goals.items[i]->node);
    }
    free(expansion.goals.items);
}

static void fill_gap(Prover *prover, ProofNode *node, unsigned heap, GapWay way) {
    if (way == GAP_GLANCE && prover->beliefs->records)
        verify_stored_children(prover, node);
    if (!prover->beliefs->failed)
        gaps_search(&prover->gaps, node, heap, way);
}

/* Proves the couple's outcome. Each turn of the loop does that, corrects a belief, or uses up a way
 * of searching; with none left, the children are settled one by one. */
static bool is_loss(Prover *prover, ProofNode *node, unsigned heap) {
    for (GapWay way = GAP_GLANCE; !prover->beliefs->failed;) {
        if (node->exact.chosen && node->sure.nimber == heap)
            return true;
        if (beliefs_nimber(prover->beliefs, node) == (int)heap) {
            try_nimber(prover, node, heap);
            continue;
        }
        Goal *denial = graph_denial(prover->graph, node, heap);
        if (denial->chosen)
            return false;
        Reason *reason = find_reason(prover, denial);
        if (reason)
            try_reason(prover, denial, reason);
        else if (way < GAP_WAYS)
            fill_gap(prover, node, heap, way++);
        else
            try_nimber(prover, node, heap);
    }
    return false;
}

Answer prove_position(Beliefs *beliefs, const Position *target, bool nimber, Goal *claim) {
    const CertifySetup *setup = beliefs->setup;
    Prover prover = {.beliefs = beliefs,
                     .graph = beliefs->graph,
                     .gaps = {.beliefs = beliefs},
                     .movegen = movegen_create(setup->rules, setup->memory / 5)};
    Goals lands = {0};
    Goals needs = {0};
    push_lands(&prover, &lands, target->lands, target->count);
    Answer answer = {0};
    for (size_t i = 0; nimber && i < lands.count; i++) {
        answer.nimber ^= (int)prove_nimber(&prover, lands.items[i]->node);
        push(&needs, lands.items[i]);
    }
    if (!nimber && !is_sum_loss(&prover, lands.items, lands.count, 0, &needs))
        answer.nimber = -1;
    answer.outcome = answer.nimber == 0 ? OUTCOME_LOSS : OUTCOME_WIN;
    claim->chosen = graph_reason(prover.graph, claim, NULL, needs.items, needs.count);
    free(lands.items);
    free(needs.items);
    gaps_free(&prover.gaps);
    movegen_destroy(prover.movegen);
    return answer;
}
