#include "certify/gaps.h"

#include "search/plan.h"

enum {
    GLANCE_EXPANSIONS = 50,
    LOOK_EXPANSIONS = 2000,
    RECORDS_AN_EXPANSION = 50, /* how many are loaded in the time of one */
    BYTES_A_SEED = 128,
};

void gaps_free(Gaps *gaps) {
    if (gaps->unseeded)
        search_destroy(gaps->unseeded);
}

static bool poll_search(void *context) {
    Gaps *gaps = context;
    uint64_t expansions = search_expansions(gaps->running);
    gaps->beliefs->counts.expansions += expansions - gaps->counted;
    gaps->counted = expansions;
    return beliefs_poll(gaps->beliefs);
}

/* Only nimbers are kept: the other facts come back from them with one expansion. */
static void keep_sure(void *context, Key key, Fact fact) {
    Gaps *gaps = context;
    if (fact.exact)
        beliefs_learn(gaps->beliefs, beliefs_node(gaps->beliefs, key), fact);
}

static void keep_guess(void *context, Key key, Fact fact) {
    Gaps *gaps = context;
    if (fact.exact)
        beliefs_node(gaps->beliefs, key)->guessed = fact;
}

static size_t search_memory(const Gaps *gaps) {
    size_t share = gaps->beliefs->setup->memory / 3;
    return share > SEARCH_MEMORY_MIN ? share : SEARCH_MEMORY_MIN;
}

/* How many stored facts a seeded search takes. */
static uint64_t seed_count(const Gaps *gaps) {
    uint64_t most = search_memory(gaps) / BYTES_A_SEED;
    return most < gaps->beliefs->records ? most : gaps->beliefs->records;
}

static Search *create_search(Gaps *gaps, void (*learned)(void *, Key, Fact)) {
    const CertifySetup *setup = gaps->beliefs->setup;
    return search_create(&(SearchSetup){.rules = setup->rules,
                                        .memory = search_memory(gaps),
                                        .weights = setup->weights,
                                        .learned = learned,
                                        .poll = poll_search,
                                        .context = gaps});
}

/* False on a contradiction. */
static bool run(Gaps *gaps, Search *search, Couple couple, uint64_t budget, Error *error) {
    gaps->running = search;
    gaps->counted = search_expansions(search);
    bool sound = true;
    if (budget == UINT64_MAX && couple.heap == 0 && position_start_spots(couple.key)) {
        Position start = {.count = 1, .lands = &couple.key};
        Plan *plan = plan_create(search, &start, false);
        sound = plan_run(plan, budget, error);
        plan_destroy(plan);
    } else {
        ProofNumbers numbers;
        sound = search_run(search, couple, budget, &numbers, error);
    }
    poll_search(gaps);
    return sound;
}

static void note_failure(Beliefs *beliefs, const Error *error) {
    if (!beliefs->failed)
        *beliefs->error = *error;
    beliefs->failed = true;
}

void gaps_tell(Gaps *gaps, const ProofNode *node) {
    Error error;
    if (gaps->unseeded && !fact_is_empty(node->sure) &&
        !search_add_fact(gaps->unseeded, node->key, node->sure, &error))
        note_failure(gaps->beliefs, &error);
}

static void search_unseeded(Gaps *gaps, Couple couple, uint64_t budget) {
    if (!gaps->unseeded) {
        gaps->unseeded = create_search(gaps, keep_sure);
        const Graph *graph = gaps->beliefs->graph;
        for (size_t i = 0; i < graph->count; i++)
            gaps_tell(gaps, graph->nodes[i]);
    }
    Error error;
    if (!run(gaps, gaps->unseeded, couple, budget, &error))
        note_failure(gaps->beliefs, &error);
}

static bool seed(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Gaps *gaps = context;
    Error contradiction;
    if (!key_equal(key, gaps->hidden->key) &&
        !search_add_fact(gaps->running, key, fact, &contradiction))
        gaps->distrust = true;
    return true;
}

static void search_seeded(Gaps *gaps, const ProofNode *node, unsigned heap) {
    const CertifySetup *setup = gaps->beliefs->setup;
    Search *search = create_search(gaps, keep_guess);
    gaps->running = search;
    gaps->hidden = node;
    Error error;
    if (!store_preload(setup->store, setup->rules, seed_count(gaps), seed, gaps, &error))
        note_failure(gaps->beliefs, &error);
    else if (!run(gaps, search, (Couple){node->key, heap}, UINT64_MAX, &error))
        gaps->distrust = true;
    search_destroy(search);
}

void gaps_search(Gaps *gaps, ProofNode *node, unsigned heap, GapWay way) {
    Beliefs *beliefs = gaps->beliefs;
    const CertifySetup *setup = beliefs->setup;
    Couple couple = {node->key, heap};
    switch (way) {
    case GAP_GLANCE:
        beliefs->counts.gaps++;
        search_unseeded(gaps, couple, GLANCE_EXPANSIONS);
        break;
    case GAP_SOLVE:
        if (setup->solve && fact_outcome(node->stored, heap) == OUTCOME_UNKNOWN)
            beliefs->failed = !setup->solve(setup->context, couple, beliefs->error);
        break;
    case GAP_LOOK:
        search_unseeded(gaps, couple, LOOK_EXPANSIONS + seed_count(gaps) / RECORDS_AN_EXPANSION);
        break;
    case GAP_SEEDED:
        if (beliefs->records && !gaps->distrust)
            search_seeded(gaps, node, heap);
        break;
    default:
        search_unseeded(gaps, couple, UINT64_MAX);
    }
}
