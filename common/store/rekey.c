/* Adding facts again under the keys that a newer search uses. */
#include <stdlib.h>

#include "store/internal.h"

/* After so many facts, or so many bytes of new ones, the progress is committed. */
enum { FACTS_A_TURN = 1 << 20, QUEUE_BYTES = 8 << 20 };

typedef struct {
    Store *store;
    Section section;
    uint32_t version;
    FactMapper *map;
    void *context;
    Guest guest;
    struct Simplification progress;
    Buffer next; /* the key that the next turn begins at */
    size_t count;
    bool is_empty, paused;
} Rekey;

static bool map_fact(void *context, Key key, Fact fact, Error *error) {
    Rekey *rekey = context;
    Key mapped = key;
    if (!rekey->map(rekey->context, &mapped, &fact, error))
        return false;
    if (!key_equal(mapped, key))
        batch_add_fact(&rekey->store->queue, rekey->section, mapped, fact);
    return true;
}

static bool visit_entry(void *context, const Entry *entry, Error *error) {
    Rekey *rekey = context;
    Fact fact = entry_fact(entry);
    rekey->paused = rekey->count++ == FACTS_A_TURN ||
                    store_queued_bytes(rekey->store) > QUEUE_BYTES ||
                    !(fact_is_empty(fact) || guest_visit(&rekey->guest, entry->key, fact, error));
    if (rekey->paused)
        buffer_set(&rekey->next, entry->key.bytes, entry->key.size);
    return true;
}

static bool take_turn(Txn *txn, void *context, Error *error) {
    Rekey *rekey = context;
    rekey->count = 0;
    rekey->paused = false;
    Scan scan = {visit_entry, rekey, {rekey->next.bytes, rekey->next.size}, &rekey->paused};
    return txn_scan(txn, rekey->section, scan, error);
}

static bool load_progress(Txn *txn, void *context, Error *error) {
    Rekey *rekey = context;
    Ring ring = store_wal_ring(rekey->store, section_rules(rekey->section));
    uint64_t first = 0;
    uint64_t end = 0;
    rekey->progress = txn->manifest.simplifications[rekey->section];
    bool done = journal_range(txn, ring, &first, &end, error);
    rekey->is_empty = first == end && !manifest_count(&txn->manifest, rekey->section);
    return done;
}

static bool save_progress(Txn *txn, void *context, Error *error) {
    (void)error;
    const Rekey *rekey = context;
    struct Simplification *saved = &txn->manifest.simplifications[rekey->section];
    *saved = (struct Simplification){.version = rekey->paused ? 0 : rekey->version};
    if (rekey->paused) {
        saved->pending = rekey->version;
        memcpy(saved->next, rekey->next.bytes,
               rekey->next.size < sizeof saved->next ? rekey->next.size : sizeof saved->next);
    }
    return true;
}

static bool rekey_section(Rekey *rekey, Error *error) {
    Store *store = rekey->store;
    if (!store_read(store, load_progress, rekey, error))
        return store_blame(store->path.text, error);
    if (rekey->progress.version == rekey->version)
        return true;
    if (rekey->is_empty) { /* a first solve need not wait for a commit */
        store->first_versions[rekey->section] = rekey->version;
        return true;
    }
    /* Without its padding, the prefix comes at or before the key that it was cut from. */
    size_t size = rekey->progress.pending == rekey->version ? REKEY_PREFIX_SIZE : 0;
    while (size && !rekey->progress.next[size - 1])
        size--;
    buffer_set(&rekey->next, rekey->progress.next, size);
    if (!store_release(store, section_rules(rekey->section), 0, 0, error) ||
        (store_queued_bytes(store) && !store_commit(store, NULL, (Bytes){0}, error)))
        return false;
    do {
        /* The mapper's error stands unless another follows. */
        if (!store_sweep(store, take_turn, rekey, error))
            return store_blame(store->path.text, error);
        if ((store_queued_bytes(store) && !store_commit(store, NULL, (Bytes){0}, error)) ||
            !store_write(store, save_progress, rekey, error))
            return false;
    } while (rekey->paused && !rekey->guest.refused);
    return !rekey->guest.refused;
}

bool store_rekey(Store *store, Rules rules, uint32_t version, FactMapper *map, void *context,
                 Error *error) {
    Rekey rekey = {.store = store,
                   .section = section_of_facts(rules),
                   .version = version,
                   .map = map,
                   .context = context};
    rekey.guest = (Guest){map_fact, &rekey, false};
    bool done = rekey_section(&rekey, error);
    rekey.section = SECTION_CLAIMS;
    done = done && (rules != RULES_NORMAL || rekey_section(&rekey, error));
    free(rekey.next.bytes);
    return done;
}
