#include "certify/derive.h"

#include <stdlib.h>

#include "certify/choice.h"
#include "certify/expand.h"
#include "certify/gaps.h"
#include "certify/guide.h"

/* A win of a greedy proof sees the lands that earlier batches have brought into use. */
enum { GOALS_A_POLL = 1 << 12, GOALS_A_BATCH = 1 << 15, THOROUGH_DEFAULT = 400000 };

bool derive_add_position(Proof *proof, const Position *position, Answer answer) {
    Position sum = key_children_form(proof_children(proof, 0), position);
    bool loss = answer.nimber >= 0 || answer.outcome == OUTCOME_LOSS;
    sum.heap ^= answer.nimber > 0 ? (unsigned)answer.nimber : 0;
    Error error;
    if (sum.count && misere_is(sum.lands[0], SUMMANDS_TOO_LONG)) {
        error_too_large(&error, "the sum is too long for a key");
        proof_fail(proof, &error);
    } else if (!expand_sum(proof, &sum, loss, &proof->roots) && gaps_close_sum(proof, &sum, loss) &&
               !expand_sum(proof, &sum, loss, &proof->roots)) {
        error_set(&error, STATUS_NEGATIVE,
                  "a fact is false: a target's answer is not what its lands give");
        proof_fail(proof, &error);
    }
    position_free(&sum);
    return !proof->failed;
}

void derive_add_fact(Proof *proof, Key key, Fact fact) {
    if (fact.exact) {
        guide_add(proof, key, fact.nimber);
        numbers_add(&proof->roots, expand_goal_of(proof, (Couple){key, fact.nimber}, true));
    }
    for (uint32_t left = fact.excluded; left; left &= left - 1)
        numbers_add(&proof->roots,
                    expand_goal_of(proof, (Couple){key, (unsigned)__builtin_ctz(left)}, false));
}

static void derive_batch(Proof *proof, const Numbers *goals, bool search) {
    Graph *graph = &proof->graph;
    Numbers gaps = {0};
    for (const Numbers *next = goals; next->count && expand_goals(proof, next) && search;
         next = &gaps) {
        gaps.count = 0;
        for (size_t i = 0; i < goals->count; i++) {
            if (!graph_goal(graph, goals->at[i])->expansion)
                numbers_add(&gaps, goals->at[i]);
        }
        if (gaps.count)
            gaps_close(proof, &gaps);
    }
    free(gaps.at);
    for (size_t i = 0; i < goals->count && (i % GOALS_A_POLL || proof_poll(proof)); i++) {
        const Goal *goal = graph_goal(graph, goals->at[i]);
        if (goal->expansion && !goal->says.loss)
            choice_count_offers(graph, goal);
    }
    for (size_t i = 0; i < goals->count && (i % GOALS_A_POLL || proof_poll(proof)); i++) {
        const Goal *goal = graph_goal(graph, goals->at[i]);
        if (goal->expansion)
            graph_choose(graph, goals->at[i],
                         goal->says.loss ? EXPANSION_REASONS : choice_cheapest(proof, goal));
    }
}

static int compare_keys(const void *a, const void *b, void *graph) {
    const Statement *left = &graph_goal(graph, *(const GoalId *)a)->says;
    const Statement *right = &graph_goal(graph, *(const GoalId *)b)->says;
    int order = key_compare(statement_key(left), statement_key(right));
    return order ? order : (2 * left->heap + left->loss) - (2 * right->heap + right->loss);
}

/* Gives reasons to goals of one number of lives. In the order of their keys, those with one
 * skeleton come together. Only the derivation that searches may turn greedy, as the other's goals
 * are released. */
static void derive_level(Proof *proof, Numbers *goals, bool search) {
    uint64_t thorough = proof->setup->thorough ? proof->setup->thorough : THOROUGH_DEFAULT;
    qsort_r(goals->at, goals->count, sizeof(GoalId), compare_keys, &proof->graph);
    for (size_t first = 0; first < goals->count && !proof->failed; first += GOALS_A_BATCH) {
        size_t left = goals->count - first;
        Numbers batch = {goals->at + first, .count = left < GOALS_A_BATCH ? left : GOALS_A_BATCH};
        proof->derived += batch.count;
        proof->greedy |= search && proof->derived > thorough;
        derive_batch(proof, &batch, search);
    }
}

static bool derive(Proof *proof, const Numbers *roots, bool search, uint64_t budget) {
    Numbers *open = proof->graph.open = alloc_zeroed(LAND_LIVES_MAX + 1, sizeof *open);
    for (size_t i = 0; i < roots->count; i++)
        graph_hold(&proof->graph, roots->at[i]);
    for (size_t lives = LAND_LIVES_MAX + 1; lives-- > 0;) {
        /* A goal may need another with as many lives, on the same key. */
        while (open[lives].count) {
            Numbers goals = open[lives];
            open[lives] = (Numbers){0};
            if (!proof->failed && goals.count <= budget)
                derive_level(proof, &goals, search);
            budget -= goals.count <= budget ? goals.count : budget;
            free(goals.at);
        }
    }
    free(open);
    proof->graph.open = NULL;
    return !proof->failed;
}

bool derive_proof(Proof *proof) {
    Error error;
    error_set(&error, STATUS_FAILURE, "a fault in this program: the proof is not complete");
    return derive(proof, &proof->roots, true, UINT64_MAX) &&
           (proof->graph.weight < GRAPH_UNPROVED || proof_fail(proof, &error));
}

bool derive_more(Proof *proof, const Numbers *goals, uint64_t budget) {
    return derive(proof, goals, false, budget);
}
