/* Rank 0 of a run with workers. It proves one couple at a time through the scheduler, and passes
 * the workers' facts on to its table, the commit queue and the other hosts. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cluster/master/links.h"
#include "cluster/master/master.h"
#include "cluster/master/throttle.h"
#include "cluster/net/children.h"
#include "cluster/net/handshake.h"
#include "cluster/net/stop.h"

enum { MESSAGES_A_TURN = 4096 };

#define LINK_TIMEOUT_DEFAULT 60.0
#define DISMISS_SECONDS 5.0
/* How long to wait for the jobs after a stop. After SIGTERM a launcher kills its ranks within a
 * second or less. */
#define DRAIN_SECONDS 10.0
#define TERMINATING_DRAIN_SECONDS 0.1

typedef struct {
    Backend backend;
    BackendSetup setup;
    Handshake handshake;
    RankLinks links;
    Search *search;
    Tt *table; /* the host's */
    MasterTree tree;
    Scheduler scheduler;
    Throttle throttle;
    bool news;                     /* a result has come since the last round */
    uint64_t *expansions;          /* by rank */
    double message_at;             /* when the last one came */
    double stopped_at;             /* when the poll first said stop during a pause, or 0 */
    double cpu_mark, wait_seconds; /* of this thread's CPU time */
    unsigned frontiers_due, quits;
    bool frontier_shared, lost;
    Error failure; /* the first, unless its status is STATUS_OK */
} Master;

static bool has_failed(const Master *master) {
    return master->failure.status != STATUS_OK;
}

static void send_to_worker(void *context, MessageKind kind, unsigned worker, const void *body,
                           size_t size) {
    router_send(((Master *)context)->handshake.router, kind, worker, body, size);
}

static void add_fact(Master *master, Key key, Fact fact) {
    Error error;
    if (!has_failed(master) && !search_add_fact(master->search, key, fact, &error))
        master->failure = error;
}

/* No search sees the facts that the tree concludes. */
static void check_claim(Master *master, Key key, Fact fact) {
    const SearchSetup *engine = &master->setup.search;
    TtKey tt_key = tt_key_of(key);
    Fact claim = tt_claim(master->table, &tt_key);
    if (fact_merge(&claim, fact) != FACT_CONTRADICTS)
        return;
    tt_set_claim(master->table, &tt_key, fact);
    engine->false_claim(engine->context, key, claim, fact);
}

static void tree_learned(void *context, Key key, Fact fact) {
    Master *master = context;
    add_fact(master, key, fact);
    check_claim(master, key, fact);
    links_share(&master->links, key, fact, false);
    if (threshold_keeps(commit_queue_threshold(master->setup.commits), fact))
        commit_queue_put(master->setup.commits, key, fact);
}

static void take_facts(Master *master, unsigned worker, Bytes facts) {
    unsigned relay = router_relay_of(master->handshake.router, worker);
    links_forward(&master->links, relay, facts);
    Key key;
    Fact fact;
    while (wire_get_fact(&facts, &key, &fact)) {
        if (relay) /* a worker of this host has put it in the table itself */
            add_fact(master, key, fact);
        commit_queue_put(master->setup.commits, key, fact);
    }
}

static void fetch_children(Master *master, const MasterNode *node) {
    Key *keys = NULL;
    size_t count = 0;
    size_t capacity = 0;
    ChildHead head;
    Bytes packed;
    for (Bytes left = buffer_bytes(&node->children); children_next(&left, &head, &packed);) {
        keys = alloc_reserve(keys, &capacity, count + head.count, sizeof *keys);
        while (packed.size)
            keys[count++] = wire_get_key(&packed);
    }
    master->setup.fetch(master->setup.search.context, keys, count);
    free(keys);
}

static void take_result(Master *master, unsigned worker, Bytes body) {
    const MasterNode *leaf = scheduler_take_result(&master->scheduler, worker, body);
    master->news = true;
    if (router_relay_of(master->handshake.router, worker))
        add_fact(master, leaf->couple.key, leaf->fact);
    if (leaf->kind != NODE_LEAF)
        fetch_children(master, leaf);
}

