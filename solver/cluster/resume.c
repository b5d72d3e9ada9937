/* What a run takes from its database before it searches. */
#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/run.h"

enum {
    PRELOAD_DEFAULT = 5000000, /* some seconds' worth */
    BYTES_A_FACT = 192,        /* of a lone search's memory, leaving its table room for new ones */
    ATTEND_EVERY = 4096,
};

typedef struct {
    Cluster *cluster;
    uint64_t count;
} Preload;

static bool preload_fact(void *context, Key key, Fact fact, Error *error) {
    Preload *preload = context;
    Cluster *cluster = preload->cluster;
    bool ok = run_spread(cluster, key, fact);
    if (ok && ++preload->count % ATTEND_EVERY == 0) {
        if (cluster->master && !master_attend(cluster->master, error))
            return false;
        ok = run_attend(cluster);
    }
    if (!ok)
        *error = cluster->failure;
    return ok;
}

/* A fact that was not preloaded is looked up when the tree comes to it, unless that would mean
 * waiting for a commit. */
static void recall(void *context, const Key *keys, size_t count) {
    Cluster *cluster = context;
    Store *store = cluster_idle_store(cluster);
    if (!store || cluster->failed)
        return;
    Error error;
    Fact *facts = alloc_zeroed(count, sizeof *facts);
    if (!store_get_many(store, cluster->setup.rules, keys, count, facts, &error))
        run_fail(cluster, &error);
    for (size_t i = 0; i < count && !cluster->failed; i++)
        (void)run_spread(cluster, keys[i], facts[i]);
    free(facts);
}

static bool load_frontier(Cluster *cluster, Error *error) {
    uint8_t *bytes;
    size_t size;
    if (!store_frontier(cluster->setup.store, cluster->setup.rules, &bytes, &size, error))
        return false;
    if (size)
        search_load_frontier(cluster->search, bytes, size);
    if (size && size <= FRONTIER_SIZE && cluster->master)
        master_send_frontier(cluster->master, (Bytes){bytes, size});
    free(bytes);
    return true;
}

bool run_resume(Cluster *cluster) {
    if (cluster->resumed || !cluster->setup.store)
        return true;
    cluster->resumed = true;
    uint64_t limit = cluster->master ? table_capacity(host_table(cluster->team.host)) / 2
                                     : cluster->plan.search / BYTES_A_FACT;
    uint64_t most = cluster->setup.preload ? cluster->setup.preload : PRELOAD_DEFAULT;
    limit = limit < most ? limit : most;
    Preload preload = {cluster, 0};
    Error error;
    if (!ledger_wait(&cluster->ledger, &error))
        return run_fail(cluster, &error);
    cluster->loading = true;
    bool ok = store_preload(cluster->setup.store, cluster->setup.rules, limit, preload_fact,
                            &preload, &error);
    cluster->loading = false;
    if (!ok || !load_frontier(cluster, &error))
        return run_fail(cluster, &error);
    if (preload.count >= limit && cluster->master)
        master_watch_splits(cluster->master, recall, cluster);
    return true;
}
