#include "certify/hearsay.h"

#include "game/position/notation.h"

/* Past so many expansions a gap goes to the setup's stronger search. */
enum { GLANCE = 2000, BYTES_PER_FACT = 160 };

bool hearsay_poll(Hearsay *hearsay) {
    const CertifySetup *setup = hearsay->setup;
    hearsay->counts.expansions += search_expansions(hearsay->search) - hearsay->counted;
    hearsay->counted = search_expansions(hearsay->search);
    if (!hearsay->failed && setup->poll)
        hearsay->failed = !setup->poll(setup->context, &hearsay->counts, hearsay->error);
    return !hearsay->failed;
}

static bool poll_search(void *context) {
    return hearsay_poll(context);
}

static bool take_fact(void *context, Key key, Fact fact, Error *error) {
    Hearsay *hearsay = context;
    return search_add_fact(hearsay->search, key, fact, error) && hearsay_poll(hearsay);
}

void hearsay_init(Hearsay *hearsay, const CertifySetup *setup, Error *error) {
    size_t memory = setup->memory - setup->memory / 5;
    memory = memory < SEARCH_MEMORY_MIN ? SEARCH_MEMORY_MIN : memory;
    *hearsay = (Hearsay){.setup = setup, .error = error};
    hearsay->search = search_create(&(SearchSetup){.rules = setup->rules,
                                                   .memory = memory,
                                                   .weights = setup->weights,
                                                   .poll = poll_search,
                                                   .context = hearsay});
    if (!setup->store)
        return;
    StoreSummary summary = {0};
    uint64_t limit = memory / BYTES_PER_FACT;
    hearsay->failed = !store_summary(setup->store, &summary, error) ||
                      !store_preload(setup->store, setup->rules, limit, take_fact, hearsay, error);
    hearsay->partial = summary.facts[setup->rules] > limit;
}

void hearsay_free(Hearsay *hearsay) {
    search_destroy(hearsay->search);
}

Fact hearsay_fact(Hearsay *hearsay, Key key) {
    const CertifySetup *setup = hearsay->setup;
    Fact fact = search_fact(hearsay->search, key);
    if (!fact.exact && setup->hint)
        (void)fact_merge(&fact, setup->hint(setup->context, key));
    Fact stored = {0};
    if (!fact.exact && hearsay->partial && !hearsay->failed)
        hearsay->failed = !store_get(setup->store, setup->rules, key, &stored, hearsay->error);
    (void)fact_merge(&fact, stored);
    return fact;
}

static Outcome search_for(Hearsay *hearsay, Couple couple, uint64_t budget, Fact *fact) {
    ProofNumbers proof;
    *fact = hearsay_fact(hearsay, couple.key);
    if (fact_outcome(*fact, couple.heap) == OUTCOME_UNKNOWN && !hearsay->failed) {
        hearsay->failed |= !search_run(hearsay->search, couple, budget, &proof, hearsay->error);
        (void)fact_merge(fact, search_fact(hearsay->search, couple.key));
    }
    return fact_outcome(*fact, couple.heap);
}

Fact hearsay_settle(Hearsay *hearsay, Couple couple) {
    const CertifySetup *setup = hearsay->setup;
    Fact fact;
    hearsay->counts.gaps++;
    if (search_for(hearsay, couple, GLANCE, &fact) == OUTCOME_UNKNOWN && hearsay_poll(hearsay)) {
        hearsay->failed = setup->solve && !setup->solve(setup->context, couple, hearsay->error);
        (void)search_for(hearsay, couple, UINT64_MAX, &fact);
    }
    return fact;
}

size_t hearsay_find_loss(Hearsay *hearsay, const Couple *couples, size_t count) {
    hearsay->counts.gaps++;
    bool open = true;
    for (uint64_t budget = 1; open && hearsay_poll(hearsay); budget *= 2) {
        open = false;
        for (size_t i = 0; i < count; i++) {
            Fact fact;
            Outcome outcome = search_for(hearsay, couples[i], budget, &fact);
            if (outcome == OUTCOME_LOSS)
                return i;
            open |= outcome == OUTCOME_UNKNOWN;
        }
    }
    return count;
}

void hearsay_confirm(Hearsay *hearsay, Key key, Fact proved) {
    Fact believed = hearsay_fact(hearsay, key);
    if (hearsay->failed || fact_merge(&believed, proved) != FACT_CONTRADICTS)
        return;
    char sum[NOTATION_LAND_SIZE];
    char believed_text[FACT_TEXT_SIZE];
    char proved_text[FACT_TEXT_SIZE];
    notation_write_key(key, sum);
    hearsay->failed = true;
    error_set(hearsay->error, STATUS_NEGATIVE,
              "a stored fact is false: the database has \"%s\" for %s, but its moves prove \"%s\"",
              fact_text(believed, believed_text), sum, fact_text(proved, proved_text));
}
