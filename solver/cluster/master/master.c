#include "cluster/master/master.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cluster/master/scheduler.h"
#include "cluster/master/throttle.h"
#include "cluster/net/children.h"

enum {
    RECORDS_A_TURN = 4096,
    BACKLOG_MAX = 1 << 20, /* a host that is further behind misses facts, which only costs work */
};

#define SHARE_DELAY 0.005
#define DISMISS_SECONDS 5.0
/* A longer gap between two turns is the master's own silence, and no fault of a worker's. */
#define ABSENCE_SECONDS 1.0

struct Master {
    Handshake *team;
    Router *router;
    Search *search;
    CommitQueue *commits;
    MasterTree tree;
    Scheduler scheduler;
    Throttle throttle;
    bool news; /* since the last round */
    KeysVisitor *on_split;
    void *split_context;
    /* By rank: */
    uint64_t *expansions;
    struct Link {
        double heard;
        double silent; /* seconds for which it has owed an answer */
        double idle_seconds;
    } * links;
    uint64_t total_expansions;
    size_t root_children;
    Packer shared; /* facts for all the other hosts, from the master's own */
    double link_timeout, shared_at, beat_at, router_at, wake_at;
    double cpu_mark, wait_seconds; /* of this thread's CPU time */
    unsigned frontiers_due, quits;
    int signal;
    bool failed, lost;
    Error failure;
};

static void send_record(void *context, MessageKind kind, unsigned worker, const void *body,
                        size_t size) {
    router_send(((Master *)context)->router, kind, worker, body, size);
}

static void send_to_all(Master *master, MessageKind kind, const void *body, size_t size) {
    for (unsigned worker = 1; worker <= master->scheduler.workers; worker++)
        router_send(master->router, kind, worker, body, size);
}

static unsigned send_to_relays(Master *master, MessageKind kind, const void *body, size_t size) {
    size_t count;
    const unsigned *relays = router_relays(master->router, &count);
    for (size_t i = 0; i < count; i++)
        router_send(master->router, kind, relays[i], body, size);
    return (unsigned)count;
}

static void spread_facts(Master *master, unsigned from_relay, Unpacker facts) {
    size_t count;
    const unsigned *relays = router_relays(master->router, &count);
    for (size_t i = 0; i < count; i++) {
        if (relays[i] != from_relay && router_backlog(master->router, relays[i]) < BACKLOG_MAX)
            router_send(master->router, MESSAGE_FACTS, relays[i], facts.bytes, facts.size);
    }
}

static void spread_shared(Master *master) {
    if (master->shared.size)
        spread_facts(master, 0, wire_unpack(&master->shared));
    master->shared.size = 0;
}

void master_share(Master *master, Key key, Fact fact) {
    size_t relays;
    (void)router_relays(master->router, &relays);
    if (relays)
        wire_put_fact(&master->shared, key, fact);
    if (master->shared.size >= FACTS_BATCH_SIZE)
        spread_shared(master);
}

static void add_fact(Master *master, Key key, Fact fact) {
    if (!master->failed && !fact_is_empty(fact))
        master->failed = !search_add_fact(master->search, key, fact, &master->failure);
}

static void concluded(void *context, Key key, Fact fact) {
    Master *master = context;
    add_fact(master, key, fact);
    master_share(master, key, fact);
    if (threshold_keeps(commit_queue_floor(master->commits), fact))
        commit_queue_put(master->commits, key, fact);
}

Master *master_create(Handshake *team, Search *search, CommitQueue *commits, double link_timeout) {
    Master *master = alloc_zeroed(1, sizeof *master);
    unsigned ranks = router_ranks(team->router);
    *master = (Master){
        .team = team,
        .router = team->router,
        .search = search,
        .commits = commits,
        .tree = {.search = search,
                 .memory = team->plan.tree,
                 .learned = concluded,
                 .context = master},
        .scheduler = {.tree = &master->tree,
                      .workers = ranks - 1,
                      .send = send_record,
                      .context = master},
        .expansions = alloc_zeroed(ranks, sizeof(uint64_t)),
        .links = alloc_zeroed(ranks, sizeof(struct Link)),
        .link_timeout = link_timeout,
    };
    for (unsigned worker = 1; worker < ranks; worker++)
        master->links[worker].heard = clock_now();
    scheduler_start(&master->scheduler);
    return master;
}

void master_watch_splits(Master *master, KeysVisitor *visit, void *context) {
    master->on_split = visit;
    master->split_context = context;
}

static void take_facts(Master *master, unsigned worker, Unpacker facts) {
    unsigned relay = router_relay_of(master->router, worker);
    spread_facts(master, relay, facts);
    Key key;
    Fact fact;
    while (wire_get_fact(&facts, &key, &fact)) {
        if (relay) /* a worker of this host has put it in the table itself */
            add_fact(master, key, fact);
        commit_queue_put(master->commits, key, fact);
    }
}

