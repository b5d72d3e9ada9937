#include "certify/proof.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "game/key_text.h"

enum {
    CACHE_BYTES_MAX = 256 << 20,
    CACHE_BYTES_MIN = 4 << 20,
    THREAD_BYTES = 4 << 20, /* beside its cache */
    POLL_NANOSECONDS = 10000000,
    NANOSECONDS = 1000000000,
};

typedef struct {
    Proof *proof;
    bool (*work)(Proof *proof, void *context);
    void *context;
} Work;

/* The threads may take a sixth of the memory. */
static void plan_threads(Proof *proof) {
    cpu_set_t cores;
    size_t threads = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (size_t)CPU_COUNT(&cores);
    size_t share = proof->setup->memory ? proof->setup->memory / 6 : SIZE_MAX;
    size_t most = share / (CACHE_BYTES_MIN + THREAD_BYTES);
    threads = threads < most ? threads : most ? most : 1;
    size_t cache = most ? share / threads - THREAD_BYTES : CACHE_BYTES_MIN;
    proof->cache_bytes = cache < CACHE_BYTES_MAX ? cache : CACHE_BYTES_MAX;
    proof->other_bytes = threads * (proof->cache_bytes + THREAD_BYTES);
    proof->children = alloc_zeroed(threads, sizeof(KeyChildren *));
    proof->threads = (unsigned)threads;
}

static bool do_work(void *context, Error *error) {
    (void)error;
    Work *work = context;
    work->proof->graph = graph_create();
    plan_threads(work->proof);
    return work->work(work->proof, work->context);
}

bool proof_run(const CertifySetup *setup, bool (*work)(Proof *proof, void *context), void *context,
               CertifyCounts *counts, Error *error) {
    Proof proof = {.setup = setup,
                   .error = error,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .gap_budget = ENGINE_NO_BUDGET};
    bool done = alloc_guard(do_work, &(Work){&proof, work, context}, error);
    *counts = proof.counts;
    for (unsigned thread = 0; thread < proof.threads; thread++)
        key_children_destroy(proof.children[thread]);
    free(proof.children);
    search_destroy(proof.estimator);
    graph_free(&proof.graph);
    free(proof.roots.at);
    dictionary_free(&proof.found);
    free(proof.filter);
    free(proof.resume_path);
    return done && !proof.failed;
}

bool proof_fail(Proof *proof, const Error *error) {
    if (!atomic_exchange(&proof->failed, true))
        *proof->error = *error;
    return false;
}

bool proof_refuted(Proof *proof, Couple couple, bool loss) {
    char text[NOTATION_LAND_SIZE];
    key_text(couple.key, text);
    Error error;
    error_set(&error, STATUS_NEGATIVE, "a fact is false: the proof needs %s %sto have %s %u", text,
              loss ? "" : "not ", rules_misere(proof->setup->rules) ? "value" : "nimber",
              couple.heap);
    return proof_fail(proof, &error);
}

bool proof_has_room(Proof *proof, size_t bytes) {
    const Graph *graph = &proof->graph;
    size_t limit = proof->setup->memory;
    bytes += graph_bytes(graph) + dictionary_bytes(&proof->found) + proof->other_bytes +
             proof->filter_words * sizeof *proof->filter;
    Error error;
    if ((graph->goals.count | graph->expansions.count) > UINT32_MAX - (1U << 28))
        error_set(&error, STATUS_FAILURE, "the proof is past the limit of 400 million lines");
    else if (limit && bytes > limit)
        error_set(&error, STATUS_FAILURE,
                  "the proof needs more than its %zu MiB of --memory, after %zu positions",
                  limit >> 20, graph->count);
    else
        return !proof->failed;
    return proof_fail(proof, &error);
}

static bool call_poll(void *context, Error *error) {
    const Proof *proof = context;
    return proof->setup->poll(proof->setup->context, &proof->counts, error);
}

bool proof_poll(Proof *proof) {
    if (!proof_has_room(proof, 0) || !proof->setup->poll)
        return !proof->failed;
    Error error;
    pthread_mutex_lock(&proof->lock);
    bool go_on = alloc_guard(call_poll, proof, &error);
    pthread_mutex_unlock(&proof->lock);
    return go_on || proof_fail(proof, &error);
}

KeyChildren *proof_children(Proof *proof, unsigned thread) {
    if (!proof->children[thread])
        proof->children[thread] = key_children_create(proof->setup->rules, proof->cache_bytes);
    return proof->children[thread];
}

typedef struct {
    Proof *proof;
    size_t count;
    ProofTask *task;
    void *context;
    atomic_size_t next;
    atomic_uint started;
} Tasks;

static bool do_tasks(void *context, Error *error) {
    (void)error;
    Tasks *tasks = context;
    unsigned thread = tasks->started++;
    for (size_t task; !tasks->proof->failed && (task = tasks->next++) < tasks->count;)
        tasks->task(tasks->context, thread, task);
    return true;
}

static void *run_thread(void *context) {
    Tasks *tasks = context;
    Error error;
    if (!alloc_guard(do_tasks, tasks, &error))
        proof_fail(tasks->proof, &error);
    return NULL;
}

static bool joins_soon(pthread_t thread) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += POLL_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

/* The caller's thread only polls, so that a long task does not delay a stop. */
bool proof_in_parallel(Proof *proof, size_t count, ProofTask *task, void *context) {
    Tasks tasks = {proof, count, task, context, 0, 0};
    pthread_t threads[CPU_SETSIZE];
    size_t running = 0;
    int code = 0;
    while (running < proof->threads && running < count &&
           !(code = pthread_create(&threads[running], NULL, run_thread, &tasks)))
        running++;
    if (code && !running) {
        Error error;
        error_set(&error, STATUS_FAILURE, "cannot start a thread: %s", strerror(code));
        return proof_fail(proof, &error);
    }
    while (running) {
        if (joins_soon(threads[running - 1]))
            running--;
        else
            proof_poll(proof);
    }
    return proof_poll(proof);
}
