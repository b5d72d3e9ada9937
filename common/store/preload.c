/* Reading as many facts as a search has room for, in turns. */
#include "store/cost_index.h"
#include "store/format/block.h"
#include "store/internal.h"

typedef struct {
    const Store *store;
    Preload *preload;
    Section section;
    Guest guest;
    const Manifest *manifest;
    uint64_t effort; /* the facts that this turn may yet read */
    bool over;       /* the scan under way is to end */
    bool paused;     /* and the next turn goes on with it */
} Turn;

static bool give(Turn *turn, const Entry *entry, Error *error) {
    Preload *preload = turn->preload;
    Fact fact = entry_fact(entry);
    turn->effort -= turn->effort > 0;
    if (entry->section != turn->section || fact_is_empty(fact) ||
        (preload->stage == PRELOAD_CHEAP && fact.cost >= COST_INDEX_MIN))
        return true;
    turn->over = --preload->limit == 0;
    return guest_visit(&turn->guest, entry->key, fact, error);
}

static bool give_block(Turn *turn, Bytes block, Error *error) {
    Rules rules = turn->preload->rules;
    for (Entry fact; !turn->over && block_next(&block, turn->manifest, rules, &fact);) {
        if (!give(turn, &fact, error))
            return false;
    }
    return true;
}

static bool visit_record(void *context, const Entry *entry, Error *error) {
    Turn *turn = context;
    Preload *preload = turn->preload;
    if (!turn->effort) {
        turn->over = turn->paused = true;
        preload->next_size = entry->key.size;
        memcpy(preload->next, entry->key.bytes, entry->key.size);
        return true;
    }
    if (preload->stage != PRELOAD_COSTLY)
        return give(turn, entry, error);
    turn->over = entry->key.bytes[0] != preload->rules;
    return give_block(turn, entry->payload, error);
}

static bool scan(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    bool costly = preload->stage == PRELOAD_COSTLY;
    if (costly && !preload->next_size)
        preload->next[preload->next_size++] = (uint8_t)preload->rules;
    Scan records = {visit_record, turn, {preload->next, preload->next_size}, &turn->over};
    if (!txn_scan(txn, costly ? SECTION_COST_INDEX : turn->section, records, error))
        return false;
    if (!turn->paused) {
        preload->stage = costly ? PRELOAD_CHEAP : PRELOAD_PUT_OFF;
        preload->next_size = 0;
    }
    return true;
}

static Ring journal_ring(const Turn *turn) {
    return (Ring){turn->preload->rules, false, turn->store->journal.ring.slots};
}

static bool read_ring(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    bool is_wal = preload->stage == PRELOAD_PUT_OFF;
    Ring ring = is_wal ? store_wal_ring(turn->store, preload->rules) : journal_ring(turn);
    uint64_t *first = is_wal ? &preload->put_off_next : &preload->journal_start;
    uint64_t *end = is_wal ? &preload->put_off_end : &preload->journal_end;
    for (Bytes block; *first < *end && turn->effort && !turn->over;) {
        if (!journal_read(txn, ring, is_wal ? (*first)++ : --*end, &block, error) ||
            !give_block(turn, block, error))
            return false;
    }
    if (*first == *end)
        preload->stage++;
    return true;
}

static bool begin(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    uint64_t count = manifest_count(&txn->manifest, turn->section);
    preload->whole = count <= preload->limit;
    preload->stage = preload->claims || (preload->whole && count <= preload->in_order)
                         ? PRELOAD_ALL
                         : PRELOAD_COSTLY;
    if (preload->claims && !txn->manifest.mixed_imports) { /* then no block holds any */
        preload->stage = count ? PRELOAD_ALL : PRELOAD_DONE;
        return true;
    }
    return journal_range(txn, store_wal_ring(turn->store, preload->rules), &preload->put_off_next,
                         &preload->put_off_end, error) &&
           journal_range(txn, journal_ring(turn), &preload->journal_start, &preload->journal_end,
                         error);
}

static bool take_turn(Txn *txn, void *context, Error *error) {
    Turn *turn = context;
    Preload *preload = turn->preload;
    turn->manifest = &txn->manifest;
    if (preload->stage == PRELOAD_NEW && !begin(txn, turn, error))
        return false;
    PreloadStage stage = preload->stage;
    bool done = !preload->limit || stage == PRELOAD_DONE ||
                (stage >= PRELOAD_PUT_OFF ? read_ring : scan)(txn, turn, error);
    if (!preload->limit) {
        preload->whole &= stage >= PRELOAD_JOURNAL;
        preload->stage = PRELOAD_DONE;
    }
    return done;
}

bool store_preload_some(Store *store, Preload *preload, uint64_t effort, Error *error) {
    Turn turn = {.store = store,
                 .preload = preload,
                 .section = preload->claims ? SECTION_CLAIMS : section_of_facts(preload->rules),
                 .guest = {preload->visit, preload->context, false},
                 .effort = effort};
    if (preload->claims && preload->rules != RULES_NORMAL) {
        preload->stage = PRELOAD_DONE;
        return true;
    }
    return store_sweep(store, take_turn, &turn, error) ||
           (!turn.guest.refused && store_blame(store->path.text, error));
}

bool store_preload(Store *store, Rules rules, uint64_t limit, FactVisitor *visit, void *context,
                   Error *error) {
    Preload preload = {
        .rules = rules, .limit = limit, .in_order = limit, .visit = visit, .context = context};
    while (preload.stage < PRELOAD_JOURNAL) {
        if (!store_preload_some(store, &preload, UINT64_MAX, error))
            return false;
    }
    return true;
}
