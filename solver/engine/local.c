/* The back end that searches in this process. */
#include <stdlib.h>

#include "base/alloc.h"
#include "engine/backend.h"

/* A long step is searched in slices, to show how far it is between them. Each slice chooses its
 * path again from the root, which wastes work, so they are long. */
enum { SLICE_EXPANSIONS = 1000000 };

typedef struct {
    Backend backend;
    BackendSetup setup;
    Search *search;
    ProofNumbers proof;
    size_t children, open;
} Local;

static Search *start(Backend *backend, const BackendSetup *setup, Error *error) {
    Local *local = (Local *)backend;
    size_t bound = setup->memory ? setup->memory : memory_default(1, false);
    if (!memory_check(bound, false, error))
        return NULL;
    MemoryPlan plan = memory_plan(bound, ROLE_ALONE);
    local->setup = *setup;
    setup->commits->memory = plan.commit;
    SearchSetup search = setup->search;
    search.memory = plan.search;
    return local->search = search_create(&search);
}

static void destroy(Backend *backend) {
    search_destroy(((Local *)backend)->search);
    free(backend);
}

static void count_child(void *context, const Child *child) {
    (void)child;
    Local *local = context;
    if (local->children < ++local->open)
        local->children = local->open;
}

static bool prove(Backend *backend, Couple couple, uint64_t budget, Fact *fact, Error *error) {
    Local *local = (Local *)backend;
    Search *search = local->search;
    local->children = local->open = 0;
    local->proof = (ProofNumbers){0};
    for (uint64_t first = search_expansions(search), spent = 0;;) {
        uint64_t slice = budget - spent < SLICE_EXPANSIONS ? budget - spent : SLICE_EXPANSIONS;
        bool ok = search_run(search, couple, slice, &local->proof, error);
        *fact = search_fact(search, couple.key);
        spent = search_expansions(search) - first;
        if (!ok || spent >= budget || fact_outcome(*fact, couple.heap) != OUTCOME_UNKNOWN ||
            !local->setup.search.poll(local->setup.search.context))
            return ok;
        local->open = 0;
        if (!search_children(search, couple, count_child, local, error))
            return false;
    }
}

static void report(const Backend *backend, EngineReport *report) {
    const Local *local = (const Local *)backend;
    report->hosts = 1;
    report->children = local->children;
    report->open = local->open;
    report->proof = local->proof;
}

Backend *local_backend_create(void) {
    Local *local = alloc_zeroed(1, sizeof *local);
    local->backend =
        (Backend){.start = start, .destroy = destroy, .prove = prove, .report = report};
    return &local->backend;
}
