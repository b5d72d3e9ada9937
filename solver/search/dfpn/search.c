#include "search/search.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "game/key_text.h"
#include "search/dfpn/pn_backup.h"
#include "search/dfpn/state.h"

/* A short search gains little from larger caches than these. */
static const size_t SKELETON_MEMORY_ENOUGH = (size_t)512 << 20;
static const size_t NODE_MEMORY_ENOUGH = (size_t)256 << 20;

static size_t at_most(size_t value, size_t most) {
    return value < most ? value : most;
}

/* A cache gets its `first` share until it has enough, and at least its `fair` one. */
static size_t cache_size(size_t first, size_t enough, size_t fair) {
    return at_most(first, enough > fair ? enough : fair);
}

Search *search_create(const SearchSetup *setup) {
    Search *search = alloc_zeroed(1, sizeof *search);
    search->setup = *setup;
    search->params = setup->params ? *setup->params : params_default(setup->rules);
    search->setup.params = &search->params;
    search->table = setup->table;
    /* In sixteenths; one is left for the stack of children and the expansion under way. */
    size_t share = setup->memory / (setup->table ? 16 : 32);
    size_t skeletons = cache_size(8 * share, SKELETON_MEMORY_ENOUGH, 5 * share);
    /* Short of memory, a forgotten node costs more than the facts that would fit in its place. */
    size_t nodes = cache_size((setup->table ? 6 : 14) * share, NODE_MEMORY_ENOUGH, 8 * share);
    if (!setup->table) {
        search->own_table_bytes = setup->memory - skeletons - nodes - 2 * share;
        search->own_table = alloc_map(search->own_table_bytes);
        search->table = tt_format(search->own_table, search->own_table_bytes);
    }
    search->expander = expander_create(&search->setup, search->table, skeletons);
    search->answerer = answerer_create(setup->rules);
    search->nodes = nodes_create(at_most(nodes, NODE_MEMORY_ENOUGH), nodes, nodes + share / 2);
    search->numbers =
        pn_table_create(setup->numbers, setup->numbers ? setup->pn_table_size : share);
    return search;
}

void search_destroy(Search *search) {
    if (!search)
        return;
    expander_destroy(search->expander);
    answerer_destroy(search->answerer);
    nodes_destroy(&search->nodes);
    pn_table_destroy(&search->numbers);
    alloc_unmap(search->own_table, search->own_table_bytes);
    free(search->children);
    free(search);
}

static Component component_estimated(Search *search, Key key) {
    Component component = component_of(key);
    component.fact = tt_get(search->table, &component.tt_key, component.hash);
    if (!component.fact.exact)
        component.estimate = expander_estimate(search->expander, key);
    return component;
}

static ProofNumbers proof_of(const Search *search, const Component *component, unsigned heap) {
    switch (fact_outcome(component->fact, heap)) {
    case OUTCOME_WIN:
        return (ProofNumbers){0, PN_INFINITY};
    case OUTCOME_LOSS:
        return (ProofNumbers){PN_INFINITY, 0};
    default:
        return component_numbers(component, heap, &search->numbers, &search->params);
    }
}

static void begin_run(Search *search, uint64_t budget, Error *error) {
    search->deadline =
        budget > UINT64_MAX - search->expansions ? UINT64_MAX : search->expansions + budget;
    search->stopped = search->failed = false;
    search->reevaluate_at = UINT64_MAX;
    search->error = error;
}

bool search_run_within(Search *search, Couple couple, uint64_t budget, ProofNumbers threshold,
                       ProofNumbers *proof, Error *error) {
    Component component = component_estimated(search, couple.key);
    begin_run(search, budget, error);
    if (budget)
        dfpn_search(search, &component, couple.heap, threshold, true);
    *proof = proof_of(search, &component, couple.heap);
    return !search->failed;
}

bool search_run(Search *search, Couple couple, uint64_t budget, ProofNumbers *proof, Error *error) {
    return search_run_within(search, couple, budget, (ProofNumbers){PN_INFINITY, PN_INFINITY},
                             proof, error);
}

