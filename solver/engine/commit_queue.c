#include "engine/commit_queue.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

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
    SHEDDING_MAX = 24,
    URGENT_COST = 8, /* 128 expansions */
    /* Up to so many stored facts, rewriting all their pages is quick. Of the facts beyond, this
     * part may wait, which brings a dozen or more to a page. */
    SMALL_DATABASE = 100000,
    BACKLOG_PART = 4,
};

static void pending_free(Pending *pending) {
    free(pending->urgent.bytes);
    free(pending->kept.bytes);
    free(pending->journal.bytes);
}

void commit_queue_free(CommitQueue *commits) {
    Error ignored;
    (void)commit_queue_wait(commits, &ignored);
    pending_free(&commits->pending);
    pending_free(&commits->commit.facts);
}

KeepThreshold commit_queue_threshold(const CommitQueue *commits) {
    return (KeepThreshold){commits->shedding, (uint8_t)(commits->keep_cost + commits->shedding),
                           commits->store && !commits->overloaded};
}

static void put(CommitQueue *commits, Buffer *buffer, Key key, Fact fact) {
    commits->facts++;
    if (commits->store)
        wire_put_fact(buffer, key, fact);
}

void commit_queue_put(CommitQueue *commits, Key key, Fact fact) {
    Pending *pending = &commits->pending;
    put(commits, fact.cost >= URGENT_COST ? &pending->urgent : &pending->kept, key, fact);
}

void commit_queue_put_urgent(CommitQueue *commits, Key key, Fact fact) {
    put(commits, &commits->pending.urgent, key, fact);
}

static bool journal_has_room(const CommitQueue *commits) {
    return commits->store && commits->pending.journal.size < commits->memory.journal;
}

void commit_queue_journal(CommitQueue *commits, Key key, Fact fact) {
    if (journal_has_room(commits))
        wire_put_fact(&commits->pending.journal, key, fact);
}

void commit_queue_journal_packed(CommitQueue *commits, Bytes facts) {
    if (journal_has_room(commits))
        buffer_add(&commits->pending.journal, facts.bytes, facts.size);
}

bool commit_queue_due(const CommitQueue *commits, bool reader) {
    const Pending *pending = &commits->pending;
    if (!commits->store || pending->urgent.size + pending->kept.size >= commits->memory.queue)
        return commits->store;
    bool early = commits->commit.began == 0 || !journal_has_room(commits);
    double since = clock_now() - commits->committed;
    return !commits->running && since >= (early ? FIRST_COMMIT_SECONDS : COMMIT_SECONDS) &&
           (!reader || since >= 2 * commits->commit.seconds);
}

static void hand_over(const CommitQueue *commits, Buffer *buffer, FactTaker *take) {
    Key key;
    Fact fact;
    for (Bytes facts = buffer_bytes(buffer); wire_get_fact(&facts, &key, &fact);)
        take(commits->store, commits->rules, key, fact);
    buffer->size = 0;
}

static bool queue_facts(CommitQueue *commits, Error *error) {
    struct Commit *commit = &commits->commit;
    StoreSummary summary;
    if (!store_summary(commits->store, &summary, error))
        return false;
    uint64_t stored = summary.facts[commits->rules];
    size_t backlog = 0;
    if (commit->kind != COMMIT_LAST && stored > SMALL_DATABASE)
        backlog = (stored - SMALL_DATABASE) / BACKLOG_PART;
    hand_over(commits, &commit->facts.journal, store_put_journal);
    hand_over(commits, &commit->facts.kept, backlog ? store_put_later : store_put);
    hand_over(commits, &commit->facts.urgent, store_put);
    return commit->kind == COMMIT_SYNCHRONOUS ||
           store_release(commits->store, commits->rules, backlog, commits->memory.backlog, error);
}

