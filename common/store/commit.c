/* Writing. Facts only accumulate, so a queue too large for one transaction's memory may go in
 * several: the database is consistent after each. */
#include <assert.h>
#include <stdlib.h>

#include "store/cost_index.h"
#include "store/format/block.h"
#include "store/internal.h"
#include "store/journal.h"

static void add(Batch *batch, Rules rules, Key key, Fact fact) {
    assert(key.size && key.size <= KEY_SIZE_MAX);
    uint8_t room[FACT_PAYLOAD_MAX];
    if (!fact_is_empty(fact))
        batch_add(batch, &(Entry){section_of_facts(rules), key, entry_pack_fact(fact, room)});
}

void store_put(Store *store, Rules rules, Key key, Fact fact) {
    add(&store->queue, rules, key, fact);
}

static void add_item(Buffer *items, Ring *ring, Rules rules, Key key, Fact fact) {
    assert(!items->size || ring->rules == rules);
    uint8_t room[FACT_PAYLOAD_MAX];
    ring->rules = rules;
    if (!fact_is_empty(fact))
        block_add(items, &(Entry){section_of_facts(rules), key, entry_pack_fact(fact, room)});
}

void store_put_later(Store *store, Rules rules, Key key, Fact fact) {
    add(&store->owed.backlog.gathering, rules, key, fact);
    add_item(&store->owed.items, &store->owed.ring, rules, key, fact);
    store_put_journal(store, rules, key, fact);
}

void store_put_journal(Store *store, Rules rules, Key key, Fact fact) {
    add_item(&store->journal.items, &store->journal.ring, rules, key, fact);
}

size_t store_queued_bytes(const Store *store) {
    return batch_bytes(&store->queue);
}

typedef struct {
    Store *store;
    const StoreJob *job;
    Bytes frontier;
    Provenance provenance;
    size_t first;      /* the first entry that is not committed */
    Bytes notes, owed; /* for the journal, likewise */
    /* Of the running transaction: */
    size_t next;
    Bytes notes_left, wal_left;
    uint64_t imported;
    CostIndexBlocks costly;
    Buffer merged;
} Commit;

static bool write_entry(Commit *commit, Txn *txn, Entry entry, Error *error) {
    Place place;
    if (!txn_find(txn, entry.section, entry.key, &place, error))
        return false;
    FactMerge result = FACT_GREW;
    if (place.found) {
        Bytes known = place.entry.payload;
        buffer_set(&commit->merged, known.bytes, known.size);
        result = entry_merge(&commit->merged, &entry);
        if (result == FACT_CONTRADICTS)
            return entry_contradiction(&entry, "a new result", known, "an earlier one", error);
        entry.payload = buffer_bytes(&commit->merged);
        if (result == FACT_SAME && memcmp(known.bytes, entry.payload.bytes, known.size) == 0)
            return true; /* not even its cost has changed */
    }
    if (!txn_put(txn, &place, entry.payload, error))
        return false;
    if (result == FACT_GREW) {
        txn->manifest.own_results |= commit->provenance.own;
        commit->imported += commit->imported < commit->provenance.imported;
    }
    return cost_index_add(&commit->costly, txn, &entry, error);
}

static bool write_job(const Commit *commit, Txn *txn, Error *error) {
    manifest_set_job(&txn->manifest, commit->job);
    if (!commit->frontier.bytes)
        return true;
    uint8_t key = (uint8_t)commit->job->rules;
    Place place;
    return txn_find(txn, SECTION_FRONTIERS, (Key){&key, 1}, &place, error) &&
           txn_put(txn, &place, commit->frontier, error);
}

static bool is_all_written(const Commit *commit) {
    return commit->next == commit->store->queue.count && !commit->notes_left.size &&
           !commit->wal_left.size;
}

/* The journal goes first: it is quick, and all that a resumed solve needs of the facts put off. */
static bool write_some(Txn *txn, void *context, Error *error) {
    Commit *commit = context;
    Store *store = commit->store;
    cost_index_free(&commit->costly);
    commit->imported = 0;
    commit->notes_left = commit->notes;
    commit->wal_left = commit->owed;
    if (!journal_write(txn, store->owed.ring, &commit->wal_left, error) ||
        !journal_write(txn, store->journal.ring, &commit->notes_left, error))
        return false;
    for (commit->next = commit->first; commit->next < store->queue.count && !txn_is_full(txn);
         commit->next++) {
        if (!write_entry(commit, txn, batch_entry(&store->queue, commit->next), error))
            return false;
    }
    txn->manifest.imported += commit->imported;
    if (!cost_index_flush(&commit->costly, txn, error))
        return false;
    return !is_all_written(commit) || (wal_settle(&store->owed, txn, error) &&
                                       (!commit->job || write_job(commit, txn, error)));
}

static bool commit_queue(Store *store, Commit *commit, Error *error) {
    assert(store->owner >= 0 && commit->frontier.size < SEAL_VALUE_MAX / 2);
    batch_sort(&store->queue);
    commit->store = store;
    commit->notes = buffer_bytes(&store->journal.items);
    commit->owed = buffer_bytes(&store->owed.items);
    bool done;
    do {
        done = environment_write(store->environment, write_some, commit, error);
        commit->first = commit->next;
        commit->notes = commit->notes_left;
        commit->owed = commit->wal_left;
        commit->provenance.imported -= commit->imported;
    } while (done && !is_all_written(commit));
    cost_index_free(&commit->costly);
    free(commit->merged.bytes);
    batch_free(&store->queue);
    store->journal.items.size = store->owed.items.size = 0;
    return done || store_blame(store->path.text, error);
}

bool store_commit(Store *store, const StoreJob *job, Bytes frontier, Error *error) {
    Commit commit = {.job = job, .frontier = frontier, .provenance.own = true};
    return commit_queue(store, &commit, error);
}

bool store_commit_foreign(Store *store, Provenance *provenance, Error *error) {
    Commit commit = {.provenance = *provenance};
    bool done = commit_queue(store, &commit, error);
    *provenance = commit.provenance;
    return done;
}
