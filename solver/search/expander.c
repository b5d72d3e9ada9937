#include "search/expander.h"

#include "search/sums.h"
#include "search/wholes.h"

Expander *expander_create(const SearchSetup *setup, Table *table, size_t memory) {
    if (rules_misere(setup->rules))
        return wholes_create(setup, table, memory);
    /* Black-and-White nimbers follow neither those of normal play nor its period, and sizes alone
     * order that search better than guesses at the wrong game. */
    SearchSetup own = *setup;
    own.without |= rules_black_white(setup->rules) ? TECHNIQUE_NET | TECHNIQUE_SHADOW : 0;
    return sums_create(&own, table, memory);
}
