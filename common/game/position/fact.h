/* What is known of one key: its nimber, or some numbers that are not its nimber. Facts only
 * accumulate. In misere play a key is a whole sum, and its "nimber" is the one heap that makes the
 * sum a loss when added to it. */
#ifndef SPROUTS_GAME_POSITION_FACT_H
#define SPROUTS_GAME_POSITION_FACT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Nimbers run below this; no land that anyone has solved comes near. */
enum { NIMBER_LIMIT = 32 };

/* A zeroed Fact says nothing. */
typedef struct {
    uint32_t excluded; /* bit k: the nimber is not k; 0 when `exact` */
    bool exact;
    uint8_t nimber; /* 0 unless `exact` */
    uint8_t cost;   /* bit length of the expansions that it took: 1 is one, 11 is 1,024-2,047 */
} Fact;

typedef enum { OUTCOME_UNKNOWN, OUTCOME_WIN, OUTCOME_LOSS } Outcome;

typedef enum { FACT_SAME, FACT_GREW, FACT_CONTRADICTS } FactMerge;

static inline bool fact_is_empty(Fact fact) {
    return !fact.exact && !fact.excluded;
}

/* The outcome of the key's game plus a heap, for the player to move. */
static inline Outcome fact_outcome(Fact fact, unsigned heap) {
    if (fact.exact)
        return fact.nimber == heap ? OUTCOME_LOSS : OUTCOME_WIN;
    return (fact.excluded >> heap & 1U) ? OUTCOME_WIN : OUTCOME_UNKNOWN;
}

/* The heap to try next for a key's nimber: the nimber if it is known, else the lowest that is not
 * excluded. Every lower heap is needed for the proof, and work on a higher one may be in vain. */
static inline unsigned fact_next_heap(Fact fact) {
    return fact.exact ? fact.nimber
                      : (unsigned)__builtin_ctz(~fact.excluded | 1U << (NIMBER_LIMIT - 1));
}

/* Adds `news` to `known`, keeping the higher cost. A contradiction leaves `known` as it was. */
FactMerge fact_merge(Fact *known, Fact news);

/* The `cost` of a fact that took so many expansions. */
uint8_t fact_cost(uint64_t expansions);

/* Writes "nimber 3", "nimber not 0, 1" or "nothing known", and returns `text`. */
enum { FACT_TEXT_SIZE = 160 };
const char *fact_text(Fact fact, char text[FACT_TEXT_SIZE]);

/* "win", "loss" or "unknown". */
const char *outcome_name(Outcome outcome);

#endif
