/* What is believed of misere sums while a proof is built: the store's facts, the setup's hints, and
 * what a search that trusts them finds. After the first failure all work unwinds. */
#ifndef SPROUTS_CERTIFY_HEARSAY_H
#define SPROUTS_CERTIFY_HEARSAY_H

#include "certify/certify.h"

typedef struct {
    const CertifySetup *setup;
    Search *search;
    bool partial; /* the store has more than the search's table took */
    CertifyCounts counts;
    uint64_t counted; /* of the search's expansions */
    Error *error;
    bool failed;
} Hearsay;

/* It must stay where it is until it is freed. */
void hearsay_init(Hearsay *hearsay, const CertifySetup *setup, Error *error);
void hearsay_free(Hearsay *hearsay);

Fact hearsay_fact(Hearsay *hearsay, Key key);

/* Searches until the couple's outcome is believed. */
Fact hearsay_settle(Hearsay *hearsay, Couple couple);

/* Searches the couples by turns, and returns the index of one that is then believed to be a loss,
 * or `count` if none is. */
size_t hearsay_find_loss(Hearsay *hearsay, const Couple *couples, size_t count);

/* Takes a proved fact, and fails if it was believed to be false. */
void hearsay_confirm(Hearsay *hearsay, Key key, Fact proved);

/* Calls the setup's poll, and returns whether to go on. */
bool hearsay_poll(Hearsay *hearsay);

#endif