static void announce_split(Master *master, const MasterNode *node) {
    Key *keys = NULL;
    size_t count = 0;
    size_t capacity = 0;
    ChildHead head;
    Unpacker packed;
    for (Unpacker left = wire_unpack(&node->children); children_next(&left, &head, &packed);) {
        keys = alloc_reserve(keys, &capacity, count + head.count, sizeof *keys);
        while (packed.size)
            keys[count++] = wire_get_key(&packed);
    }
    master->on_split(master->split_context, keys, count);
    free(keys);
}

static void take_result(Master *master, unsigned worker, Unpacker body) {
    const MasterNode *leaf = scheduler_take_result(&master->scheduler, worker, body);
    master->news = true;
    if (router_relay_of(master->router, worker))
        add_fact(master, leaf->couple.key, leaf->fact);
    if (leaf->kind != NODE_LEAF && master->on_split)
        announce_split(master, leaf);
}

static void take_beat(Master *master, unsigned worker, Unpacker body) {
    Heartbeat beat;
    wire_get(&body, &beat, sizeof beat);
    master->total_expansions += beat.expansions - master->expansions[worker];
    master->expansions[worker] = beat.expansions;
    master->links[worker].idle_seconds = beat.idle_seconds;
    if (beat.signal)
        master->signal = (int)beat.signal;
}

static void take_record(Master *master, const Message *record) {
    switch (record->kind) {
    case MESSAGE_FACTS:
        take_facts(master, record->worker, record->body);
        break;
    case MESSAGE_NOTES:
        commit_queue_note_packed(master->commits, record->body);
        break;
    case MESSAGE_RESULT:
        take_result(master, record->worker, record->body);
        break;
    case MESSAGE_BEAT:
        take_beat(master, record->worker, record->body);
        break;
    case MESSAGE_FRONTIER:
        search_load_frontier(master->search, record->body.bytes, record->body.size);
        master->frontiers_due--;
        break;
    case MESSAGE_FAILURE:
        if (!master->failed)
            error_set(&master->failure, STATUS_FAILURE, "rank %u: %.*s", record->worker,
                      (int)record->body.size, (const char *)record->body.bytes);
        master->failed = true;
        break;
    case MESSAGE_QUIT:
        master->quits++;
        break;
    default:
        break;
    }
}

static bool owes_answer(const Master *master, unsigned worker) {
    unsigned relay = router_relay_of(master->router, worker);
    return master->scheduler.queues[worker].count || relay == worker ||
           (!relay && router_backlog(master->router, worker));
}

static void check_links(Master *master, double now) {
    double gap = now - master->beat_at < ABSENCE_SECONDS ? now - master->beat_at : 0;
    for (unsigned worker = 1; worker <= master->scheduler.workers && !master->lost; worker++) {
        master->links[worker].silent += owes_answer(master, worker) ? gap : 0;
        if (master->links[worker].silent < master->link_timeout)
            continue;
        master->failed = master->lost = true;
        error_set(&master->failure, STATUS_FAILURE,
                  "rank %u on %s has been silent for %g s, so it or its link is down; "
                  "the same command resumes",
                  worker, master->team->members[worker].host, master->link_timeout);
    }
    (void)send_to_relays(master, MESSAGE_BEAT, NULL, 0);
    master->beat_at = now;
}

/* Returns how many records there were. */
static unsigned read_mail(Master *master) {
    double now = clock_now();
    Message record;
    unsigned count = 0;
    for (; count < RECORDS_A_TURN && router_next(master->router, &record); count++) {
        master->links[record.worker].heard = now;
        master->links[record.worker].silent = 0;
        take_record(master, &record);
    }
    if (count)
        master->router_at = now;
    return count;
}

static bool attend(Master *master, Error *error) {
    double now = clock_now();
    if (now - master->beat_at >= BEAT_SECONDS)
        check_links(master, now);
    if (now - master->shared_at >= SHARE_DELAY) {
        spread_shared(master);
        master->shared_at = now;
    }
    router_flush(master->router);
    if (master->failed)
        *error = master->failure;
    return !master->failed;
}

static void await_mail(Master *master) {
    if (!read_mail(master)) {
        router_wait(master->router, clock_now() - master->router_at, INFINITY);
        (void)read_mail(master);
    }
}

bool master_is_behind(const Master *master) {
    size_t count;
    const unsigned *relays = router_relays(master->router, &count);
    for (size_t i = 0; i < count; i++) {
        if (router_backlog(master->router, relays[i]) > BACKLOG_MAX / 2)
            return true;
    }
    return false;
}

bool master_poll(Master *master, Error *error) {
    (void)read_mail(master);
    while (attend(master, error) && master_is_behind(master))
        await_mail(master);
    return !master->failed;
}

