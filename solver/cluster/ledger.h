/* The facts that a run keeps, on their way to the database. Commits run on a thread of their own,
 * so that neither a search nor the workers wait for the disk. */
#ifndef SPROUTS_CLUSTER_LEDGER_H
#define SPROUTS_CLUSTER_LEDGER_H

#include <pthread.h>
#include <stdatomic.h>

#include "cluster/protocol.h"
#include "store/store.h"

typedef struct {
    Store *store; /* NULL to keep nothing */
    Rules rules;
    size_t queue_limit; /* in bytes */
    uint8_t keep_cost;  /* the least cost of a "not k" fact that is kept, when the load is light */
    bool sheds;         /* whether the floor may rise; a lone search can wait instead */
    double committed;   /* when the last whole commit began; at first, when the run did */
    /* The rest is zeroed at first. */
    uint64_t facts;
    uint64_t facts_at_commit;
    uint8_t load; /* how far the floor is raised */
    Packer queue;
    struct Commit {
        Packer facts, frontier;
        StoreJob job;
        double began, seconds;
        bool ok;
        Error error;
        atomic_bool done;
    } commit;
    pthread_t thread;
    bool running, threaded, failed;
} Ledger;

/* Waits for a running commit. */
void ledger_free(Ledger *ledger);

/* The floor rises while facts come faster than the disk and the network should take them. */
Floor ledger_floor(const Ledger *ledger);

void ledger_put(Ledger *ledger, Key key, Fact fact);

/* Whether it is time to call ledger_commit(). */
bool ledger_due(const Ledger *ledger);

/* Starts a commit of the queue, after the one before, and takes over the frontier's bytes. Unless
 * it is in the `background`, it has ended on return. */
bool ledger_commit(Ledger *ledger, const StoreJob *job, Packer *frontier, bool background,
                   Error *error);

/* Both fail if any commit has. After the second, and after the first if `running` is then false,
 * the store is free to use. */
bool ledger_poll(Ledger *ledger, Error *error);
bool ledger_wait(Ledger *ledger, Error *error);

#endif
