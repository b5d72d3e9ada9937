#include "cluster/ledger.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"

/* The first commit comes early, to show `status` the job, but not so early that a short solve pays
 * for two. The interval leaves a commit two seconds to end within five of the one before. */
#define FIRST_COMMIT_SECONDS 0.5
#define COMMIT_SECONDS 3.0
#define FACTS_A_SECOND_MAX 100000.0

/* A large frontier is saved so seldom that it takes little of the disk's time and the master's. */
#define FRONTIER_BYTES_A_SECOND 100e3
#define FRONTIER_REST 200

enum {
    LOAD_MAX = 24,
    URGENT_COST = 8, /* 128 expansions */
    /* Up to so many stored facts, rewriting all their pages is quick. Of the facts beyond, this
     * part may wait, which brings a dozen or more to a page. */
    SMALL_DATABASE = 100000,
    BACKLOG_PART = 4,
};

static void pending_free(Pending *pending) {
    free(pending->urgent.bytes);
    free(pending->kept.bytes);
    free(pending->notes.bytes);
}

void ledger_free(Ledger *ledger) {
    Error ignored;
    (void)ledger_wait(ledger, &ignored);
    pending_free(&ledger->pending);
    pending_free(&ledger->commit.facts);
}

Floor ledger_floor(const Ledger *ledger) {
    return (Floor){ledger->load, (uint8_t)(ledger->keep_cost + ledger->load),
                   ledger->store && !ledger->flooded};
}

static void put(Ledger *ledger, Packer *packer, Key key, Fact fact) {
    ledger->facts++;
    if (ledger->store)
        wire_put_fact(packer, key, fact);
}

void ledger_put(Ledger *ledger, Key key, Fact fact) {
    Pending *pending = &ledger->pending;
    put(ledger, fact.cost >= URGENT_COST ? &pending->urgent : &pending->kept, key, fact);
}

void ledger_put_urgent(Ledger *ledger, Key key, Fact fact) {
    put(ledger, &ledger->pending.urgent, key, fact);
}

static bool takes_notes(const Ledger *ledger) {
    return ledger->store && ledger->pending.notes.size < ledger->memory.notes;
}

void ledger_note(Ledger *ledger, Key key, Fact fact) {
    if (takes_notes(ledger))
        wire_put_fact(&ledger->pending.notes, key, fact);
}

void ledger_note_packed(Ledger *ledger, Unpacker facts) {
    if (takes_notes(ledger))
        wire_put(&ledger->pending.notes, facts.bytes, facts.size);
}

bool ledger_due(const Ledger *ledger) {
    const Pending *pending = &ledger->pending;
    if (!ledger->store || pending->urgent.size + pending->kept.size >= ledger->memory.queue)
        return ledger->store;
    bool early = ledger->commit.began == 0 || !takes_notes(ledger);
    return !ledger->running &&
           clock_now() - ledger->committed >= (early ? FIRST_COMMIT_SECONDS : COMMIT_SECONDS);
}

static void hand_over(const Ledger *ledger, Packer *packer, FactTaker *take) {
    Key key;
    Fact fact;
    for (Unpacker facts = wire_unpack(packer); wire_get_fact(&facts, &key, &fact);)
        take(ledger->store, ledger->rules, key, fact);
    packer->size = 0;
}

static bool queue_facts(Ledger *ledger, Error *error) {
    struct Commit *commit = &ledger->commit;
    StoreSummary summary;
    if (!store_summary(ledger->store, &summary, error))
        return false;
    uint64_t stored = summary.facts[ledger->rules];
    size_t backlog = 0;
    if (commit->kind != COMMIT_LAST && stored > SMALL_DATABASE)
        backlog = (stored - SMALL_DATABASE) / BACKLOG_PART;
    hand_over(ledger, &commit->facts.notes, store_put_journal);
    hand_over(ledger, &commit->facts.kept, backlog ? store_put_later : store_put);
    hand_over(ledger, &commit->facts.urgent, store_put);
    return commit->kind == COMMIT_HASTY ||
           store_release(ledger->store, ledger->rules, backlog, ledger->memory.backlog, error);
}

/* The caller frees the bytes, which are NULL if no frontier is due. */
static Bytes take_frontier(Ledger *ledger) {
    struct Commit *commit = &ledger->commit;
    if (!commit->frontier || (commit->kind != COMMIT_LAST && commit->began < commit->frontier_due))
        return (Bytes){0};
    double start = clock_thread_cpu();
    uint8_t *bytes = alloc_resize(NULL, ledger->memory.frontier, 1);
    size_t size = search_save_frontier(commit->frontier, bytes, ledger->memory.frontier);
    commit->frontier_due = commit->began + (double)size / FRONTIER_BYTES_A_SECOND +
                           (clock_thread_cpu() - start) * FRONTIER_REST;
    return (Bytes){bytes, size};
}

static void *write_commit(void *context) {
    Ledger *ledger = context;
    struct Commit *commit = &ledger->commit;
    double start = clock_thread_cpu();
    Bytes frontier = take_frontier(ledger);
    commit->ok = queue_facts(ledger, &commit->error) &&
                 store_commit(ledger->store, &commit->job, frontier, &commit->error);
    free((void *)frontier.bytes);
    commit->seconds = clock_now() - commit->began;
    commit->cpu_seconds = clock_thread_cpu() - start;
    commit->done = true;
    return NULL;
}

/* Each step of the floor leaves out about half of the facts. */
static void adjust_load(Ledger *ledger) {
    double interval = clock_now() - ledger->committed;
    double load = (double)(ledger->facts - ledger->facts_at_commit) / interval / FACTS_A_SECOND_MAX;
    ledger->flooded = ldexp(load, ledger->load) >= 1;
    if (load < ledger->commit.seconds / COMMIT_SECONDS * 2)
        load = ledger->commit.seconds / COMMIT_SECONDS * 2;
    if (load < 0.3 && ledger->load)
        ledger->load--;
    for (unsigned times = (unsigned)load; times && ledger->load < LOAD_MAX; times /= 2)
        ledger->load++;
    ledger->facts_at_commit = ledger->facts;
}

bool ledger_commit(Ledger *ledger, CommitKind kind, const StoreJob *job, const Search *frontier,
                   Error *error) {
    if (!ledger_wait(ledger, error))
        return false;
    if (ledger->sheds)
        adjust_load(ledger);
    struct Commit *commit = &ledger->commit;
    Pending empty = commit->facts;
    commit->facts = ledger->pending;
    ledger->pending = empty;
    commit->kind = kind;
    commit->frontier = frontier;
    commit->job = *job;
    commit->began = clock_now();
    commit->done = false;
    ledger->running = true;
    ledger->threaded =
        kind != COMMIT_HASTY && pthread_create(&ledger->thread, NULL, write_commit, ledger) == 0;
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
        ledger->cpu_seconds += ledger->commit.cpu_seconds;
    }
    if (ledger->failed)
        *error = ledger->commit.error;
    return !ledger->failed;
}

bool ledger_poll(Ledger *ledger, Error *error) {
    return (ledger->running && !ledger->commit.done) || ledger_wait(ledger, error);
}
