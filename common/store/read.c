/* Reading facts and frontiers. */
#include <stdlib.h>

#include "store/internal.h"

/* ---- Look-ups ---- */

typedef struct {
    Section section;
    const Key *keys;
    size_t count;
    Fact *facts;
} FactRequest;

static bool find_facts(Txn *txn, void *context, Error *error) {
    const FactRequest *request = context;
    for (size_t i = 0; i < request->count; i++) {
        Place place;
        if (!txn_find(txn, request->section, request->keys[i], &place, error))
            return false;
        request->facts[i] = entry_unpack_fact(place.entry.payload);
    }
    return true;
}

bool store_get_many(Store *store, Rules rules, const Key *keys, size_t count, Fact *facts,
                    Error *error) {
    FactRequest request = {section_of_facts(rules), keys, count, facts};
    return environment_read(store->environment, find_facts, &request, error) ||
           store_blame(store->path.text, error);
}

bool store_get(Store *store, Rules rules, Key key, Fact *fact, Error *error) {
    return store_get_many(store, rules, &key, 1, fact, error);
}

typedef struct {
    Store *store;
    Rules rules;
    Error *error;
    bool failed;
} Lookup;

static Fact look_up(void *context, Key key) {
    Lookup *lookup = context;
    Fact fact = {0};
    lookup->failed =
        lookup->failed || !store_get(lookup->store, lookup->rules, key, &fact, lookup->error);
    return fact;
}

bool store_answer(Store *store, Rules rules, const Position *position, Answer *answer,
                  Error *error) {
    Lookup lookup = {store, rules, error, false};
    *answer = answer_position(position, rules, look_up, &lookup);
    return !lookup.failed;
}

typedef struct {
    Section section;
    Key key;
    Buffer *payload;
    bool found;
} PayloadRequest;

static bool find_payload(Txn *txn, void *context, Error *error) {
    PayloadRequest *request = context;
    Place place;
    if (!txn_find(txn, request->section, request->key, &place, error))
        return false;
    request->found = place.found;
    if (place.found)
        buffer_set(request->payload, place.entry.payload.bytes, place.entry.payload.size);
    return true;
}

bool store_find(Store *store, Section section, Key key, Buffer *payload, bool *found,
                Error *error) {
    PayloadRequest request = {section, key, payload, false};
    bool done = environment_read(store->environment, find_payload, &request, error);
    *found = request.found;
    return done || store_blame(store->path.text, error);
}

bool store_frontier(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error) {
    uint8_t key = (uint8_t)rules;
    Buffer payload = {0};
    bool found;
    bool done = store_find(store, SECTION_FRONTIERS, (Key){&key, 1}, &payload, &found, error);
    *bytes = payload.bytes;
    *size = payload.size;
    return done;
}

/* ---- Scans ---- */

typedef struct {
    EntryVisitor *visit;
    void *context;
    bool refused; /* the error is the visitor's own */
} Tour;

static bool visit_entry(void *context, const Entry *entry, Error *error) {
    Tour *tour = context;
    tour->refused = !tour->visit(tour->context, entry, error);
    return !tour->refused;
}

static bool scan_facts(Txn *txn, void *tour, Error *error) {
    for (Section section = SECTION_FACTS; section_has_facts(section); section++) {
        if (!txn_scan(txn, section, (Scan){.visit = visit_entry, .context = tour}, error))
            return false;
    }
    return wal_each(txn, visit_entry, tour, error);
}

bool store_each_entry(Store *store, EntryVisitor *visit, void *context, Error *error) {
    Tour tour = {visit, context, false};
    return environment_sweep(store->environment, scan_facts, &tour, error) ||
           (!tour.refused && store_blame(store->path.text, error));
}
