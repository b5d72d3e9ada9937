#include "cluster/worker.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cluster/net/children.h"
#include "cluster/net/handshake.h"
#include "cluster/net/stop.h"

/* How long news may wait for a fuller message. Results go at once when the queue runs low, and
 * facts reach the host's other ranks through the table. */
#define RESULT_DELAY 0.004
#define FACT_DELAY 0.1

typedef struct {
    Job job;
    uint8_t *key;
    size_t key_size;
    bool cancelled;
} Queued;

typedef struct {
    Handshake handshake;
    unsigned rank;
    Search *search;
    Queued queue[JOB_SLOTS]; /* the first is running, or runs next */
    size_t queued;
    uint64_t job_start; /* the search's expansions when the running job began */
    bool running, share, quit, failed;
    KeepThreshold keep;
    Buffer facts, journal, result;
    size_t results; /* not yet flushed */
    double flushed, heard, idle_seconds;
    bool expects_beats; /* from the master */
    /* The search's thread holds the lock except while it is inside the search. */
    pthread_mutex_t lock;
    sem_t leaving;
} Worker;

static void send(Worker *worker, MessageKind kind, const void *body, size_t size) {
    router_send(worker->handshake.router, kind, worker->rank, body, size);
}

static void send_packed(Worker *worker, MessageKind kind, Buffer *buffer) {
    if (buffer->size)
        send(worker, kind, buffer->bytes, buffer->size);
    buffer->size = 0;
}

static void fail(Worker *worker, const Error *error) {
    if (!worker->failed)
        send(worker, MESSAGE_FAILURE, error->message, strlen(error->message));
    worker->failed = true;
}

static void send_news(Worker *worker) {
    send_packed(worker, MESSAGE_JOURNAL, &worker->journal);
    send_packed(worker, MESSAGE_FACTS, &worker->facts);
    Heartbeat beat = {search_expansions(worker->search), worker->idle_seconds,
                      (uint64_t)stop_signal()};
    send(worker, MESSAGE_BEAT, &beat, sizeof beat);
}

static void flush(Worker *worker) {
    send_news(worker);
    router_flush(worker->handshake.router);
    worker->results = 0;
    worker->flushed = clock_now();
}

static void flush_if_due(Worker *worker) {
    double delay = BEAT_SECONDS;
    if (worker->results)
        delay = worker->queued <= worker->results ? 0 : RESULT_DELAY;
    else if (worker->facts.size)
        delay = FACT_DELAY;
    else if (!worker->queued && worker->heard < worker->flushed && !stop_signal())
        return; /* an idle worker speaks only when spoken to, as the master may not be listening */
    if (clock_now() - worker->flushed >= delay)
        flush(worker);
}

static void learned(void *context, Key key, Fact fact) {
    Worker *worker = context;
    bool kept = threshold_keeps(worker->keep, fact);
    if (!kept && !worker->keep.journal)
        return;
    Buffer *buffer = kept ? &worker->facts : &worker->journal;
    wire_put_fact(buffer, key, fact);
    if (buffer->size < FACTS_BATCH_SIZE)
        return;
    pthread_mutex_lock(&worker->lock);
    send_packed(worker, kept ? MESSAGE_FACTS : MESSAGE_JOURNAL, buffer);
    pthread_mutex_unlock(&worker->lock);
}

static void false_claim(void *context, Key key, Fact claim, Fact fact) {
    Worker *worker = context;
    Buffer both = {0};
    wire_put_fact(&both, key, claim);
    wire_put_fact(&both, key, fact);
    pthread_mutex_lock(&worker->lock);
    send_packed(worker, MESSAGE_FALSE_CLAIM, &both);
    pthread_mutex_unlock(&worker->lock);
    free(both.bytes);
}

/* Takes a job off the queue, and sends what is in `worker->result` as its result. */
static void finish(Worker *worker, size_t place) {
    /* A master that is ending reads nothing after the last result. */
    if (worker->queued == 1)
        send_news(worker);
    send_packed(worker, MESSAGE_RESULT, &worker->result);
    worker->results++;
    Queued *queued = &worker->queue[place];
    free(queued->key);
    memmove(queued, queued + 1, (--worker->queued - place) * sizeof *queued);
}

static void give_back(Worker *worker, size_t place) {
    JobResult result = {.slot = worker->queue[place].job.slot, .ending = ENDED_UNSTARTED};
    buffer_add(&worker->result, &result, sizeof result);
    finish(worker, place);
}

static void enqueue(Worker *worker, Bytes body) {
    Queued *queued = &worker->queue[worker->queued++];
    *queued = (Queued){0};
    wire_get(&body, &queued->job, sizeof queued->job);
    queued->key = memcpy(alloc_resize(NULL, body.size, 1), body.bytes, body.size);
    queued->key_size = body.size;
}