static void note_signal(Master *master, int number) {
    master->backend.interrupted |= number != 0;
    master->backend.terminating |= number && number != SIGUSR1;
}

static void take_heartbeat(Master *master, unsigned worker, Bytes body) {
    Heartbeat beat;
    wire_get(&body, &beat, sizeof beat);
    master->backend.worker_expansions += beat.expansions - master->expansions[worker];
    master->expansions[worker] = beat.expansions;
    master->links.links[worker].idle_seconds = beat.idle_seconds;
    note_signal(master, (int)beat.signal);
}

static void take_false_claim(Master *master, Bytes body) {
    const SearchSetup *engine = &master->setup.search;
    Key key;
    Fact claim;
    Fact fact;
    if (wire_get_fact(&body, &key, &claim) && wire_get_fact(&body, &key, &fact))
        engine->false_claim(engine->context, key, claim, fact);
}

static void take_message(Master *master, const Message *message) {
    Bytes body = message->body;
    switch (message->kind) {
    case MESSAGE_FACTS:
        take_facts(master, message->worker, body);
        break;
    case MESSAGE_JOURNAL:
        commit_queue_journal_packed(master->setup.commits, body);
        break;
    case MESSAGE_RESULT:
        take_result(master, message->worker, body);
        break;
    case MESSAGE_BEAT:
        take_heartbeat(master, message->worker, body);
        break;
    case MESSAGE_FRONTIER:
        search_load_frontier(master->search, body.bytes, body.size);
        master->frontiers_due--;
        break;
    case MESSAGE_FALSE_CLAIM:
        take_false_claim(master, body);
        break;
    case MESSAGE_FAILURE:
        if (!has_failed(master))
            error_set(&master->failure, STATUS_FAILURE, "rank %u: %.*s", message->worker,
                      (int)body.size, (const char *)body.bytes);
        break;
    case MESSAGE_QUIT:
        master->quits++;
        break;
    default:
        break;
    }
}

/* Returns how many there were. */
static unsigned read_messages(Master *master) {
    double now = clock_now();
    Message message;
    unsigned count = 0;
    for (; count < MESSAGES_A_TURN && router_next(master->handshake.router, &message); count++) {
        links_heard(&master->links, &message, now);
        take_message(master, &message);
    }
    if (count)
        master->message_at = now;
    return count;
}

static void await_messages(Master *master) {
    if (!read_messages(master)) {
        router_wait(master->handshake.router, clock_now() - master->message_at, INFINITY);
        (void)read_messages(master);
    }
}

/* Sends what is due, and says whether the run can go on. */
static bool tend_links(Master *master, Error *error) {
    unsigned silent = links_tend(&master->links, &master->scheduler);
    if (silent && !master->lost) {
        master->lost = true;
        error_set(&master->failure, STATUS_FAILURE,
                  "rank %u on %s has been silent for %g s, so it or its link is down; "
                  "the same command resumes",
                  silent, master->handshake.members[silent].host, master->links.timeout);
    }
    master->backend.congested = links_congested(&master->links);
    note_signal(master, stop_signal());
    if (has_failed(master))
        *error = master->failure;
    return !has_failed(master);
}

static bool serve(Backend *backend, Error *error) {
    Master *master = (Master *)backend;
    (void)read_messages(master);
    while (tend_links(master, error) && backend->congested && !backend->interrupted)
        await_messages(master);
    return !has_failed(master);
}

static void share(Backend *backend, Key key, Fact fact, bool claim) {
    links_share(&((Master *)backend)->links, key, fact, claim);
}

/* The best of the frontier that the engine has loaded goes to the other hosts. */
static void share_frontier(Master *master) {
    size_t count;
    const unsigned *relays = router_relays(master->handshake.router, &count);
    if (!count || master->frontier_shared)
        return;
    master->frontier_shared = true;
    uint8_t *bytes = alloc_resize(NULL, MESSAGE_SIZE_MAX, 1);
    size_t size = search_save_frontier(master->search, bytes, MESSAGE_SIZE_MAX);
    Error ignored; /* the next turn gives it again */
    for (size_t i = 0; size && i < count && serve(&master->backend, &ignored); i++)
        router_send(master->handshake.router, MESSAGE_FRONTIER, relays[i], bytes, size);
    free(bytes);
}

