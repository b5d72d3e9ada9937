/* A short solve, which the build runs once so that the compiler learns what is hot. */
#include <stdio.h>

#include "search/plan.h"

enum { NORMAL_SPOTS = 18, MISERE_SPOTS = 14, MEMORY = 64 << 20, EXPANSIONS = 20000 };

static bool solve(Rules rules, unsigned spots, Error *error) {
    Search *search = search_create(&(SearchSetup){.rules = rules, .memory = MEMORY});
    Position start = position_start(spots);
    Plan *plan = plan_create(search, &start, false);
    bool ok = plan_run(plan, EXPANSIONS, error);
    plan_destroy(plan);
    position_free(&start);
    search_destroy(search);
    return ok;
}

int main(void) {
    Error error;
    if (solve(RULES_NORMAL, NORMAL_SPOTS, &error) && solve(RULES_MISERE, MISERE_SPOTS, &error))
        return STATUS_OK;
    (void)fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
