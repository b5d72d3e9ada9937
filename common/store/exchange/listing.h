/* Facts as rows for people and programs: named, measured and filtered. */
#ifndef SPROUTS_STORE_EXCHANGE_LISTING_H
#define SPROUTS_STORE_EXCHANGE_LISTING_H

#include "store/types.h"

typedef struct Listing Listing;

Listing *listing_create(Rules rules);
void listing_destroy(Listing *listing); /* accepts NULL */

/* Keeps only the rows that pass all of some tests, such as "nimber=0,lives<=12". */
bool listing_add_tests(Listing *listing, const char *tests, Error *error);

/* Keeps only the positions like a pattern, where ? is any character and % any text. The pattern
 * must outlive the listing. */
void listing_set_pattern(Listing *listing, const char *pattern);

typedef struct {
    const char *position; /* a valid target, until the listing's next call */
    Fact fact; /* in misere play, its nimber is the heap that makes the position a loss */
    unsigned lives, regions; /* a tree of misere play has none */
} ListingRow;

/* False if the row is not kept. */
bool listing_row(Listing *listing, Key key, Fact fact, ListingRow *row);

/* The least number of expansions that a fact's cost stands for: it took under twice as many. It is
 * -1 for a target or a step of its ladder, whose cost is raised past all others to keep it. */
static inline int64_t listing_cost(Fact fact) {
    enum { REAL_COST_MAX = 44 };
    return fact.cost > REAL_COST_MAX ? -1 : (int64_t)1 << fact.cost >> 1;
}

#endif