/* The CPU time since the last call. */
static double lap(Master *master) {
    double before = master->cpu_mark;
    master->cpu_mark = clock_thread_cpu();
    return master->cpu_mark - before;
}

/* Returns whether a round was due. */
static bool schedule_if_due(Master *master) {
    if (!master->scheduler.out)
        throttle_hurry(&master->throttle);
    Duty duty = throttle_duty(&master->throttle, clock_now(), master->news);
    if (duty == DUTY_NONE)
        return false;
    double start = clock_thread_cpu();
    scheduler_round(&master->scheduler, commit_queue_threshold(master->setup.commits),
                    duty == DUTY_FULL_SCAN);
    throttle_scheduled(&master->throttle, clock_now(), duty, clock_thread_cpu() - start);
    master->news = false;
    return true;
}

static void sleep_briefly(Master *master) {
    double now = clock_now();
    double seconds = throttle_rest(&master->throttle, now, master->news);
    if (master->backend.wake_at > 0)
        seconds = fmin(seconds, master->backend.wake_at - now);
    master->backend.wake_at = 0;
    if (seconds > 0) {
        router_wait(master->handshake.router, now - master->message_at, seconds);
        master->wait_seconds += lap(master);
    }
}

/* Reads the messages, hands out jobs, and sleeps if there is nothing else to do. */
static bool take_turn(Master *master, Error *error) {
    unsigned messages = read_messages(master);
    bool scheduled = schedule_if_due(master);
    if (!tend_links(master, error))
        return false;
    if (messages || scheduled)
        master->scheduler.overload = throttle_worked(&master->throttle, clock_now(), lap(master));
    else
        master->wait_seconds += lap(master);
    if (master->tree.root->outcome == OUTCOME_UNKNOWN && master->scheduler.out &&
        messages < MESSAGES_A_TURN)
        sleep_briefly(master);
    return true;
}

static bool prove(Backend *backend, Couple couple, uint64_t budget, Fact *fact, Error *error) {
    Master *master = (Master *)backend;
    const SearchSetup *engine = &master->setup.search;
    master->stopped_at = 0;
    share_frontier(master);
    tree_set_root(&master->tree, couple);
    master->cpu_mark = clock_thread_cpu();
    throttle_hurry(&master->throttle);
    bool ok = true;
    for (uint64_t first = backend->worker_expansions; ok;) {
        ok = take_turn(master, error);
        *fact = master->tree.root->fact;
        if (fact_outcome(*fact, couple.heap) != OUTCOME_UNKNOWN)
            return ok;
        if (commit_queue_due(master->setup.commits, true))
            tree_save_numbers(&master->tree);
        if (backend->worker_expansions - first >= budget || !engine->poll(engine->context))
            break;
    }
    tree_save_numbers(&master->tree);
    return ok;
}

static bool pause_workers(Backend *backend, bool frontiers, Error *error) {
    Master *master = (Master *)backend;
    const SearchSetup *engine = &master->setup.search;
    if (master->scheduler.out)
        scheduler_cancel_all(&master->scheduler);
    while ((master->scheduler.out || master->frontiers_due || frontiers) &&
           tend_links(master, error)) {
        double timeout = backend->terminating ? TERMINATING_DRAIN_SECONDS : DRAIN_SECONDS;
        if (master->stopped_at > 0 && clock_now() - master->stopped_at >= timeout)
            break;
        if (master->scheduler.out || master->frontiers_due) {
            await_messages(master);
            if (master->stopped_at == 0 && !engine->poll(engine->context))
                master->stopped_at = clock_now();
        } else {
            master->frontiers_due = links_broadcast(&master->links, MESSAGE_REPORT, NULL, 0);
            frontiers = false;
        }
    }
    links_pause(&master->links);
    note_signal(master, stop_signal());
    if (has_failed(master))
        *error = master->failure;
    return !has_failed(master);
}