static void cancel(Worker *worker, Bytes body) {
    uint32_t serial;
    wire_get(&body, &serial, sizeof serial);
    for (size_t place = 0; place < worker->queued; place++) {
        if (worker->queue[place].job.serial != serial)
            continue;
        if (place == 0 && worker->running)
            worker->queue[0].cancelled = true;
        else
            give_back(worker, place);
        return;
    }
}

static void share(Worker *worker) {
    worker->share = worker->queued == 1;
    if (worker->queued <= 1)
        return;
    for (size_t kept = (worker->queued + 1) / 2; worker->queued > kept;)
        give_back(worker, worker->queued - 1);
    flush(worker);
}

static void add_facts(Worker *worker, Bytes body, bool claims) {
    Key key;
    Fact fact;
    Error error;
    while (wire_get_fact(&body, &key, &fact)) {
        if (claims)
            search_add_claim(worker->search, key, fact);
        else if (!search_add_fact(worker->search, key, fact, &error))
            fail(worker, &error);
    }
}

static void send_frontier(Worker *worker) {
    uint8_t *bytes = alloc_resize(NULL, MESSAGE_SIZE_MAX, 1);
    send(worker, MESSAGE_FRONTIER, bytes,
         search_save_frontier(worker->search, bytes, MESSAGE_SIZE_MAX));
    free(bytes);
    flush(worker);
}

static void read_messages(Worker *worker) {
    for (Message message; router_next(worker->handshake.router, &message);) {
        worker->heard = clock_now();
        switch (message.kind) {
        case MESSAGE_JOB:
            enqueue(worker, message.body);
            break;
        case MESSAGE_CANCEL:
            cancel(worker, message.body);
            break;
        case MESSAGE_SHARE:
            share(worker);
            break;
        case MESSAGE_FACTS:
        case MESSAGE_CLAIMS:
            add_facts(worker, message.body, message.kind == MESSAGE_CLAIMS);
            break;
        case MESSAGE_FRONTIER: /* comes before the first job */
            search_load_frontier(worker->search, message.body.bytes, message.body.size);
            break;
        case MESSAGE_REPORT:
            send_frontier(worker);
            break;
        case MESSAGE_BEAT:
        case MESSAGE_PAUSE:
            worker->expects_beats = message.kind == MESSAGE_BEAT;
            break;
        case MESSAGE_QUIT:
            worker->quit = true;
            worker->expects_beats = false;
            break;
        default:
            break;
        }
    }
}

static bool must_pause(const Worker *worker) {
    return worker->quit || worker->failed || stop_signal();
}

static bool poll(void *context) {
    Worker *worker = context;
    pthread_mutex_lock(&worker->lock);
    read_messages(worker);
    flush_if_due(worker);
    pthread_mutex_unlock(&worker->lock);
    /* An expansion that was stopped half way would only be begun again. */
    if (worker->share)
        search_lower_deadline(worker->search, worker->job_start + worker->queue[0].job.split_after);
    return !must_pause(worker) && !worker->queue[0].cancelled;
}

/* A job always gets somewhere, though its thresholds come from numbers that may be old. */
static bool search_job(Worker *worker, Couple couple, ProofNumbers *proof, Error *error) {
    const Queued *queued = &worker->queue[0];
    uint64_t budget = worker->share ? queued->job.split_after : queued->job.budget;
    if (!search_run_within(worker->search, couple, budget, queued->job.threshold, proof, error))
        return false;
    uint64_t spent = search_expansions(worker->search) - worker->job_start;
    bool open = proof->win > 0 && proof->loss > 0;
    return !open || spent >= queued->job.thresholds_after || queued->cancelled ||
           must_pause(worker) ||
           search_run(worker->search, couple, queued->job.thresholds_after - spent, proof, error);
}

static bool run_job(Worker *worker, Error *error) {
    const Queued *queued = &worker->queue[0];
    Search *search = worker->search;
    Couple couple = {{queued->key, queued->key_size}, queued->job.heap};
    JobResult result = {.slot = queued->job.slot, .ending = ENDED_WHOLE};
    Children children = {0};
    worker->keep = queued->job.keep;
    worker->job_start = search_expansions(search);
    worker->running = true;
    pthread_mutex_unlock(&worker->lock);
    bool ok = search_job(worker, couple, &result.proof, error);
    result.fact = search_fact(search, couple.key);
    if (ok && worker->share && !queued->cancelled && !must_pause(worker) &&
        fact_outcome(result.fact, couple.heap) == OUTCOME_UNKNOWN) {
        ok = search_children(search, couple, children_add, &children, error);
        result.fact = search_fact(search, couple.key);
        if (children.count) {
            result.ending = children_fit(&children) ? ENDED_SPLIT : ENDED_SPLIT_SOME;
            result.prior = search_prior(search, couple);
        }
    }
    pthread_mutex_lock(&worker->lock);
    result.expansions = (uint32_t)(search_expansions(search) - worker->job_start);
    buffer_add(&worker->result, &result, sizeof result);
    children_pack(&children, &worker->result);
    children_free(&children);
    bool urgent = worker->share || result.fact.exact;
    worker->running = worker->share = false;
    finish(worker, 0);
    if (urgent)
        flush(worker);
    return ok;
}