/* The caller frees the bytes, which are NULL if no frontier is due. */
static Bytes take_frontier(CommitQueue *commits) {
    struct Commit *commit = &commits->commit;
    if (!commit->frontier || (commit->kind != COMMIT_LAST && commit->began < commit->frontier_due))
        return (Bytes){0};
    double start = clock_thread_cpu();
    uint8_t *bytes = alloc_resize(NULL, commits->memory.frontier, 1);
    size_t size = search_save_frontier(commit->frontier, bytes, commits->memory.frontier);
    commit->frontier_due = commit->began + (double)size / FRONTIER_BYTES_A_SECOND +
                           (clock_thread_cpu() - start) * FRONTIER_REST;
    return (Bytes){bytes, size};
}

static bool write_commit(void *context, Error *error) {
    CommitQueue *commits = context;
    Bytes frontier = take_frontier(commits);
    bool ok = queue_facts(commits, error) &&
              store_commit(commits->store, &commits->commit.job, frontier, error);
    free((void *)frontier.bytes);
    return ok;
}

static void *run_commit(void *context) {
    CommitQueue *commits = context;
    struct Commit *commit = &commits->commit;
    double start = clock_thread_cpu();
    commit->ok = alloc_guard(write_commit, commits, &commit->error);
    commit->seconds = clock_now() - commit->began;
    commit->cpu_seconds = clock_thread_cpu() - start;
    commit->done = true;
    return NULL;
}

/* Each step of the threshold leaves out about half of the facts. */
static void adjust_shedding(CommitQueue *commits) {
    double interval = clock_now() - commits->committed;
    double load =
        (double)(commits->facts - commits->facts_at_commit) / interval / FACTS_A_SECOND_MAX;
    commits->overloaded = ldexp(load, commits->shedding) >= 1;
    if (load < commits->commit.seconds / COMMIT_SECONDS * 2)
        load = commits->commit.seconds / COMMIT_SECONDS * 2;
    if (load < 0.3 && commits->shedding)
        commits->shedding--;
    for (unsigned times = (unsigned)load; times && commits->shedding < SHEDDING_MAX; times /= 2)
        commits->shedding++;
    commits->facts_at_commit = commits->facts;
}

bool commit_queue_commit(CommitQueue *commits, CommitKind kind, const StoreJob *job,
                         const Search *frontier, Error *error) {
    if (!commit_queue_wait(commits, error))
        return false;
    if (commits->sheds_load)
        adjust_shedding(commits);
    struct Commit *commit = &commits->commit;
    Pending empty = commit->facts;
    commit->facts = commits->pending;
    commits->pending = empty;
    commit->kind = kind;
    commit->frontier = frontier;
    commit->job = *job;
    commit->began = clock_now();
    commit->done = false;
    commits->running = true;
    commits->threaded = kind != COMMIT_SYNCHRONOUS &&
                        pthread_create(&commits->thread, NULL, run_commit, commits) == 0;
    if (!commits->threaded)
        (void)run_commit(commits);
    return commit_queue_poll(commits, error);
}

bool commit_queue_wait(CommitQueue *commits, Error *error) {
    if (commits->running) {
        if (commits->threaded)
            (void)pthread_join(commits->thread, NULL);
        commits->running = commits->threaded = false;
        commits->failed = !commits->commit.ok;
        commits->committed = commits->commit.began;
        commits->cpu_seconds += commits->commit.cpu_seconds;
    }
    if (commits->failed)
        *error = commits->commit.error;
    return !commits->failed;
}

bool commit_queue_poll(CommitQueue *commits, Error *error) {
    return (commits->running && !commits->commit.done) || commit_queue_wait(commits, error);
}

void commit_queue_linger(CommitQueue *commits, double seconds) {
    enum { NANOSECONDS = 1000000000 };
    struct timespec until;
    (void)clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += (long)(seconds * NANOSECONDS);
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    if (commits->threaded && pthread_timedjoin_np(commits->thread, NULL, &until) == 0)
        commits->threaded = false;
}
