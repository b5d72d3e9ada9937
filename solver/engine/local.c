/* The back end that searches in this process. */
#include <stdlib.h>

#include "base/alloc.h"
#include "engine/backend.h"

typedef struct {
    Backend backend;
    Search *search;
    ProofNumbers proof;
} Local;

static Search *start(Backend *backend, const BackendSetup *setup, Error *error) {
    size_t bound = setup->memory ? setup->memory : memory_default(1, false);
    if (!memory_check(bound, false, error))
        return NULL;
    MemoryPlan plan = memory_plan(bound, ROLE_ALONE);
    setup->commits->memory = plan.commit;
    SearchSetup search = setup->search;
    search.memory = plan.search;
    return ((Local *)backend)->search = search_create(&search);
}

static void destroy(Backend *backend) {
    search_destroy(((Local *)backend)->search);
    free(backend);
}

static bool prove(Backend *backend, Couple couple, uint64_t budget, Fact *fact, Error *error) {
    Local *local = (Local *)backend;
    bool ok = search_run(local->search, couple, budget, &local->proof, error);
    *fact = search_fact(local->search, couple.key);
    return ok;
}

static void report(const Backend *backend, EngineReport *report) {
    report->hosts = 1;
    report->proof = ((const Local *)backend)->proof;
}

Backend *local_backend_create(void) {
    Local *local = alloc_zeroed(1, sizeof *local);
    local->backend =
        (Backend){.start = start, .destroy = destroy, .prove = prove, .report = report};
    return &local->backend;
}
