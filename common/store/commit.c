/* Writing. Facts only accumulate, so a queue too large for one transaction's memory may go in
 * several: the database is consistent after each. */
#include <assert.h>

#include "store/cost_index.h"
#include "store/format/block.h"
#include "store/internal.h"

void store_put(Store *store, Rules rules, Key key, Fact fact) {
    batch_add_fact(&store->queue, section_of_facts(rules), key, fact);
}

static void add_item(Buffer *items, Rules rules, Key key, Fact fact) {
    uint8_t room[FACT_PAYLOAD_MAX];
    Entry entry = entry_of_fact(section_of_facts(rules), key, fact, room);
    if (!fact_is_empty(fact))
        block_add(items, &entry);
}

void store_put_journal(Store *store, Rules rules, Key key, Fact fact) {
    assert(!store->journal.items.size || store->journal.ring.rules == rules);
    store->journal.ring.rules = rules;
    add_item(&store->journal.items, rules, key, fact);
}

/* The log of another rule set is left as a killed writer would leave it. */
static void turn_to(Store *store, Rules rules) {
    Wal *wal = &store->wal;
    if (wal->ring.rules == rules)
        return;
    write_buffer_release(&wal->waiting, 0, 0, 0, &store->queue);
    wal_free(wal);
    wal->ring.rules = rules;
}

void store_put_later(Store *store, Rules rules, Key key, Fact fact) {
    if (!store->puts_off) {
        store_put(store, rules, key, fact);
        return;
    }
    turn_to(store, rules);
    batch_add_fact(&store->wal.waiting.gathering, section_of_facts(rules), key, fact);
    add_item(&store->wal.items, rules, key, fact);
}

static bool inherit(Txn *txn, void *context, Error *error) {
    Store *store = context;
    return wal_inherit(&store->wal, txn, &store->queue, error);
}

bool store_release(Store *store, Rules rules, size_t count, size_t bytes, Error *error) {
    if (!store->puts_off)
        return true;
    turn_to(store, rules);
    while (wal_has_inheritance(&store->wal)) {
        if (!store_read(store, inherit, store, error))
            return store_blame(store->path.text, error);
        if (count || !wal_has_inheritance(&store->wal))
            break;
        if (!store_commit(store, NULL, (Bytes){0}, error))
            return false;
    }
    wal_release(&store->wal, count, bytes, &store->queue);
    return true;
}

void store_put_history(Store *store, Rules rules, Bytes history) {
    buffer_set(&store->histories[rules], history.bytes, history.size);
}

size_t store_queued_bytes(const Store *store) {
    return batch_bytes(&store->queue);
}

/* What is not written yet. */
typedef struct {
    size_t next; /* in the queue */
    Bytes journal, wal;
} Remainder;

typedef struct {
    Store *store;
    const StoreJob *job;
    Bytes frontier;
    Remainder committed;
    /* Of the running transaction: */
    Remainder left;
    bool changed;
    CostIndexWriter cost_index;
} Commit;

/* Removes the claim that a fact proves or refutes. */
static bool settle_claim(Txn *txn, Key key, Fact fact, Error *error) {
    Place place;
    if (!txn_find(txn, SECTION_CLAIMS, key, &place, error))
        return false;
    Fact claim = entry_fact(&place.entry);
    if (fact_is_empty(claim) || fact_merge(&fact, claim) == FACT_GREW)
        return true;
    txn->manifest.settled_claims++;
    return txn_put(txn, &place, (Bytes){0}, error);
}

static bool write_fact(Commit *commit, Txn *txn, const Entry *news, Error *error) {
    Place place;
    if (!txn_find(txn, news->section, news->key, &place, error))
        return false;
    Fact known = entry_fact(&place.entry);
    Fact fact = known;
    FactMerge result = fact_merge(&fact, entry_fact(news));
    if (result == FACT_CONTRADICTS)
        return entry_contradiction(news, "a new result", known, "an earlier one", error);
    if (result == FACT_SAME && fact.cost == known.cost)
        return true;
    commit->changed = true;
    uint8_t room[FACT_PAYLOAD_MAX];
    Entry entry = entry_of_fact(news->section, news->key, fact, room);
    bool has_claims = section_rules(news->section) == RULES_NORMAL &&
                      manifest_count(&txn->manifest, SECTION_CLAIMS);
    return txn_put(txn, &place, entry.payload, error) &&
           cost_index_add(&commit->cost_index, txn, &entry, known, error) &&
           (!has_claims || settle_claim(txn, news->key, fact, error));
}

