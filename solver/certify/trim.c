/* A local search with reference counts, as in the exact-area recovery of technology mapping: take a
 * goal's reason out, with all that only it needed, and put back the reason that adds least. */
#include "certify/trim.h"

enum { PASSES = 4, NIMBER_WEIGHT = 16, DENIAL_WEIGHT = 1 };

/* Returns the weight of the goals that come into use. */
static uint64_t hold(const Reason *reason) {
    uint64_t weight = 0;
    for (size_t i = 0; i < reason->count; i++) {
        Goal *goal = reason->needs[i];
        if (goal->uses++ == 0)
            weight += (graph_is_exact(goal) ? NIMBER_WEIGHT : DENIAL_WEIGHT) + hold(goal->chosen);
    }
    return weight;
}

static void release(const Reason *reason) {
    for (size_t i = 0; i < reason->count; i++) {
        if (--reason->needs[i]->uses == 0)
            release(reason->needs[i]->chosen);
    }
}

static bool is_in_use(const Reason *reason) {
    for (size_t i = 0; i < reason->count; i++) {
        if (reason->needs[i]->uses == 0)
            return false;
    }
    return true;
}

static bool has_spare_reason(const Goal *denial) {
    for (const Reason *reason = denial->reasons; reason; reason = reason->next) {
        if (reason != denial->chosen && is_in_use(reason) && graph_reason_holds(denial, reason))
            return true;
    }
    return false;
}

static void pin(const Reason *reason) {
    for (size_t i = 0; i < reason->count; i++)
        reason->needs[i]->node->pinned |= graph_is_exact(reason->needs[i]);
}

/* Marks the nimbers that will stay whatever their other users choose. */
static void find_pinned(Graph *graph) {
    for (size_t i = 0; i < graph->count; i++)
        graph->nodes[i]->pinned = false;
    for (size_t i = 0; i < graph->count; i++) {
        const ProofNode *node = graph->nodes[i];
        if (node->exact.uses)
            pin(node->exact.chosen);
        for (const Goal *denial = node->denials; denial; denial = denial->next) {
            if (denial->uses && !has_spare_reason(denial))
                pin(denial->chosen);
        }
    }
}

/* How surely all that a reason needs will stay. Ties go to the surer reason, so that the nimbers
 * with few users lose them all. */
static uint32_t sureness(const Reason *reason) {
    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < reason->count; i++) {
        const Goal *goal = reason->needs[i];
        if (!goal->node->pinned && goal->uses < least)
            least = goal->uses;
    }
    return least;
}

static void choose_again(Goal *denial) {
    Reason *best = NULL;
    uint64_t least = UINT64_MAX;
    uint32_t surest = 0;
    release(denial->chosen);
    for (Reason *reason = denial->reasons; reason; reason = reason->next) {
        if (!graph_reason_holds(denial, reason))
            continue;
        uint64_t weight = hold(reason);
        release(reason);
        if (weight < least || (weight == least && sureness(reason) > surest)) {
            best = reason;
            least = weight;
            surest = sureness(reason);
        }
    }
    denial->chosen = best ? best : denial->chosen;
    hold(denial->chosen);
}

void trim_proof(Graph *graph, const Goal *claim) {
    hold(claim->chosen);
    for (int pass = 0; pass < PASSES; pass++) {
        find_pinned(graph);
        for (size_t i = 0; i < graph->count; i++) {
            for (Goal *denial = graph->nodes[i]->denials; denial; denial = denial->next) {
                if (denial->uses && denial->reasons->next)
                    choose_again(denial);
            }
        }
    }
}
