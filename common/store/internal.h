/* What the files that implement the store share, and its users do not need. */
#ifndef SPROUTS_STORE_INTERNAL_H
#define SPROUTS_STORE_INTERNAL_H

#include "store/store.h"
#include "store/wal.h"
#include "store/wal_index.h"
#include "store/working_copy.h"

struct Store {
    Path path;
    Environment *environment;
    Access access;
    StorePoll poll; /* while it opens */
    bool holds_signals, trusts_claims;
    /* On shared storage: */
    bool shared;
    WorkingCopy *copy; /* a writer's */
    bool lasting;      /* a reader has a private copy of the published file */
    double reopen_at;  /* when a reader next looks for a newer file */
    WalIndex indexes[RULES_COUNT];
    Answerer *answerers[RULES_COUNT]; /* made when needed */
    /* For the next commit: */
    Batch queue;
    Wal wal;
    bool puts_off; /* the log has one writer, the first of the process */
    struct {
        Ring ring;
        Buffer items;
    } journal;
    Buffer histories[RULES_COUNT];
    uint32_t first_versions[SECTION_CLAIMS + 1]; /* of store_rekey(), for sections still empty */
};

/* Names the database in `error`, and returns false. */
bool store_blame(const char *path, Error *error);

/* Run `work` on the latest commit; a sweep is one that reads much of the file. Only a read may
 * run it again. Neither names the database in an error. */
bool store_read(Store *store, TxnWork *work, void *context, Error *error);
bool store_sweep(Store *store, TxnWork *work, void *context, Error *error);

/* Commits `work`. */
bool store_write(Store *store, TxnWork *work, void *context, Error *error);

/* Brings what is committed to shared storage now, if the database is there. */
bool store_publish(Store *store, Error *error);

/* The ring of a rule set's write-ahead log. */
static inline Ring store_wal_ring(const Store *store, Rules rules) {
    return (Ring){rules, true, store->wal.ring.slots};
}

/* A caller's visitor. Its faults are not the file's, and its errors are not the database's. */
typedef struct {
    FactVisitor *visit;
    void *context;
    bool refused;
} Guest;

bool guest_visit(Guest *guest, Key key, Fact fact, Error *error);

/* All that a section and the write-ahead log say of a key. */
bool store_look_up(Store *store, Txn *txn, Section section, Key key, Fact *fact, Error *error);

#endif
