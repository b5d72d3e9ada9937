/* Reading as many facts as a search has room for, in turns. */
#include "store/cost_index.h"
#include "store/format/block.h"
#include "store/internal.h"
#include "store/journal.h"
#include "store/lmdb/fault_guard.h"

typedef struct {
    Preload *preload;
    Ring ring;
    uint64_t effort; /* the facts that this turn may yet read */
    bool over;       /* the scan under way is to end */
    bool paused;     /* and the next turn goes on with it */
    bool refused;    /* the error is the visitor's own */
} Turn;

static void spend(Turn *turn) {
    turn->effort -= turn->effort > 0;
}

static bool give(Turn *turn, const Entry *fact, Error *error) {
    Preload *preload = turn->preload;
    turn->over = --preload->limit == 0;
    turn->refused =
        !preload->visit(preload->context, fact->key, entry_unpack_fact(fact->payload), error);
    return !turn->refused;
}

static bool give_block(Turn *turn, Bytes block, Error *error) {
    for (Entry fact; !turn->over && block_next(&block, turn->preload->rules, &fact); spend(turn)) {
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
    if (preload->stage == PRELOAD_COSTLY) {
        turn->over = entry->key.bytes[0] != preload->rules;
        return give_block(turn, entry->payload, error);
    }
    spend(turn);
    bool given =
        preload->stage == PRELOAD_CHEAP && entry_unpack_fact(entry->payload).cost >= COSTLY_MIN;
    return given || give(turn, entry, error);
}

static bool scan(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    bool costly = preload->stage == PRELOAD_COSTLY;
    if (costly && !preload->next_size)
        preload->next[preload->next_size++] = (uint8_t)preload->rules;
    Scan records = {visit_record, turn, {preload->next, preload->next_size}, &turn->over};
    if (!txn_scan(txn, costly ? SECTION_COSTLY : section_of_facts(preload->rules), records, error))
        return false;
    if (!turn->paused) {
        preload->stage = costly ? PRELOAD_CHEAP : PRELOAD_JOURNAL;
        preload->next_size = 0;
    }
    return true;
}

static bool read_journal(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    while (preload->journal_end > preload->journal_start && turn->effort && !turn->over) {
        Bytes block;
        if (!journal_read(txn, turn->ring, --preload->journal_end, &block, error))
            return false;
        FaultGuard *guard = fault_guard_suspend(); /* a fault in the visitor is no damage */
        bool going = give_block(turn, block, error);
        fault_guard_resume(guard);
        if (!going)
            return false;
    }
    if (preload->journal_end == preload->journal_start)
        preload->stage = PRELOAD_DONE;
    return true;
}

static bool begin(Txn *txn, Turn *turn, Error *error) {
    Preload *preload = turn->preload;
    uint64_t count = txn->manifest.counts[section_of_facts(preload->rules)];
    preload->stage =
        count <= preload->limit && count <= preload->in_order ? PRELOAD_ALL : PRELOAD_COSTLY;
    preload->whole = count <= preload->limit;
    if (!journal_count(txn, turn->ring, COUNT_WRITTEN, &preload->journal_end, error))
        return false;
    if (preload->journal_end > turn->ring.slots)
        preload->journal_start = preload->journal_end - turn->ring.slots;
    return true;
}

static bool take_turn(Txn *txn, void *context, Error *error) {
    Turn *turn = context;
    Preload *preload = turn->preload;
    if (preload->stage == PRELOAD_NEW && !begin(txn, turn, error))
        return false;
    PreloadStage stage = preload->stage;
    bool done = !preload->limit || (stage == PRELOAD_JOURNAL ? read_journal(txn, turn, error)
                                                             : scan(txn, turn, error));
    if (!preload->limit) {
        preload->whole &= stage == PRELOAD_JOURNAL;
        preload->stage = PRELOAD_DONE;
    }
    return done;
}

bool store_preload_some(Store *store, Preload *preload, uint64_t effort, Error *error) {
    Turn turn = {.preload = preload,
                 .ring = {preload->rules, false, store->journal.ring.slots},
                 .effort = effort};
    return environment_sweep(store->environment, take_turn, &turn, error) ||
           (!turn.refused && store_blame(store->path.text, error));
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

bool store_each(Store *store, Rules rules, FactVisitor *visit, void *context, Error *error) {
    return store_preload(store, rules, UINT64_MAX, visit, context, error);
}
