#include "game/answer.h"

#include <stdlib.h>

#include "game/misere/misere.h"

struct Answerer {
    Rules rules;
    Simplifier *simplifier; /* in normal play */
    Misere *misere;         /* in misere play */
};

Answerer *answerer_create(Rules rules) {
    Answerer *answerer = alloc_zeroed(1, sizeof *answerer);
    answerer->rules = rules;
    if (rules_misere(rules))
        answerer->misere = misere_create(rules, MISERE_MEMORY);
    else
        answerer->simplifier = simplifier_create(rules);
    return answerer;
}

void answerer_destroy(Answerer *answerer) {
    if (!answerer)
        return;
    simplifier_destroy(answerer->simplifier);
    misere_destroy(answerer->misere);
    free(answerer);
}

Fact answer_with_heap(Fact fact, unsigned heap) {
    Fact moved = {.exact = fact.exact,
                  .nimber = (uint8_t)(fact.exact ? fact.nimber ^ heap : 0),
                  .cost = fact.cost};
    for (uint32_t left = fact.excluded; left; left &= left - 1)
        moved.excluded |= 1U << ((unsigned)__builtin_ctz(left) ^ heap);
    return moved;
}

Position answerer_keys(Answerer *answerer, const Position *position) {
    Position keys = {0};
    if (answerer->misere) {
        MisereSum sum = misere_sum(answerer->misere, position);
        position_add(&keys, sum.key);
        keys.heap = position->heap ^ sum.odd;
    } else {
        unsigned heap = simplify_position(answerer->simplifier, position, &keys);
        keys.heap = heap;
    }
    return keys;
}

void answerer_rekey(Answerer *answerer, Key *key, Fact *fact) {
    Simplified simplified;
    if (answerer->misere) {
        MisereSum sum = misere_simplify(answerer->misere, *key);
        simplified = (Simplified){sum.key, sum.odd};
    } else {
        simplified = simplify_land(answerer->simplifier, *key);
    }
    *key = simplified.key;
    *fact = answer_with_heap(*fact, simplified.heap);
}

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

/* The empty sum is a loss only beside a heap of one. */
static Answer answer_misere(Key sum, unsigned heap, FactLookup *lookup, void *context) {
    Fact fact =
        misere_is(sum, SUMMANDS_NONE) ? (Fact){.exact = true, .nimber = 1} : lookup(context, sum);
    return (Answer){fact_outcome(fact, heap), -1};
}

Answer answer_keys(const Position *keys, Rules rules, FactLookup *lookup, void *context) {
    return rules_misere(rules) ? answer_misere(keys->lands[0], keys->heap, lookup, context)
                               : answer_sum(keys, lookup, context);
}

Fact answerer_land_fact(Answerer *answerer, Key land, FactLookup *lookup, void *context) {
    Fact fact = lookup(context, land);
    if (fact.exact)
        return fact;
    Simplified simplified = simplify_land(answerer->simplifier, land);
    if (!key_equal(simplified.key, land))
        (void)fact_merge(&fact, answer_with_heap(lookup(context, simplified.key), simplified.heap));
    return fact;
}

typedef struct {
    Answerer *answerer;
    FactLookup *lookup;
    void *context;
} Question;

static Fact land_fact(void *context, Key land) {
    const Question *question = context;
    return answerer_land_fact(question->answerer, land, question->lookup, question->context);
}

Answer answerer_answer(Answerer *answerer, const Position *position, FactLookup *lookup,
                       void *context) {
    Answer answer = {OUTCOME_UNKNOWN, -1};
    if (!answerer->misere) {
        answer = answer_sum(position, land_fact, &(Question){answerer, lookup, context});
        /* In a sum, different lands may simplify to the same, and cancel. */
        if (answer.nimber >= 0 || position->count < 2)
            return answer;
    }
    Position keys = answerer_keys(answerer, position);
    Answer by_keys = answer_keys(&keys, answerer->rules, lookup, context);
    position_free(&keys);
    if (by_keys.outcome != OUTCOME_UNKNOWN)
        return by_keys;
    if (!answerer->misere)
        return answer;
    MisereSum plain = misere_sum_unsimplified(answerer->misere, position);
    return answer_misere(plain.key, position->heap ^ plain.odd, lookup, context);
}
