#include "certify/guide.h"

#include <stdlib.h>

#include "base/hash.h"

enum { FACTS_A_POLL = 4096, FACTS_A_WORD = 8, FACTS_A_LOOKUP = 8, MEMORY_SHARE = 8 };

bool guide_use_store(Proof *proof, Store *store) {
    StoreSummary summary = {0};
    Error error;
    if (store && !store_summary(store, &summary, &error))
        return proof_fail(proof, &error);
    free(proof->filter);
    proof->filter = NULL;
    proof->filter_words = proof->lookups = 0;
    proof->store = store;
    proof->stored = summary.facts[proof->setup->rules];
    return true;
}

static uint64_t filter_bits(uint32_t hash) {
    uint64_t mixed = hash_mix(hash);
    return UINT64_C(1) << (mixed >> 58) | UINT64_C(1) << (mixed >> 52 & 63) |
           UINT64_C(1) << (mixed >> 46 & 63);
}

static bool add_to_filter(void *context, Key key, Fact fact, Error *error) {
    Proof *proof = context;
    uint32_t hash = graph_hash(key);
    if (fact.exact)
        proof->filter[hash & (proof->filter_words - 1)] |= filter_bits(hash);
    if (hash % FACTS_A_POLL || proof_poll(proof))
        return true;
    *error = *proof->error;
    return false;
}

/* Nearly all the children of a land are not stored, and a filter says so far sooner than the store.
 * But a small proof should not read a huge database, so the filter is made only once the lookups
 * have cost about as much. */
bool guide_tend(Proof *proof) {
    if (!proof->store || proof->filter || proof->lookups < proof->stored / FACTS_A_LOOKUP)
        return true;
    size_t most = proof->setup->memory ? proof->setup->memory / MEMORY_SHARE : SIZE_MAX;
    size_t words = 1024;
    while (words < proof->stored / FACTS_A_WORD && 2 * words * sizeof(uint64_t) <= most)
        words *= 2;
    proof->filter = alloc_zeroed(words, sizeof *proof->filter);
    proof->filter_words = words;
    Error error;
    return store_each(proof->store, proof->setup->rules, add_to_filter, proof, &error) ||
           proof_fail(proof, &error);
}

void guide_add(Proof *proof, Key key, unsigned nimber) {
    if (!dictionary_find(&proof->found, key.bytes, key.size) &&
        (proof->fresh || !proof->book_files ||
         !book_fact_in(proof->setup->book, proof->book_files, key).exact))
        dictionary_add(&proof->found, key.bytes, key.size, nimber);
}

typedef struct {
    Proof *proof;
    Key key;
    Fact fact;
} Lookup;

static bool look_up(void *context, Error *error) {
    Lookup *lookup = context;
    Proof *proof = lookup->proof;
    proof->lookups++;
    return proof->failed || (proof->engine_store && !engine_idle_store(proof->engine)) ||
           store_get(proof->store, proof->setup->rules, lookup->key, &lookup->fact, error);
}

static Fact stored_fact(Proof *proof, Key key) {
    Lookup lookup = {.proof = proof, .key = key};
    Error error;
    pthread_mutex_lock(&proof->lock);
    if (proof->store && !alloc_guard(look_up, &lookup, &error))
        proof_fail(proof, &error);
    pthread_mutex_unlock(&proof->lock);
    return lookup.fact;
}

static Fact unstored_fact(Proof *proof, Key key) {
    const Definition *found = dictionary_find(&proof->found, key.bytes, key.size);
    if (found)
        return (Fact){.exact = true, .nimber = (uint8_t)found->value};
    Fact fact =
        proof->book_files ? book_fact_in(proof->setup->book, proof->book_files, key) : (Fact){0};
    return fact.exact || !proof->engine ? fact : search_fact(engine_search(proof->engine), key);
}

Fact guide_fact(void *context, Key key) {
    Fact fact = unstored_fact(context, key);
    if (!fact.exact)
        (void)fact_merge(&fact, stored_fact(context, key));
    return fact;
}

int guide_nimber(Proof *proof, Key key) {
    if (proof->fresh) {
        const Definition *found = dictionary_find(&proof->found, key.bytes, key.size);
        return found ? (int)found->value : NO_NIMBER;
    }
    Fact fact = unstored_fact(proof, key);
    if (fact.exact || !proof->store)
        return fact.exact ? fact.nimber : NO_NIMBER;
    uint32_t hash = graph_hash(key);
    if (proof->filter && ~proof->filter[hash & (proof->filter_words - 1)] & filter_bits(hash))
        return NO_NIMBER;
    /* The graph has most of what is asked for again, and needs no lock. */
    size_t cursor = 0;
    for (GoalId id; (id = graph_find(&proof->graph, key, hash, &cursor));) {
        const Statement *says = &graph_goal(&proof->graph, id)->says;
        if (says->loss)
            return says->heap;
    }
    fact = stored_fact(proof, key);
    return fact.exact ? fact.nimber : NO_NIMBER;
}
