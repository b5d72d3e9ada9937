#include "play/oracle.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "game/misere/misere.h"
#include "search/plan.h"

/* The costliest facts of the database, which save the most search. */
enum { PRELOAD_FACTS = 500000 };

#define GRACE_SECONDS 0.5

struct Oracle {
    pthread_mutex_t turn;
    Store *store;
    size_t memory;
    Rules rules;
    Search *search; /* for `rules`; NULL until needed */
    Misere *misere; /* beside a misere search: small lands' trees take milliseconds to work out */
    Patience patience;
    bool outgrown; /* this turn's position is too large to search */
    bool failed;
    Error failure;
};

Oracle *oracle_create(Store *store, size_t memory) {
    Oracle *oracle = alloc_zeroed(1, sizeof *oracle);
    pthread_mutex_init(&oracle->turn, NULL);
    oracle->store = store;
    oracle->memory = memory < SEARCH_MEMORY_MIN ? SEARCH_MEMORY_MIN : memory;
    return oracle;
}

static void forget(Oracle *oracle) {
    if (oracle->search)
        search_destroy(oracle->search);
    oracle->search = NULL;
    misere_destroy(oracle->misere);
    oracle->misere = NULL;
}

void oracle_destroy(Oracle *oracle) {
    forget(oracle);
    store_close(oracle->store);
    pthread_mutex_destroy(&oracle->turn);
    free(oracle);
}

static bool lasts(const Patience *patience) {
    return clock_now() < patience->deadline &&
           !(patience->gone && patience->gone(patience->context));
}

bool oracle_has_time(const Oracle *oracle) {
    return !oracle->failed && !oracle->outgrown && lasts(&oracle->patience);
}

void oracle_hurry(Oracle *oracle, double seconds) {
    oracle->patience.deadline = fmin(oracle->patience.deadline, clock_now() + seconds);
}

bool oracle_is_overdue(const Oracle *oracle) {
    return clock_now() > oracle->patience.deadline + GRACE_SECONDS;
}

static bool poll_time(void *oracle) {
    return oracle_has_time(oracle);
}

static bool add_fact(void *search, Key key, Fact fact, Error *error) {
    return search_add_fact(search, key, fact, error);
}

static void start_search(Oracle *oracle, Rules rules) {
    forget(oracle);
    oracle->rules = rules;
    oracle->search = search_create(&(SearchSetup){
        .rules = rules, .memory = oracle->memory, .poll = poll_time, .context = oracle});
    if (rules_misere(rules))
        oracle->misere = misere_create(rules, MISERE_MEMORY);
    if (oracle->store)
        oracle->failed = !store_preload(oracle->store, rules, PRELOAD_FACTS, add_fact,
                                        oracle->search, &oracle->failure);
}

bool oracle_begin(Oracle *oracle, Rules rules, Patience patience, Error *error) {
    while (pthread_mutex_trylock(&oracle->turn) != 0) {
        if (!lasts(&patience))
            return error_set(error, STATUS_STOPPED, "the computer is busy with another game");
        clock_sleep(0.005);
    }
    oracle->patience = patience;
    if (!oracle->search || rules != oracle->rules)
        start_search(oracle, rules);
    return true;
}

bool oracle_end(Oracle *oracle, Error *error) {
    bool failed = oracle->failed;
    if (failed) {
        error_set(error, STATUS_FAILURE, "%s", oracle->failure.message);
        store_close(oracle->store);
        oracle->store = NULL;
    }
    if (failed || oracle->outgrown)
        forget(oracle);
    oracle->failed = oracle->outgrown = false;
    pthread_mutex_unlock(&oracle->turn);
    return !failed;
}

/* What the database has on a key goes to the search too, which would else prove it again. */
static Fact look_up(void *context, Key key) {
    Oracle *oracle = context;
    Fact stored = {0};
    if (oracle->store && !oracle->failed)
        oracle->failed = !store_get(oracle->store, oracle->rules, key, &stored, &oracle->failure);
    if (!oracle->failed && !fact_is_empty(stored))
        oracle->failed = !search_add_fact(oracle->search, key, stored, &oracle->failure);
    return search_fact(oracle->search, key);
}

Answer oracle_known(Oracle *oracle, const Position *position) {
    if (!oracle->misere || !position->count)
        return answer_position(position, oracle->rules, look_up, oracle);
    MisereSum whole = misere_sum(oracle->misere, position);
    return (Answer){fact_outcome(look_up(oracle, whole.key), whole.odd), -1};
}

/* Only a limit of size clears the database of blame: any other error of the search, such as a
 * contradiction, may come from its facts. */
static void note_search_error(Oracle *oracle) {
    oracle->outgrown = oracle->failure.too_large;
    oracle->failed = !oracle->outgrown;
}

Answer oracle_solve(Oracle *oracle, const Position *position, bool nimber, uint64_t budget) {
    Answer answer = oracle_known(oracle, position);
    bool settled = nimber ? answer.nimber >= 0 : answer.outcome != OUTCOME_UNKNOWN;
    if (settled || !oracle_has_time(oracle))
        return answer;
    Plan *plan = plan_create(oracle->search, position, nimber);
    if (!plan_run(plan, budget, &oracle->failure))
        note_search_error(oracle);
    answer = plan_answer(plan);
    plan_destroy(plan);
    return answer;
}

static double couple_loss_chance(Oracle *oracle, Couple couple) {
    ProofNumbers proof = search_proof(oracle->search, couple);
    return proof.win / (proof.win + proof.loss);
}

double oracle_loss_chance(Oracle *oracle, const Position *position) {
    if (oracle->misere) {
        MisereSum whole = misere_sum(oracle->misere, position);
        return couple_loss_chance(oracle, (Couple){whole.key, whole.odd});
    }
    const Key *largest = NULL;
    unsigned heap = 0;
    for (const Key *land = position->lands; land < position->lands + position->count; land++) {
        Fact fact = search_fact(oracle->search, *land);
        if (fact.exact) {
            heap ^= fact.nimber;
            continue;
        }
        const Key *smaller = land;
        if (!largest || land->size > largest->size) {
            smaller = largest;
            largest = land;
        }
        if (smaller)
            heap ^= search_nimber_guess(oracle->search, *smaller);
    }
    if (!largest)
        return heap == 0;
    return couple_loss_chance(oracle, (Couple){*largest, heap});
}