/* A claim is dropped if a fact settles it, or if it contradicts an earlier claim. */
static bool write_claim(Commit *commit, Txn *txn, const Entry *news, Error *error) {
    Place place;
    if (!txn_find(txn, section_of_facts(RULES_NORMAL), news->key, &place, error))
        return false;
    Fact fact = entry_fact(&place.entry);
    if (!txn_find(txn, SECTION_CLAIMS, news->key, &place, error))
        return false;
    Fact claim = entry_fact(&place.entry);
    bool was_settled = place.found && fact_is_empty(claim);
    if (fact_merge(&claim, entry_fact(news)) != FACT_GREW || fact_merge(&fact, claim) != FACT_GREW)
        return true;
    commit->changed = true;
    txn->manifest.settled_claims -= was_settled;
    uint8_t room[FACT_PAYLOAD_MAX];
    return txn_put(txn, &place, entry_of_fact(SECTION_CLAIMS, news->key, claim, room).payload,
                   error);
}

static bool write_job(const Commit *commit, Txn *txn, Error *error) {
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        Bytes history = buffer_bytes(&commit->store->histories[rules]);
        uint8_t key[HISTORY_KEY] = {(uint8_t)rules};
        if (history.size && !txn_set(txn, SECTION_RESUME, (Key){key, sizeof key}, history, error))
            return false;
    }
    if (!commit->job)
        return true;
    manifest_set_job(&txn->manifest, commit->job);
    uint8_t key[FRONTIER_KEY] = {(uint8_t)commit->job->rules};
    return !commit->frontier.bytes ||
           txn_set(txn, SECTION_RESUME, (Key){key, sizeof key}, commit->frontier, error);
}

static bool is_all_written(const Commit *commit) {
    const Remainder *left = &commit->left;
    return left->next == commit->store->queue.count && !left->journal.size && !left->wal.size;
}

static void write_first_versions(const Store *store, Manifest *manifest) {
    for (Section section = SECTION_FACTS; section <= SECTION_CLAIMS; section++) {
        if (store->first_versions[section] && !manifest_count(manifest, section))
            manifest->simplifications[section].version = store->first_versions[section];
    }
}

/* The rings go first: they are quick, and hold most of what a resumed solve needs. */
static bool write_some(Txn *txn, void *context, Error *error) {
    Commit *commit = context;
    Store *store = commit->store;
    Remainder *left = &commit->left;
    cost_index_free(&commit->cost_index);
    write_first_versions(store, &txn->manifest);
    *left = commit->committed;
    commit->changed = left->journal.size || left->wal.size;
    if (!journal_write(txn, store->wal.ring, &left->wal, error) ||
        !journal_write(txn, store->journal.ring, &left->journal, error))
        return false;
    for (; left->next < store->queue.count && !txn_is_full(txn); left->next++) {
        Entry entry = batch_entry(&store->queue, left->next);
        if (!(entry.section == SECTION_CLAIMS ? write_claim : write_fact)(commit, txn, &entry,
                                                                          error))
            return false;
    }
    if (commit->changed)
        manifest_renew_revision(&txn->manifest);
    return cost_index_finish(&commit->cost_index, txn, error) &&
           (!is_all_written(commit) ||
            (wal_settle(&store->wal, txn, error) && write_job(commit, txn, error)));
}

bool store_commit(Store *store, const StoreJob *job, Bytes frontier, Error *error) {
    assert(store->access == ACCESS_WRITE && frontier.size < RECORD_VALUE_MAX / 2);
    batch_sort(&store->queue);
    Commit commit = {.store = store,
                     .job = job,
                     .frontier = frontier,
                     .committed = {.journal = buffer_bytes(&store->journal.items),
                                   .wal = buffer_bytes(&store->wal.items)}};
    bool done;
    do {
        done = store_write(store, write_some, &commit, error);
        commit.committed = commit.left;
    } while (done && !is_all_written(&commit));
    cost_index_free(&commit.cost_index);
    batch_free(&store->queue);
    memset(store->first_versions, 0, sizeof store->first_versions);
    store->journal.items.size = store->wal.items.size = 0;
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++)
        store->histories[rules].size = 0;
    return done && (!job || job->state == JOB_RUNNING || store_publish(store, error));
}
