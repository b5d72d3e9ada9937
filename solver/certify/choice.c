#include "certify/choice.h"

enum { ESTIMATOR_BYTES = 24 << 20, MEMORY_LEAST = 4 * ESTIMATOR_BYTES, UNIT_SHIFT = 16 };

static const float ESTIMATE_MOST = 1e13F;

void choice_use_net(Proof *proof) {
    const CertifySetup *setup = proof->setup;
    if (setup->memory && setup->memory < MEMORY_LEAST)
        return;
    proof->estimator = search_create(&(SearchSetup){
        .rules = setup->rules, .memory = ESTIMATOR_BYTES, .weights = setup->weights});
    proof->other_bytes += ESTIMATOR_BYTES;
}

void choice_count_offers(Graph *graph, const Goal *win) {
    const Reason *reason;
    for (size_t place = EXPANSION_REASONS; (reason = graph_reason(graph, win, place));
         place += 1 + reason->count) {
        for (size_t i = 0; i < reason->count; i++) {
            Goal *need = graph_goal(graph, reason->needs[i]);
            need->offers = (uint8_t)(need->offers + (need->offers < UINT8_MAX));
        }
    }
}

/* A guess at the size of a loss's proof. An addition to the book has to prove no land of it again;
 * and a result of the book was proved with all the lands of its own file. */
static uint64_t guess_size(const Proof *proof, const Goal *loss) {
    Couple couple = {statement_key(&loss->says), loss->says.heap};
    Book *book = proof->setup->book;
    if (proof->extends_book && book_fact(book, couple.key).exact)
        return 1;
    if (proof->older_files && !book_fact_in(book, proof->older_files, couple.key).exact)
        return loss->lives;
    if (!proof->estimator)
        return (uint64_t)loss->lives * loss->lives * loss->lives;
    float estimate = search_proof(proof->estimator, couple).loss;
    return (uint64_t)(estimate < ESTIMATE_MOST ? estimate : ESTIMATE_MOST);
}

/* Each new land's proof is shared among the wins that could use it. Of lands in use, the popular
 * ones are preferred. */
static uint64_t reason_cost(const Proof *proof, const Reason *reason) {
    uint64_t cost = 0;
    for (size_t i = 0; i < reason->count; i++) {
        const Goal *need = graph_goal(&proof->graph, reason->needs[i]);
        cost += need->uses ? UINT8_MAX - (uint64_t)need->offers
                           : ((1 + guess_size(proof, need)) << UNIT_SHIFT) / need->offers;
    }
    return cost;
}

size_t choice_cheapest(Proof *proof, const Goal *win) {
    size_t best = EXPANSION_REASONS;
    const Reason *reason = graph_reason(&proof->graph, win, best);
    if (!graph_reason(&proof->graph, win, best + 1 + reason->count))
        return best;
    uint64_t least = UINT64_MAX;
    for (size_t place = EXPANSION_REASONS; (reason = graph_reason(&proof->graph, win, place));
         place += 1 + reason->count) {
        uint64_t cost = reason_cost(proof, reason);
        if (cost < least) {
            best = place;
            least = cost;
        }
    }
    return best;
}
