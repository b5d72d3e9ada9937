#include "search/expander.h"

#include "search/sums.h"

static bool refuse(Expander *expander, const Part *key, unsigned heap, Nodes *nodes, Node **node,
                   uint32_t *reached, Error *error) {
    (void)expander, (void)key, (void)heap, (void)nodes, (void)node, (void)reached;
    return error_set(error, STATUS_USAGE, "this version cannot solve misere play");
}

Expander *expander_create(const SearchSetup *setup, Table *table, size_t memory) {
    Expander *expander = sums_create(setup, table, memory);
    if (rules_misere(setup->rules))
        expander->expand = refuse;
    return expander;
}