static void report(const Backend *backend, EngineReport *report) {
    const Master *master = (const Master *)backend;
    size_t relays;
    (void)router_relays(master->handshake.router, &relays);
    report->workers = master->scheduler.workers;
    report->hosts = (unsigned)relays + 1;
    report->expansions_by_worker = master->expansions + 1;
    report->lost = master->lost;
    report->work_seconds = master->throttle.work_seconds;
    report->wait_seconds = master->wait_seconds;
    report->jobs = master->scheduler.jobs;
    report->bytes = router_bytes(master->handshake.router);
    double now = clock_now();
    for (unsigned worker = 1; worker <= report->workers; worker++) {
        const RankLink *link = &master->links.links[worker];
        bool busy = master->scheduler.queues[worker].count;
        report->busy += busy;
        report->idle_seconds += link->idle_seconds + (busy ? 0 : now - link->heard);
    }
    if (master->tree.root)
        report->proof = master->tree.root->proof;
}

static Search *start(Backend *backend, const BackendSetup *setup, Error *error) {
    (void)error;
    Master *master = (Master *)backend;
    master->setup = *setup;
    setup->commits->memory = master->handshake.plan.commit;
    setup->commits->sheds_load = true;
    SearchSetup search = setup->search;
    search.memory = master->handshake.plan.search;
    host_attach_tables(master->handshake.host, &search);
    master->table = search.table;
    return master->tree.search = master->search = search_create(&search);
}

/* After a loss too, since the ranks that are left would else take the master for lost. */
static void dismiss_workers(Master *master) {
    Router *router = master->handshake.router;
    for (unsigned worker = 1; worker <= master->scheduler.workers; worker++)
        router_send(router, MESSAGE_QUIT, worker, NULL, 0);
    for (double end = clock_now() + (master->lost ? BEAT_SECONDS : DISMISS_SECONDS);
         clock_now() < end &&
         !(router_done(router) && master->quits == master->scheduler.workers);) {
        router_wait(router, 0, INFINITY);
        for (Message message; router_next(router, &message);)
            master->quits += message.kind == MESSAGE_QUIT;
    }
}

static void destroy(Backend *backend) {
    Master *master = (Master *)backend;
    if (master->handshake.router) {
        dismiss_workers(master);
        scheduler_free(&master->scheduler);
    }
    tree_free(&master->tree);
    search_destroy(master->search);
    links_free(&master->links);
    handshake_leave(&master->handshake);
    free(master->expansions);
    free(master);
}

Backend *master_create(const EngineSetup *setup, double link_timeout, Error *error) {
    Master *master = alloc_zeroed(1, sizeof *master);
    master->backend = (Backend){.start = start,
                                .destroy = destroy,
                                .prove = prove,
                                .report = report,
                                .share = share,
                                .serve = serve,
                                .pause = pause_workers};
    double timeout = link_timeout > 0 ? link_timeout : LINK_TIMEOUT_DEFAULT;
    master->handshake.settings = (Settings){.work = true,
                                            .rules = setup->rules,
                                            .memory = setup->memory,
                                            .link_timeout = timeout,
                                            .weights_size = setup->weights.size};
    if (!handshake_join(&master->handshake, setup->weights.bytes, error)) {
        destroy(&master->backend);
        return NULL;
    }
    unsigned ranks = router_ranks(master->handshake.router);
    master->links = links_create(master->handshake.router, timeout);
    master->expansions = alloc_zeroed(ranks, sizeof(uint64_t));
    master->tree = (MasterTree){
        .memory = master->handshake.plan.tree, .learned = tree_learned, .context = master};
    master->scheduler = (Scheduler){
        .tree = &master->tree, .workers = ranks - 1, .send = send_to_worker, .context = master};
    scheduler_start(&master->scheduler);
    return &master->backend;
}
