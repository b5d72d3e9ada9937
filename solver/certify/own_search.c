#include "certify/own_search.h"

#include "certify/guide.h"
#include "search/plan.h"

/* A stored fact stands for some ten expansions, so in a database that has only the targets' own
 * facts, the search is soon given up. */
enum {
    SEARCH_BYTES = 128 << 20,
    FACTS_LEAST = 1000,
    EXPANSIONS_A_FACT = 2,
    EXPANSIONS_MAX = 400000
};

static void believe(void *proof, Key key, Fact fact) {
    if (fact.exact)
        guide_add(proof, key, fact.nimber);
}

static bool poll_search(void *proof) {
    return proof_poll(proof);
}

Search *own_search_create(Proof *proof) {
    const CertifySetup *setup = proof->setup;
    if (setup->memory && setup->memory / 2 < SEARCH_BYTES + graph_bytes(&proof->graph))
        return NULL;
    return search_create(&(SearchSetup){.rules = setup->rules,
                                        .memory = SEARCH_BYTES,
                                        .weights = setup->weights,
                                        .learned = believe,
                                        .poll = poll_search,
                                        .context = proof});
}

static bool solves(Search *search, const EngineTarget *target, uint64_t budget) {
    Plan *plan = plan_create(search, target->position, target->nimber);
    Error too_large; /* the database may still have a proof */
    uint64_t spent = search_expansions(search);
    bool ran = spent < budget && plan_run(plan, budget - spent, &too_large);
    Answer answer = plan_answer(plan);
    plan_destroy(plan);
    return ran && (target->nimber ? answer.nimber >= 0 : answer.outcome != OUTCOME_UNKNOWN);
}

bool own_search_targets(Proof *proof, const EngineTarget *targets, size_t count) {
    uint64_t facts = proof->stored + (proof->book_files ? book_land_count(proof->setup->book) : 0);
    Search *search = facts >= FACTS_LEAST ? own_search_create(proof) : NULL;
    if (!search)
        return true;
    uint64_t budget =
        facts < EXPANSIONS_MAX / EXPANSIONS_A_FACT ? facts * EXPANSIONS_A_FACT : EXPANSIONS_MAX;
    proof->fresh = true;
    for (size_t i = 0; i < count && proof->fresh; i++)
        proof->fresh = solves(search, &targets[i], budget) && proof_poll(proof);
    proof->counts.expansions += search_expansions(search);
    search_destroy(search);
    if (!proof->fresh)
        dictionary_free(&proof->found);
    return !proof->failed;
}
