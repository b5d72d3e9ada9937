/* What facts say about a whole position, with no search. */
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

Answer answer_position(const Position *position, Rules rules, FactLookup *lookup, void *context);

#endif
