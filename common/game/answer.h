/* What facts say about a whole position, with no search. The search finds its facts under a
 * position's keys: its simplified lands, or in misere play the one key of their sum. A fact under
 * the key that nothing has simplified, as imports and older databases have them, counts too. */
#ifndef SPROUTS_GAME_ANSWER_H
#define SPROUTS_GAME_ANSWER_H

#include "game/position/fact.h"
#include "game/position/position.h"
#include "game/position/rules.h"

typedef struct {
    Outcome outcome;
    int nimber; /* -1 where not known, and in misere play */
} Answer;

/* Returns what is known of a key, which may be nothing. */
typedef Fact FactLookup(void *context, Key key);

/* What a fact about a game says of that game plus a heap. */
Fact answer_with_heap(Fact fact, unsigned heap);

/* Remembers the misere trees that it has worked out. One thread uses it at a time. */
typedef struct Answerer Answerer;

Answerer *answerer_create(Rules rules);

/* Accepts NULL. */
void answerer_destroy(Answerer *answerer);

Answer answerer_answer(Answerer *answerer, const Position *position, FactLookup *lookup,
                       void *context);

/* A new position of the keys, with the heap that makes it equal to `position`. */
Position answerer_keys(Answerer *answerer, const Position *position);

/* The answer for such a position of keys. */
Answer answer_keys(const Position *keys, Rules rules, FactLookup *lookup, void *context);

/* All that is known of one land of normal play, as it stands. */
Fact answerer_land_fact(Answerer *answerer, Key land, FactLookup *lookup, void *context);

/* Turns a fact under any key of the rule set into the same fact under the key that the search
 * uses, which lasts until the answerer's next call. */
void answerer_rekey(Answerer *answerer, Key *key, Fact *fact);

#endif
