/* A short solve, which the build runs once so that the compiler learns what is hot. */
#include <stdio.h>

#include "search/plan.h"

enum { SPOTS = 18, MEMORY = 64 << 20, EXPANSIONS = 40000 };

int main(void) {
    Search *search = search_create(&(SearchSetup){.memory = MEMORY});
    Position start = position_start(SPOTS);
    Plan *plan = plan_create(search, &start, false);
    Error error;
    bool ok = plan_run(plan, EXPANSIONS, &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    plan_destroy(plan);
    position_free(&start);
    search_destroy(search);
    return ok ? STATUS_OK : (int)error.status;
}
