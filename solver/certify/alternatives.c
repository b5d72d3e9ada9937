#include "certify/alternatives.h"

#include <stdlib.h>

#include "certify/expand.h"
#include "certify/guide.h"
#include "certify/own_search.h"

/* A win gets as many expansions as its reason weighs, in TURNS turns. One that carries much of the
 * proof seldom has a cheaper reason, since the solve has looked hard for one. */
enum { SAVING_MIN = 20, USERS_MAX = 16, SAVING_MAX = 3000, TURNS = 8, GOALS_A_POLL = 1024 };

typedef struct {
    Proof *proof;
    Search *search;
    unsigned heap;       /* of the win in hand */
    Dictionary children; /* its open ones: a key, and the heap with which it would be a loss */
    Numbers places;      /* of those */
} Searcher;

static bool add_child(void *context, const KeyChild *child) {
    Searcher *searcher = context;
    int nimbers[MOVE_LANDS_MAX];
    size_t unknown = 0;
    size_t last = expand_last_key(searcher->proof, child->keys, child->count, nimbers, &unknown);
    if (unknown != 1)
        return true;
    unsigned heap = child->heap ^ searcher->heap;
    for (size_t i = 0; i < child->count; i++)
        heap ^= i == last ? 0 : (unsigned)nimbers[i];
    Key key = child->keys[last];
    if (!dictionary_find(&searcher->children, key.bytes, key.size))
        numbers_add(&searcher->places,
                    dictionary_add(&searcher->children, key.bytes, key.size, heap));
    return true;
}

/* The open child that looks easiest to prove a loss; one with no key if none is left. */
static Couple likeliest_loss(Searcher *searcher) {
    Couple best = {0};
    float least = PN_INFINITY;
    for (size_t i = 0; i < searcher->places.count; i++) {
        const Definition *child = dictionary_at(&searcher->children, searcher->places.at[i]);
        Couple couple = {{(const uint8_t *)child->string, child->size}, child->value};
        float loss = search_proof(searcher->search, couple).loss;
        if (loss > 0 && loss < least) {
            best = couple;
            least = loss;
        }
    }
    return best;
}

/* Returns whether it has proved another child of the win to be a loss. */
static bool search_children_of(Searcher *searcher, const Goal *win, uint64_t budget) {
    Proof *proof = searcher->proof;
    searcher->heap = win->says.heap;
    searcher->places.count = 0;
    dictionary_free(&searcher->children);
    (void)key_children_visit(proof_children(proof, 0), statement_key(&win->says), add_child,
                             searcher);
    bool found = false;
    uint64_t end = search_expansions(searcher->search) + budget;
    for (Couple child; !proof->failed && search_expansions(searcher->search) < end &&
                       (child = likeliest_loss(searcher)).key.size;) {
        ProofNumbers numbers;
        Error error;
        if (!search_run(searcher->search, child, budget / TURNS + 1, &numbers, &error))
            return !error.too_large && proof_fail(proof, &error);
        found |= numbers.loss == 0;
    }
    return found;
}

/* The win's share of the weight that the proof would lose without the lands of its reason. Those
 * with many users are not counted, as some user would keep them. */
static uint64_t saving_of(Graph *graph, const Goal *win) {
    const Reason *reason = graph_reason(graph, win, win->chosen);
    uint64_t saving = 0;
    for (size_t i = 0; i < reason->count; i++) {
        uint32_t uses = graph_goal(graph, reason->needs[i])->uses;
        if (uses <= USERS_MAX)
            saving += graph_own_weight(graph, reason->needs[i]) / uses;
    }
    return saving;
}

/* The wins keep their chosen reasons, which are among the new ones unless there are too many. */
static void expand_again(Proof *proof, const Numbers *wins) {
    Graph *graph = &proof->graph;
    Numbers old = {0};
    for (size_t i = 0; i < wins->count; i++) {
        numbers_add(&old, graph_goal(graph, wins->at[i])->expansion);
        graph_goal(graph, wins->at[i])->expansion = 0;
    }
    expand_goals(proof, wins);
    for (size_t i = 0; i < wins->count; i++) {
        Goal *win = graph_goal(graph, wins->at[i]);
        const Reason *chosen = (const Reason *)(graph->expansions.at + old.at[i] + win->chosen);
        const Reason *reason = NULL;
        size_t place = EXPANSION_REASONS;
        while (win->expansion && (reason = graph_reason(graph, win, place)) &&
               (reason->count != chosen->count ||
                memcmp(reason->needs, chosen->needs, chosen->count * sizeof(GoalId)) != 0))
            place += 1 + reason->count;
        if (reason)
            win->chosen = (uint8_t)place;
        else
            win->expansion = old.at[i];
    }
    free(old.at);
}

bool alternatives_from_guide(Proof *proof) {
    const Graph *graph = &proof->graph;
    Numbers wins = {0};
    for (GoalId id = 1; id < graph->goals.count; id = graph_next(graph, id)) {
        if (graph_goal(graph, id)->uses && !graph_goal(graph, id)->says.loss)
            numbers_add(&wins, id);
    }
    expand_again(proof, &wins);
    free(wins.at);
    return !proof->failed;
}

static void search_all(Searcher *searcher, uint64_t budget) {
    Proof *proof = searcher->proof;
    Graph *graph = &proof->graph;
    size_t seen = 0;
    for (GoalId id = 1; id < graph->goals.count && (++seen % GOALS_A_POLL || proof_poll(proof));
         id = graph_next(graph, id)) {
        const Goal *goal = graph_goal(graph, id);
        Error error;
        if (goal->uses && !search_add_fact(searcher->search, statement_key(&goal->says),
                                           statement_fact(&goal->says), &error))
            proof_fail(proof, &error);
    }
    bool found = false;
    for (GoalId id = 1;
         id < graph->goals.count && (++seen % GOALS_A_POLL ? !proof->failed : proof_poll(proof));
         id = graph_next(graph, id)) {
        const Goal *goal = graph_goal(graph, id);
        if (!goal->uses || goal->says.loss)
            continue;
        uint64_t saving = search_expansions(searcher->search) < budget ? saving_of(graph, goal) : 0;
        if (saving >= SAVING_MIN && saving <= SAVING_MAX)
            found |= search_children_of(searcher, goal, saving);
    }
    /* Any win may have a move to a new loss. */
    if (found)
        alternatives_from_guide(proof);
}

bool alternatives_find(Proof *proof, uint64_t *budget) {
    Searcher searcher = {.proof = proof, .search = own_search_create(proof)};
    if (!searcher.search)
        return true;
    search_all(&searcher, *budget);
    uint64_t spent = search_expansions(searcher.search);
    proof->counts.expansions += spent;
    *budget -= spent < *budget ? spent : *budget;
    search_destroy(searcher.search);
    dictionary_free(&searcher.children);
    free(searcher.places.at);
    return !proof->failed;
}
