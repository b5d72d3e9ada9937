#include "certify/beliefs.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/position/notation.h"

Beliefs beliefs_create(const CertifySetup *setup, Graph *graph, Error *error) {
    Beliefs beliefs = {.setup = setup, .graph = graph, .error = error};
    StoreSummary summary = {0};
    beliefs.failed = setup->store && !store_summary(setup->store, &summary, error);
    beliefs.records = summary.facts[setup->rules];
    return beliefs;
}

void beliefs_free(Beliefs *beliefs) {
    free(beliefs->filter);
}

static uint64_t filter_bits(uint64_t hash) {
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63) |
           UINT64_C(1) << (hash >> 46 & 63);
}

static uint64_t *filter_word(const Beliefs *beliefs, uint64_t hash) {
    return &beliefs->filter[hash & (beliefs->filter_words - 1)];
}

static bool add_to_filter(void *context, Key key, Fact fact, Error *error) {
    (void)error;
    Beliefs *beliefs = context;
    uint64_t hash = graph_hash(key);
    if (fact.exact)
        *filter_word(beliefs, hash) |= filter_bits(hash);
    return hash % 4096 != 0 || beliefs_poll(beliefs);
}

/* Nearly all the children of a land are not stored, and a filter says so far sooner than the store.
 * But a small proof should not read a huge database, so the filter is made only once the lookups
 * have cost about as much. */
static bool may_be_stored(Beliefs *beliefs, uint64_t hash) {
    const CertifySetup *setup = beliefs->setup;
    if (!beliefs->filter && !beliefs->failed && ++beliefs->lookups > beliefs->records / 4) {
        size_t words = 1;
        while (words < beliefs->records / 4 && words < setup->memory / 64)
            words *= 2;
        beliefs->filter_words = words;
        beliefs->filter = alloc_zeroed(words, sizeof *beliefs->filter);
        if (!store_each(setup->store, setup->rules, add_to_filter, beliefs, beliefs->error))
            beliefs->failed = true;
    }
    return !beliefs->filter || (~*filter_word(beliefs, hash) & filter_bits(hash)) == 0;
}

static Fact stored_fact(Beliefs *beliefs, Key land) {
    const CertifySetup *setup = beliefs->setup;
    Fact fact = {0};
    if (beliefs->records && !beliefs->failed)
        beliefs->failed = !store_get(setup->store, setup->rules, land, &fact, beliefs->error);
    return fact;
}

static Fact hinted_fact(const Beliefs *beliefs, Key land) {
    const CertifySetup *setup = beliefs->setup;
    return setup->hint ? setup->hint(setup->context, land) : (Fact){0};
}

ProofNode *beliefs_node(Beliefs *beliefs, Key land) {
    uint64_t hash = graph_hash(land);
    ProofNode *node = graph_find(beliefs->graph, land, hash);
    if (!node) {
        node = graph_add(beliefs->graph, land, hash);
        node->stored = stored_fact(beliefs, land);
    }
    return node;
}

int beliefs_nimber(Beliefs *beliefs, ProofNode *node) {
    if (node->sure.exact)
        return node->sure.nimber;
    if (node->stored.exact)
        return node->stored.nimber;
    if (!node->guessed.exact)
        node->guessed = hinted_fact(beliefs, node->key);
    bool stands = fact_outcome(node->sure, node->guessed.nimber) != OUTCOME_WIN;
    return node->guessed.exact && stands ? node->guessed.nimber : NO_BELIEF;
}

int beliefs_key_nimber(Beliefs *beliefs, Key land) {
    uint64_t hash = graph_hash(land);
    ProofNode *node = graph_find(beliefs->graph, land, hash);
    if (node)
        return beliefs_nimber(beliefs, node);
    Fact fact = {0};
    if (beliefs->records && may_be_stored(beliefs, hash))
        fact = stored_fact(beliefs, land);
    if (!fact.exact)
        fact = hinted_fact(beliefs, land);
    return fact.exact ? fact.nimber : NO_BELIEF;
}

void beliefs_learn(Beliefs *beliefs, ProofNode *node, Fact fact) {
    Fact stored = node->stored;
    bool faulty = fact_merge(&node->sure, fact) == FACT_CONTRADICTS;
    if (beliefs->failed || (!faulty && fact_merge(&stored, node->sure) != FACT_CONTRADICTS))
        return;
    char land[NOTATION_LAND_SIZE];
    char said[FACT_TEXT_SIZE];
    char found[FACT_TEXT_SIZE];
    notation_write_key(node->key, land);
    if (faulty)
        error_set(beliefs->error, STATUS_FAILURE,
                  "a fault in this program: it proved both %s and %s for %s",
                  fact_text(node->sure, said), fact_text(fact, found), land);
    else
        error_set(
            beliefs->error, STATUS_NEGATIVE,
            "a stored fact is false: the database has \"%s\" for %s, but its moves prove \"%s\"",
            fact_text(node->stored, said), land, fact_text(node->sure, found));
    beliefs->failed = true;
}

bool beliefs_poll(Beliefs *beliefs) {
    const CertifySetup *setup = beliefs->setup;
    if (setup->poll && !beliefs->failed)
        beliefs->failed = !setup->poll(setup->context, &beliefs->counts, beliefs->error);
    return !beliefs->failed;
}
