/* Shadows: what is known of one key, as a guess at others. Adding six untouched spots to a region
 * seldom changes a land's nimber, so the lands with the same counts modulo 6 share one. It hardly
 * ever does if the region has six already, so those that also agree in their counts below 6 share a
 * near one. In misere play, the sums with the same largest land share another. They lie in the
 * transposition table, named by a hash; 0 names none. */
#ifndef SPROUTS_SEARCH_EVAL_SHADOW_H
#define SPROUTS_SEARCH_EVAL_SHADOW_H

#include "game/answer.h"
#include "search/tt/tt.h"
#include "search/types.h"

enum { SHADOW_PERIOD = 6 };

/* Black-and-White nimbers do not follow the period. */
static inline bool shadows_in_use(Rules rules, unsigned without) {
    return !(without & TECHNIQUE_SHADOW) && rules != RULES_BLACK_WHITE;
}

typedef struct {
    uint64_t far, near;
} ShadowNames;

/* The names for a land, whose key ends in `slots` counts. */
ShadowNames shadow_of_counts(Key land, unsigned slots);

/* A symmetric land's counts come in an order that more spots can change. Gives the near names that
 * the land has when another count is the largest, and returns how many there are. */
enum { SHADOW_ORDERS_MOST = 3 };
unsigned shadow_other_orders(Key key, uint64_t names[SHADOW_ORDERS_MOST]);

static inline TtKey shadow_tt_key(uint64_t name) {
    return tt_key_marked((TtKey){.words = {name}}, TT_KEY_SHADOW);
}

static inline void shadow_prefetch(const Tt *table, uint64_t name) {
    TtKey key = shadow_tt_key(name);
    if (name)
        tt_prefetch(table, tt_key_hash(&key));
}

static inline Fact shadow_get(const Tt *table, uint64_t name) {
    TtKey key = shadow_tt_key(name);
    return name ? tt_get(table, &key, tt_key_hash(&key)) : (Fact){0};
}

void shadow_note(Tt *table, uint64_t name, Fact fact);

/* The keys of the same game with one period fewer in its largest count of untouched spots. None if
 * that count is below `least`, which is above the period. */
Position shadow_below(Answerer *answerer, Key key, unsigned least);

#endif
