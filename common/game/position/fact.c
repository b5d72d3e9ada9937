#include "game/position/fact.h"

#include <stdio.h>

FactMerge fact_merge(Fact *known, Fact news) {
    Fact merged = *known;
    if (news.exact) {
        if (fact_outcome(merged, news.nimber) == OUTCOME_WIN)
            return FACT_CONTRADICTS;
        merged = (Fact){.exact = true, .nimber = news.nimber};
    } else if (merged.exact) {
        if (news.excluded >> merged.nimber & 1U)
            return FACT_CONTRADICTS;
    } else {
        merged.excluded |= news.excluded;
    }
    merged.cost = news.cost > known->cost ? news.cost : known->cost;
    bool grew = merged.exact != known->exact || merged.excluded != known->excluded;
    *known = merged;
    return grew ? FACT_GREW : FACT_SAME;
}

uint8_t fact_cost(uint64_t expansions) {
    return expansions ? (uint8_t)(64 - __builtin_clzll(expansions)) : 0;
}

const char *fact_text(Fact fact, char text[FACT_TEXT_SIZE]) {
    if (fact.exact) {
        (void)snprintf(text, FACT_TEXT_SIZE, "nimber %u", fact.nimber);
        return text;
    }
    (void)snprintf(text, FACT_TEXT_SIZE, "nothing known");
    size_t used = 0;
    for (unsigned k = 0; k < NIMBER_LIMIT; k++) {
        if (fact.excluded >> k & 1U)
            used += (size_t)snprintf(text + used, FACT_TEXT_SIZE - used, "%s%u",
                                     used ? ", " : "nimber not ", k);
    }
    return text;
}

const char *outcome_name(Outcome outcome) {
    return outcome == OUTCOME_WIN ? "win" : outcome == OUTCOME_LOSS ? "loss" : "unknown";
}
