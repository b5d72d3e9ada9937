#include "search/dfpn/expander.h"

#include "search/dfpn/expand_misere.h"
#include "search/dfpn/expand_normal.h"

Expander *expander_create(const SearchSetup *setup, Tt *table, size_t memory) {
    if (rules_misere(setup->rules))
        return misere_expander_create(setup, table, memory);
    /* Black-and-White nimbers follow neither those of normal play nor its period, and sizes alone
     * order that search better than guesses at the wrong game. */
    SearchSetup own = *setup;
    own.without |= rules_black_white(setup->rules) ? TECHNIQUE_NET | TECHNIQUE_SHADOW : 0;
    return normal_expander_create(&own, table, memory);
}
