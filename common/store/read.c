/* Looking up keys. */
#include "store/internal.h"

bool store_look_up(Store *store, Txn *txn, Section section, Key key, Fact *fact, Error *error) {
    Place place;
    if (!txn_find(txn, section, key, &place, error))
        return false;
    *fact = entry_fact(&place.entry);
    Rules rules = section_rules(section);
    bool may_be_logged = section != SECTION_CLAIMS || txn->manifest.mixed_imports;
    return fact->exact || !may_be_logged ||
           wal_index_find(&store->indexes[rules], txn, store_wal_ring(store, rules), section, key,
                          fact, error);
}

typedef struct {
    Store *store;
    Rules rules;
    const Key *keys;
    size_t count;
    Fact *facts;
} FactRequest;

static bool find_facts(Txn *txn, void *context, Error *error) {
    const FactRequest *request = context;
    Store *store = request->store;
    bool trusting = store->trusts_claims && request->rules == RULES_NORMAL;
    for (size_t i = 0; i < request->count; i++) {
        Key key = request->keys[i];
        Fact *fact = &request->facts[i];
        Fact claim = {0};
        if (!store_look_up(store, txn, section_of_facts(request->rules), key, fact, error) ||
            (trusting && !store_look_up(store, txn, SECTION_CLAIMS, key, &claim, error)))
            return false;
        (void)fact_merge(fact, claim); /* the fact stands if they contradict each other */
    }
    return true;
}

bool store_get_many(Store *store, Rules rules, const Key *keys, size_t count, Fact *facts,
                    Error *error) {
    FactRequest request = {store, rules, keys, count, facts};
    return store_read(store, find_facts, &request, error) || store_blame(store->path.text, error);
}

bool store_get(Store *store, Rules rules, Key key, Fact *fact, Error *error) {
    return store_get_many(store, rules, &key, 1, fact, error);
}

void store_trust_claims(Store *store, bool trust) {
    store->trusts_claims = trust;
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
    if (!store->answerers[rules])
        store->answerers[rules] = answerer_create(rules);
    *answer = answerer_answer(store->answerers[rules], position, look_up, &lookup);
    return !lookup.failed;
}

typedef struct {
    Key key;
    Buffer payload;
} PayloadRequest;

static bool find_payload(Txn *txn, void *context, Error *error) {
    PayloadRequest *request = context;
    Place place;
    if (!txn_find(txn, SECTION_RESUME, request->key, &place, error))
        return false;
    if (place.found)
        buffer_set(&request->payload, place.entry.payload.bytes, place.entry.payload.size);
    return true;
}

static bool read_payload(Store *store, Key key, uint8_t **bytes, size_t *size, Error *error) {
    PayloadRequest request = {.key = key};
    bool done = store_read(store, find_payload, &request, error);
    *bytes = request.payload.bytes;
    *size = request.payload.size;
    return done || store_blame(store->path.text, error);
}

bool store_frontier(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error) {
    uint8_t key[FRONTIER_KEY] = {(uint8_t)rules};
    return read_payload(store, (Key){key, sizeof key}, bytes, size, error);
}

bool store_history(Store *store, Rules rules, uint8_t **bytes, size_t *size, Error *error) {
    uint8_t key[HISTORY_KEY] = {(uint8_t)rules};
    return read_payload(store, (Key){key, sizeof key}, bytes, size, error);
}
