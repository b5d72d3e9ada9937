/* Going through a section in the order of its keys, joined with the write-ahead log. */
#include <stdlib.h>

#include "store/internal.h"
#include "store/lmdb/fault_guard.h"

bool guest_visit(Guest *guest, Key key, Fact fact, Error *error) {
    FaultGuard *guard = fault_guard_suspend();
    guest->refused = !guest->visit(guest->context, key, fact, error);
    fault_guard_resume(guard);
    return !guest->refused;
}

typedef struct {
    Store *store;
    Section section;
    bool trusting; /* facts come with their claims, and then the claims that have no fact */
    Key after;
    size_t limit; /* counts down */
    Guest guest;
    /* Of the running transaction: */
    Txn *txn;
    WalOrder log;
    Key last; /* of the stored keys that the limit leaves room for; empty if that is all */
    size_t counted;
    bool enough;
} Tour;

static bool give(Tour *tour, Key key, Fact fact, Error *error) {
    bool is_claim = tour->section == SECTION_CLAIMS;
    Section other = is_claim ? section_of_facts(RULES_NORMAL) : SECTION_CLAIMS;
    Fact beside = {0};
    if (fact_is_empty(fact))
        return true;
    if ((is_claim || tour->trusting) &&
        !store_look_up(tour->store, tour->txn, other, key, &beside, error))
        return false;
    if (!is_claim)
        (void)fact_merge(&fact, beside);
    else if (tour->trusting ? !fact_is_empty(beside) : fact_merge(&beside, fact) != FACT_GREW)
        return true;
    tour->enough = --tour->limit == 0;
    return guest_visit(&tour->guest, key, fact, error);
}

/* Gives the log's entries before the key, or all if that is empty, and adds its own to `fact`. */
static bool catch_up(Tour *tour, Key key, Fact *fact, Error *error) {
    for (Key next; !tour->enough && (next = wal_order_peek(&tour->log)).size;) {
        int order = key.size ? record_codec_compare(next, key) : -1;
        if (order > 0)
            break;
        Fact logged = {0};
        wal_order_take(&tour->log, order ? &logged : fact);
        if (!give(tour, next, logged, error))
            return false;
    }
    return true;
}

static bool visit_stored(void *context, const Entry *entry, Error *error) {
    Tour *tour = context;
    Fact fact = entry_fact(entry);
    return key_equal(entry->key, tour->after) ||
           (catch_up(tour, entry->key, &fact, error) &&
            (tour->enough || give(tour, entry->key, fact, error)));
}

static bool find_last(void *context, const Entry *entry, Error *error) {
    (void)error;
    Tour *tour = context;
    tour->enough = tour->counted++ == tour->limit;
    if (tour->enough)
        tour->last = entry->key;
    return true;
}

static bool tour_section(Tour *tour, Error *error) {
    Txn *txn = tour->txn;
    Ring ring = store_wal_ring(tour->store, section_rules(tour->section));
    Scan scan = {find_last, tour, tour->after, &tour->enough};
    /* A page sorts only its own part of the log. */
    if (tour->limit < manifest_count(&txn->manifest, tour->section) &&
        !txn_scan(txn, tour->section, scan, error))
        return false;
    tour->enough = !tour->limit;
    scan.visit = visit_stored;
    return wal_order_fill(&tour->log, txn, ring, tour->section, tour->after, tour->last, error) &&
           txn_scan(txn, tour->section, scan, error) && catch_up(tour, (Key){0}, NULL, error);
}

static bool tour_sections(Txn *txn, void *context, Error *error) {
    Tour *tour = context;
    tour->txn = txn;
    if (!tour_section(tour, error))
        return false;
    tour->section = SECTION_CLAIMS;
    return !tour->trusting || tour_section(tour, error);
}

static bool run_tour(Tour tour, FactVisitor *visit, void *context, Error *error) {
    tour.guest = (Guest){visit, context, false};
    bool done = store_sweep(tour.store, tour_sections, &tour, error);
    free(tour.log.items);
    return done || (!tour.guest.refused && store_blame(tour.store->path.text, error));
}

bool store_each(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error) {
    Tour tour = {.store = store,
                 .section = section_of_facts(rules),
                 .trusting = store->trusts_claims && rules == RULES_NORMAL,
                 .limit = SIZE_MAX};
    return run_tour(tour, visit, context, error);
}

bool store_each_after(Store *store, Rules rules, Key after, size_t limit, FactVisitor *visit,
                      void *context, Error *error) {
    Tour tour = {
        .store = store, .section = section_of_facts(rules), .after = after, .limit = limit};
    return run_tour(tour, visit, context, error);
}

bool store_each_claim(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error) {
    Tour tour = {.store = store, .section = SECTION_CLAIMS, .limit = SIZE_MAX};
    return rules != RULES_NORMAL || run_tour(tour, visit, context, error);
}

typedef struct {
    const Store *store;
    StoreSummary *summary;
    WalOrder log;
} Count;

static bool count_section(Txn *txn, Count *count, Section section, uint64_t *total, Error *error) {
    Ring ring = store_wal_ring(count->store, section_rules(section));
    *total = manifest_count(&txn->manifest, section);
    if (!wal_order_fill(&count->log, txn, ring, section, (Key){0}, (Key){0}, error))
        return false;
    for (Key key; (key = wal_order_peek(&count->log)).size;) {
        Place place;
        if (!txn_find(txn, section, key, &place, error))
            return false;
        *total += !place.found;
        wal_order_take(&count->log, &(Fact){0});
    }
    return true;
}

static bool count_sections(Txn *txn, void *context, Error *error) {
    Count *count = context;
    StoreSummary *summary = count->summary;
    summary->all_facts = 0;
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        if (!count_section(txn, count, section_of_facts(rules), &summary->facts[rules], error))
            return false;
        summary->all_facts += summary->facts[rules];
    }
    return count_section(txn, count, SECTION_CLAIMS, &summary->imported, error);
}

bool store_count_put_off(Store *store, StoreSummary *summary, Error *error) {
    Count count = {.store = store, .summary = summary};
    bool done = store_read(store, count_sections, &count, error);
    free(count.log.items);
    return done || store_blame(store->path.text, error);
}
