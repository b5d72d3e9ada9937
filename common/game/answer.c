#include "game/answer.h"

#include "game/misere/misere.h"

/* Equal lands cancel and known nimbers add up. One land may stay open: the sum is still a win if
 * that land's nimber is known not to be the others'. */
static Answer answer_sum(const Position *position, FactLookup *lookup, void *context) {
    unsigned heap = position->heap;
    unsigned open = 0;
    Fact last_open = {0};
    for (size_t i = 0; i < position->count; i++) {
        if (i + 1 < position->count && key_equal(position->lands[i], position->lands[i + 1])) {
            i++;
            continue;
        }
        Fact fact = lookup(context, position->lands[i]);
        heap ^= fact.nimber;
        if (!fact.exact) {
            open++;
            last_open = fact;
        }
    }
    if (!open)
        return (Answer){heap ? OUTCOME_WIN : OUTCOME_LOSS, (int)heap};
    return (Answer){open == 1 ? fact_outcome(last_open, heap) : OUTCOME_UNKNOWN, -1};
}

static Answer answer_whole(const Position *position, Rules rules, FactLookup *lookup,
                           void *context) {
    if (!position->count)
        return (Answer){position->heap == 1 ? OUTCOME_LOSS : OUTCOME_WIN, -1};
    Misere *misere = misere_create(rules, MISERE_MEMORY);
    MisereSum whole = misere_sum(misere, position);
    Answer answer = {fact_outcome(lookup(context, whole.key), whole.odd ^ position->heap), -1};
    misere_destroy(misere);
    return answer;
}

Answer answer_position(const Position *position, Rules rules, FactLookup *lookup, void *context) {
    if (rules_misere(rules))
        return answer_whole(position, rules, lookup, context);
    return answer_sum(position, lookup, context);
}
