#include "cluster/ledger.h"

#include <stdlib.h>

#include "base/clock.h"

/* The first commit comes early, to show `status` the job, but not so early that a short solve pays
 * for two. The interval leaves a commit two seconds to end within five of the one before. */
#define FIRST_COMMIT_SECONDS 0.5
#define COMMIT_SECONDS 3.0
#define FACTS_A_SECOND_MAX 100000.0

enum { LOAD_MAX = 24 };

void ledger_free(Ledger *ledger) {
    Error ignored;
    (void)ledger_wait(ledger, &ignored);
    free(ledger->queue.bytes);
    free(ledger->commit.facts.bytes);
}

Floor ledger_floor(const Ledger *ledger) {
    return (Floor){ledger->load, (uint8_t)(ledger->keep_cost + ledger->load)};
}

void ledger_put(Ledger *ledger, Key key, Fact fact) {
    ledger->facts++;
    if (ledger->store)
        wire_put_fact(&ledger->queue, key, fact);
}

static bool is_full(const Ledger *ledger) {
    return ledger->queue.size >= ledger->queue_limit;
}

bool ledger_due(const Ledger *ledger) {
    if (!ledger->store || is_full(ledger))
        return ledger->store;
    double wait = ledger->commit.began > 0 ? COMMIT_SECONDS : FIRST_COMMIT_SECONDS;
    return !ledger->running && clock_now() - ledger->committed >= wait;
}

static void *write_commit(void *context) {
    Ledger *ledger = context;
    struct Commit *commit = &ledger->commit;
    Key key;
    Fact fact;
    for (Unpacker facts = wire_unpack(&commit->facts); wire_get_fact(&facts, &key, &fact);)
        store_put(ledger->store, ledger->rules, key, fact);
    Bytes frontier = {commit->frontier.bytes, commit->frontier.size};
    commit->ok = store_commit(ledger->store, &commit->job, frontier, &commit->error);
    free(commit->frontier.bytes);
    commit->seconds = clock_now() - commit->began;
    commit->done = true;
    return NULL;
}

/* Each step of the floor leaves out about half of the facts. */
static void adjust_load(Ledger *ledger) {
    double interval = clock_now() - ledger->committed;
    double load = (double)(ledger->facts - ledger->facts_at_commit) / interval / FACTS_A_SECOND_MAX;
    if (load < ledger->commit.seconds / COMMIT_SECONDS * 2)
        load = ledger->commit.seconds / COMMIT_SECONDS * 2;
    if (load < 0.3 && ledger->load)
        ledger->load--;
    for (unsigned times = (unsigned)load; times && ledger->load < LOAD_MAX; times /= 2)
        ledger->load++;
    ledger->facts_at_commit = ledger->facts;
}

bool ledger_commit(Ledger *ledger, const StoreJob *job, Packer *frontier, bool background,
                   Error *error) {
    if (!ledger_wait(ledger, error)) {
        free(frontier->bytes);
        return false;
    }
    if (ledger->sheds)
        adjust_load(ledger);
    struct Commit *commit = &ledger->commit;
    Packer empty = {.bytes = commit->facts.bytes, .capacity = commit->facts.capacity};
    commit->facts = ledger->queue;
    ledger->queue = empty;
    commit->frontier = *frontier;
    commit->job = *job;
    commit->began = clock_now();
    commit->done = false;
    ledger->running = true;
    ledger->threaded =
        background && pthread_create(&ledger->thread, NULL, write_commit, ledger) == 0;
    if (!ledger->threaded)
        (void)write_commit(ledger);
    return ledger_poll(ledger, error);
}

bool ledger_wait(Ledger *ledger, Error *error) {
    if (ledger->running) {
        if (ledger->threaded)
            (void)pthread_join(ledger->thread, NULL);
        ledger->running = false;
        ledger->failed = !ledger->commit.ok;
        ledger->committed = ledger->commit.began;
    }
    if (ledger->failed)
        *error = ledger->commit.error;
    return !ledger->failed;
}

bool ledger_poll(Ledger *ledger, Error *error) {
    return (ledger->running && !ledger->commit.done) || ledger_wait(ledger, error);
}
