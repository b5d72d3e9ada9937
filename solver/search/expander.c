#include "search/expander.h"

#include "search/sums.h"
#include "search/wholes.h"

Expander *expander_create(const SearchSetup *setup, Table *table, size_t memory) {
    return (rules_misere(setup->rules) ? wholes_create : sums_create)(setup, table, memory);
}
