/* What a key's children are: all that the proof-number search knows of a rule set. */
#ifndef SPROUTS_SEARCH_DFPN_EXPANDER_H
#define SPROUTS_SEARCH_DFPN_EXPANDER_H

#include "search/dfpn/node.h"
#include "search/search.h"

typedef struct Expander Expander;

/* It may use `memory` bytes. The setup, whose `params` must be set, and the table outlive it. */
Expander *expander_create(const SearchSetup *setup, Tt *table, size_t memory);
void expander_destroy(Expander *expander);

/* Generates the children of a key, and sets `reached` to the nimbers known among them. If `heap` is
 * one it may stop there, and makes no node; otherwise `node` is a new one, held, with the children
 * that are open. A long expansion may also end with no node because the setup's poll said stop.
 * False if the key cannot be expanded. */
bool expander_expand(Expander *expander, const Component *key, unsigned heap, NodeCache *nodes,
                     SearchNode **node, uint32_t *reached, Error *error);

/* How many small lands that call expanded besides, to find their misere trees. */
uint64_t expander_tree_expansions(const Expander *expander);

Estimate expander_estimate(Expander *expander, Key key);

/* Tells of a new fact, which may sharpen later estimates. */
void expander_note(Expander *expander, Key key, Fact fact);

#endif