void master_begin(Master *master, Couple couple) {
    tree_set_root(&master->tree, couple);
    master->root_children = 0;
    master->cpu_mark = clock_thread_cpu();
    throttle_hurry(&master->throttle);
}

/* The CPU time since the last call. */
static double lap(Master *master) {
    double before = master->cpu_mark;
    master->cpu_mark = clock_thread_cpu();
    return master->cpu_mark - before;
}

/* Returns whether a round was due. */
static bool scheduler_if_due(Master *master) {
    if (!master->scheduler.out)
        throttle_hurry(&master->throttle);
    Duty duty = throttle_duty(&master->throttle, clock_now(), master->news);
    if (duty == DUTY_NONE)
        return false;
    double start = clock_thread_cpu();
    scheduler_round(&master->scheduler, commit_queue_floor(master->commits), duty == DUTY_SURVEY);
    throttle_dealt(&master->throttle, clock_now(), duty, clock_thread_cpu() - start);
    master->news = false;
    if (master->root_children < master->tree.root->edges_made)
        master->root_children = master->tree.root->edges_made;
    return true;
}

static void rest(Master *master) {
    double now = clock_now();
    double seconds = throttle_rest(&master->throttle, now, master->news);
    if (master->wake_at > 0)
        seconds = fmin(seconds, master->wake_at - now);
    master->wake_at = 0;
    if (seconds > 0) {
        router_wait(master->router, now - master->router_at, seconds);
        master->wait_seconds += lap(master);
    }
}

bool master_turn(Master *master, Error *error) {
    unsigned records = read_mail(master);
    bool dealt = scheduler_if_due(master);
    if (!attend(master, error))
        return false;
    if (records || dealt)
        master->scheduler.strain = throttle_worked(&master->throttle, clock_now(), lap(master));
    else
        master->wait_seconds += lap(master);
    if (master->tree.root->outcome == OUTCOME_UNKNOWN && master->scheduler.out &&
        records < RECORDS_A_TURN)
        rest(master);
    return true;
}

void master_wake_at(Master *master, double time) {
    master->wake_at = time;
}

Fact master_fact(const Master *master) {
    return master->tree.root->fact;
}

bool master_drain(Master *master, double seconds, bool frontiers, Error *error) {
    scheduler_cancel_all(&master->scheduler);
    double end = clock_now() + seconds;
    while (attend(master, error) && master->scheduler.out && clock_now() < end)
        await_mail(master);
    if (frontiers && !master->failed)
        master->frontiers_due += send_to_relays(master, MESSAGE_REPORT, NULL, 0);
    while (attend(master, error) && master->frontiers_due && clock_now() < end)
        await_mail(master);
    return !master->failed;
}

void master_share_frontier(Master *master) {
    size_t count;
    const unsigned *relays = router_relays(master->router, &count);
    if (!count)
        return;
    uint8_t *bytes = alloc_resize(NULL, MESSAGE_SIZE_MAX, 1);
    size_t size = search_save_frontier(master->search, bytes, MESSAGE_SIZE_MAX);
    Error ignored; /* the next turn gives it again */
    for (size_t i = 0; i < count && master_poll(master, &ignored); i++)
        router_send(master->router, MESSAGE_FRONTIER, relays[i], bytes, size);
    free(bytes);
}

void master_advise(Master *master) {
    tree_advise(&master->tree);
}

int master_signal(const Master *master) {
    return master->signal;
}

uint64_t master_expansions(const Master *master) {
    return master->total_expansions;
}

void master_report(const Master *master, EngineReport *report) {
    size_t relays;
    (void)router_relays(master->router, &relays);
    report->workers = master->scheduler.workers;
    report->hosts = (unsigned)relays + 1;
    report->expansions_by_worker = master->expansions + 1;
    report->lost = master->lost;
    double now = clock_now();
    report->work_seconds = master->throttle.work_seconds;
    report->wait_seconds = master->wait_seconds;
    report->jobs = master->scheduler.jobs;
    report->bytes = router_bytes(master->router);
    for (unsigned worker = 1; worker <= report->workers; worker++) {
        const struct Link *link = &master->links[worker];
        bool busy = master->scheduler.queues[worker].count;
        report->busy += busy;
        report->idle_seconds += link->idle_seconds + (busy ? 0 : now - link->heard);
    }
    if (master->tree.root) {
        report->proof = master->tree.root->proof;
        report->children = master->root_children;
        report->open = tree_open_count(master->tree.root);
    }
}

void master_destroy(Master *master) {
    if (!master->lost) {
        send_to_all(master, MESSAGE_QUIT, NULL, 0);
        for (double end = clock_now() + DISMISS_SECONDS; clock_now() < end; await_mail(master)) {
            if (router_done(master->router) && master->quits == master->scheduler.workers)
                break;
        }
    }
    scheduler_free(&master->scheduler);
    tree_free(&master->tree);
    free(master->expansions);
    free(master->links);
    free(master->shared.bytes);
    free(master);
}
