/* What is believed of lands while a proof is built, and the first failure, after which all work
 * unwinds. */
#ifndef SPROUTS_CERTIFY_BELIEFS_H
#define SPROUTS_CERTIFY_BELIEFS_H

#include "certify/certify.h"
#include "certify/graph.h"

enum { NO_BELIEF = -1 };

typedef struct {
    const CertifySetup *setup;
    Graph *graph;
    CertifyCounts counts;
    Error *error;
    bool failed;
    uint64_t records; /* in the store */
    uint64_t lookups; /* of the store, until there is a filter */
    uint64_t *filter; /* a Bloom filter of the keys with stored nimbers */
    size_t filter_words;
} Beliefs;

Beliefs beliefs_create(const CertifySetup *setup, Graph *graph, Error *error);
void beliefs_free(Beliefs *beliefs);

/* A land's node, which is made if need be. */
ProofNode *beliefs_node(Beliefs *beliefs, Key land);

/* The likeliest nimber of a node, or NO_BELIEF. It changes only when more is learned. */
int beliefs_nimber(Beliefs *beliefs, ProofNode *node);

/* The same for any land, without making a node. */
int beliefs_key_nimber(Beliefs *beliefs, Key land);

/* Records a fact that rests on nothing taken on trust. Fails if the store says otherwise. */
void beliefs_learn(Beliefs *beliefs, ProofNode *node, Fact fact);

/* Calls the setup's poll, and returns whether to go on. */
bool beliefs_poll(Beliefs *beliefs);

#endif