static bool master_lives(const Worker *worker, Error *error) {
    const Handshake *handshake = &worker->handshake;
    double timeout = 2 * handshake->settings.link_timeout; /* the master is to notice first */
    if (host_relay(handshake->host) != worker->rank)
        return host_relay_lives(handshake->host) ||
               error_set(error, STATUS_FAILURE, "rank %u has lost rank %u", worker->rank,
                         host_relay(handshake->host));
    return !worker->expects_beats || clock_now() - worker->heard < timeout ||
           error_set(error, STATUS_FAILURE, "rank %u has heard nothing from rank 0 for %g s",
                     worker->rank, timeout);
}

static bool rest(Worker *worker, Error *error) {
    if (!master_lives(worker, error))
        return false;
    double start = clock_now();
    router_wait(worker->handshake.router, start - worker->heard, INFINITY);
    worker->idle_seconds += clock_now() - start;
    return true;
}

static bool work(Worker *worker, Error *error) {
    for (read_messages(worker); !worker->quit; read_messages(worker)) {
        while (must_pause(worker) && worker->queued)
            give_back(worker, 0);
        flush_if_due(worker);
        if (!worker->queued) {
            if (!rest(worker, error))
                return false;
        } else if (!run_job(worker, error)) {
            fail(worker, error);
        }
    }
    send(worker, MESSAGE_QUIT, NULL, 0);
    for (; !router_done(worker->handshake.router); read_messages(worker)) {
        if (!rest(worker, error))
            return false;
    }
    return true;
}

/* One expansion of a large land may outlast the link timeout, so a thread answers for the worker
 * meanwhile. A process that is frozen or cut off still goes silent. */
static void *report_busy(void *context) {
    Worker *worker = context;
    while (!stop_wait(&worker->leaving, BEAT_SECONDS)) {
        if (pthread_mutex_trylock(&worker->lock) != 0)
            continue;
        if (clock_now() - worker->flushed >= 2 * BEAT_SECONDS) {
            send(worker, MESSAGE_BUSY, NULL, 0);
            router_flush(worker->handshake.router);
            transport_tend(worker->handshake.transport);
        }
        pthread_mutex_unlock(&worker->lock);
    }
    return NULL;
}

static bool work_and_report(Worker *worker, Error *error) {
    pthread_t thread;
    pthread_mutex_init(&worker->lock, NULL);
    pthread_mutex_lock(&worker->lock);
    (void)sem_init(&worker->leaving, 0, 0);
    bool reports = pthread_create(&thread, NULL, report_busy, worker) == 0;
    bool ok = work(worker, error);
    (void)sem_post(&worker->leaving);
    if (reports)
        (void)pthread_join(thread, NULL);
    pthread_mutex_unlock(&worker->lock);
    return ok;
}

static bool serve(Worker *worker, Error *error) {
    const Handshake *handshake = &worker->handshake;
    Weights *weights = NULL;
    if (handshake->weights) {
        weights = weights_load(handshake->weights, handshake->settings.weights_size, error);
        if (!weights)
            return false;
    }
    worker->rank = transport_rank(handshake->transport, GROUP_ALL);
    worker->heard = clock_now();
    SearchSetup setup = {.rules = handshake->settings.rules,
                         .memory = handshake->plan.search,
                         .weights = weights,
                         .learned = learned,
                         .false_claim = false_claim,
                         .poll = poll,
                         .context = worker};
    host_attach_tables(handshake->host, &setup);
    worker->search = search_create(&setup);
    bool ok = work_and_report(worker, error);
    for (size_t place = 0; place < worker->queued; place++)
        free(worker->queue[place].key);
    free(worker->facts.bytes);
    free(worker->journal.bytes);
    free(worker->result.bytes);
    search_destroy(worker->search);
    free(weights);
    return ok;
}

bool worker_serve(Error *error) {
    Worker worker = {0};
    bool ok = handshake_join(&worker.handshake, NULL, error) &&
              (!worker.handshake.router || serve(&worker, error));
    handshake_leave(&worker.handshake);
    return ok;
}