bool search_children(Search *search, Couple couple, ChildVisitor *visit, void *context,
                     Error *error) {
    Component component = component_estimated(search, couple.key);
    begin_run(search, 0, error);
    dfpn_children(search, &component, couple.heap, visit, context);
    return !search->failed;
}

Answerer *search_answerer(Search *search) {
    return search->answerer;
}

uint64_t search_expansions(const Search *search) {
    return search->expansions;
}

void search_lower_deadline(Search *search, uint64_t deadline) {
    search->deadline = deadline < search->deadline ? deadline : search->deadline;
}

Fact search_fact(Search *search, Key key) {
    Component component = component_of(key);
    return tt_get(search->table, &component.tt_key, component.hash);
}

FactMerge search_merge(Search *search, const Component *component, Fact *fact, Error *error) {
    Fact news = *fact;
    FactMerge merged = tt_merge(search->table, &component->tt_key, component->hash, fact);
    if (merged == FACT_GREW)
        expander_note(search->expander, component_key(component), *fact);
    if (merged == FACT_CONTRADICTS) {
        char land[NOTATION_LAND_SIZE];
        char old_text[FACT_TEXT_SIZE];
        char new_text[FACT_TEXT_SIZE];
        key_text(component_key(component), land);
        error_set(error, STATUS_FAILURE,
                  "two facts contradict each other: \"%s\" and \"%s\", of %s",
                  fact_text(*fact, old_text), fact_text(news, new_text), land);
    }
    return merged;
}

bool search_add_fact(Search *search, Key key, Fact fact, Error *error) {
    Component component = component_of(key);
    return fact_is_empty(fact) ||
           search_merge(search, &component, &fact, error) != FACT_CONTRADICTS;
}

bool search_restore_fact(Search *search, Key key, Fact fact, Error *error) {
    Component component = component_of(key);
    Fact known = fact;
    return tt_merge(search->table, &component.tt_key, component.hash, &known) != FACT_CONTRADICTS ||
           search_add_fact(search, key, fact, error);
}

void search_add_claim(Search *search, Key key, Fact claim) {
    TtKey tt_key = tt_key_of(key);
    Fact known = tt_claim(search->table, &tt_key);
    tt_set_claim(search->table, &tt_key,
                 fact_merge(&known, claim) == FACT_CONTRADICTS ? claim : known);
}

size_t search_fact_capacity(const Search *search) {
    return tt_capacity(search->table);
}

ProofNumbers search_proof(Search *search, Couple couple) {
    Component component = component_estimated(search, couple.key);
    return proof_of(search, &component, couple.heap);
}

Prior search_prior(Search *search, Couple couple) {
    Component component = component_estimated(search, couple.key);
    if (component.fact.exact)
        return (Prior){
            .chance = component.fact.nimber == couple.heap ? 1.0F : 0.0F,
            .backup = {.exponent = {1, 1}, .open_work_unit = {1, 1}, .total_work_unit = 1}};
    return (Prior){estimate_chance(&component.estimate, component.fact, couple.heap),
                   (float)pn_table_work(&search->numbers, component.hash, couple.heap),
                   pn_backup_of(&search->params, &component.estimate, component.fact, couple.heap)};
}

void search_set_numbers(Search *search, Couple couple, ProofNumbers proof, uint64_t work) {
    if (proof.win > 0 && proof.win < PN_INFINITY && proof.loss > 0 && proof.loss < PN_INFINITY)
        pn_table_set(&search->numbers, component_of(couple.key).hash, couple.heap, proof,
                     fact_cost(work));
}

unsigned search_nimber_guess(Search *search, Key key) {
    Component component = component_estimated(search, key);
    return component.fact.exact ? component.fact.nimber
                                : estimate_likeliest(&component.estimate, component.fact);
}

size_t search_save_frontier(const Search *search, uint8_t *bytes, size_t capacity) {
    return pn_table_save(&search->numbers, bytes, capacity);
}

void search_load_frontier(Search *search, const uint8_t *bytes, size_t size) {
    pn_table_load(&search->numbers, bytes, size);
}
