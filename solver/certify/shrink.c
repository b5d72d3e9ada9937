/* A local search, as for set cover. A step takes one loss, moves all the wins that use it away from
 * it or all that could use it to it, and is undone unless the proof then weighs no more. */
#include "certify/shrink.h"

#include <stdlib.h>

#include "certify/alternatives.h"
#include "certify/derive.h"

/* A loss with more uses than that is not worth trying to drop. */
enum { USES_MAX = 32, NEW_WEIGHT_MAX = 1000, STEPS_A_POLL = 256 };

/* Steps and searches are repeated while they save more than one part in so many. The searches take
 * one core, so they are bounded. */
enum { PASS_GAIN = 500, ROUND_GAIN = 20, SEARCH_EXPANSIONS = 300000 };

typedef struct {
    Proof *proof;
    Graph *graph;
    uint64_t *offers; /* sorted: a loss, then a win in use with a reason that needs it */
    size_t count, capacity;
    Numbers undo; /* pairs of a win and its reason before the step */
    Numbers scratch;
} Shrinker;

static int compare_offers(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool has_choice(const Graph *graph, const Goal *goal) {
    return goal->uses && !goal->says.loss &&
           graph_reason(graph, goal,
                        EXPANSION_REASONS + 1 +
                            graph_reason(graph, goal, EXPANSION_REASONS)->count);
}

static bool list_offers(Shrinker *shrinker) {
    const Graph *graph = shrinker->graph;
    shrinker->count = 0;
    for (GoalId id = 1; id < graph->goals.count; id = graph_next(graph, id)) {
        const Goal *win = graph_goal(graph, id);
        const Reason *reason;
        for (size_t place = EXPANSION_REASONS;
             has_choice(graph, win) && (reason = graph_reason(graph, win, place));
             place += 1 + reason->count) {
            shrinker->offers = alloc_reserve(shrinker->offers, &shrinker->capacity,
                                             shrinker->count + reason->count + 1, sizeof(uint64_t));
            for (size_t i = 0; i < reason->count; i++) {
                if (graph_goal(graph, reason->needs[i])->uses <= USES_MAX)
                    shrinker->offers[shrinker->count++] = (uint64_t)reason->needs[i] << 32 | id;
            }
        }
    }
    if (!proof_has_room(shrinker->proof, 2 * shrinker->count * sizeof(uint64_t)))
        return false;
    if (shrinker->count)
        qsort(shrinker->offers, shrinker->count, sizeof(uint64_t), compare_offers);
    return true;
}

static bool needs(const Reason *reason, GoalId loss) {
    size_t i = 0;
    while (i < reason->count && reason->needs[i] != loss)
        i++;
    return i < reason->count;
}

/* Of the reasons that need the loss, or that do not, the one that adds least; 0 if none adds less
 * than `least`. */
static size_t best_reason(Shrinker *shrinker, const Goal *win, GoalId loss, bool with,
                          uint64_t least) {
    Graph *graph = shrinker->graph;
    size_t best = 0;
    const Reason *reason;
    for (size_t place = EXPANSION_REASONS; least && (reason = graph_reason(graph, win, place));
         place += 1 + reason->count) {
        uint64_t added = needs(reason, loss) == with
                             ? graph_added_weight(graph, reason, least, &shrinker->scratch)
                             : least;
        if (added < least) {
            best = place;
            least = added;
        }
    }
    return best;
}

static bool is_user(const Graph *graph, const Goal *win, GoalId loss) {
    return win->uses && needs(graph_reason(graph, win, win->chosen), loss);
}

/* The offers are all those of one loss. */
static void try_step(Shrinker *shrinker, const uint64_t *offers, size_t count) {
    Graph *graph = shrinker->graph;
    GoalId loss = (GoalId)(offers[0] >> 32);
    uint32_t uses = graph_goal(graph, loss)->uses;
    size_t users = 0;
    for (size_t i = 0; uses && i < count; i++)
        users += is_user(graph, graph_goal(graph, (GoalId)offers[i]), loss);
    if (users < uses)
        return;
    uint64_t before = graph->weight;
    /* Weighing costs as much as what is weighed, and a large database offers very large proofs. */
    uint64_t most = uses ? graph_own_weight(graph, loss) + 1 : NEW_WEIGHT_MAX;
    shrinker->undo.count = 0;
    for (size_t i = 0; i < count; i++) {
        const Goal *win = graph_goal(graph, (GoalId)offers[i]);
        if (uses ? !is_user(graph, win, loss) : !win->uses)
            continue;
        size_t place = best_reason(shrinker, win, loss, !uses, most);
        if (!place && (uses || !graph_goal(graph, loss)->uses))
            break;
        if (!place)
            continue;
        numbers_add(&shrinker->undo, (GoalId)offers[i]);
        numbers_add(&shrinker->undo, win->chosen);
        graph_choose(graph, (GoalId)offers[i], place);
    }
    if (graph->weight <= before)
        return;
    for (size_t at = shrinker->undo.count; at > 0; at -= 2)
        graph_choose(graph, shrinker->undo.at[at - 2], shrinker->undo.at[at - 1]);
}

static bool try_all_steps(Shrinker *shrinker) {
    for (size_t first = 0, end = 0, steps = 0; first < shrinker->count; first = end) {
        while (end < shrinker->count &&
               shrinker->offers[end] >> 32 == shrinker->offers[first] >> 32)
            end++;
        try_step(shrinker, shrinker->offers + first, end - first);
        if (++steps % STEPS_A_POLL == 0 && !proof_poll(shrinker->proof))
            return false;
    }
    return true;
}

/* Proves the losses that are on offer, so that the steps can weigh them. */
static bool derive_offers(Shrinker *shrinker, uint64_t budget) {
    Graph *graph = shrinker->graph;
    /* The new wins are to prefer what is in the proof to what is only being tried. */
    for (GoalId id = 1; id < graph->goals.count; id = graph_next(graph, id)) {
        Goal *goal = graph_goal(graph, id);
        goal->offers = goal->uses ? UINT8_MAX : 0;
    }
    Numbers losses = {0};
    for (size_t i = 0; i < shrinker->count; i++) {
        GoalId loss = (GoalId)(shrinker->offers[i] >> 32);
        if (!graph_goal(shrinker->graph, loss)->uses &&
            (!losses.count || losses.at[losses.count - 1] != loss))
            numbers_add(&losses, loss);
    }
    derive_more(shrinker->proof, &losses, budget);
    for (size_t i = 0; i < losses.count && !shrinker->proof->failed; i++)
        graph_release(shrinker->graph, losses.at[i]);
    free(losses.at);
    return !shrinker->proof->failed;
}

static bool choose_again(Shrinker *shrinker) {
    const uint64_t *weight = &shrinker->graph->weight;
    bool go_on = list_offers(shrinker) && derive_offers(shrinker, *weight);
    while (go_on) {
        uint64_t before = *weight;
        go_on = try_all_steps(shrinker) && before - *weight > before / PASS_GAIN &&
                list_offers(shrinker);
    }
    return !shrinker->proof->failed;
}

bool shrink_proof(Proof *proof, bool search) {
    Shrinker shrinker = {.proof = proof, .graph = &proof->graph};
    const uint64_t *weight = &proof->graph.weight;
    /* The searches are not saved, so a run that was stopped among them would never get past. */
    search &= proof->counts.expansions > proof->counts.resumed / 8;
    bool go_on = !proof->greedy && choose_again(&shrinker) && search;
    for (uint64_t budget = SEARCH_EXPANSIONS; go_on && budget;) {
        uint64_t before = *weight;
        go_on = alternatives_find(proof, &budget) && choose_again(&shrinker) &&
                before - *weight > before / ROUND_GAIN;
    }
    if (proof->fresh && !proof->greedy && !proof->failed) {
        proof->fresh = false;
        (void)(alternatives_from_guide(proof) && choose_again(&shrinker));
    }
    free(shrinker.offers);
    free(shrinker.undo.at);
    free(shrinker.scratch.at);
    return !proof->failed;
}
