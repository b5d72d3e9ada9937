#include "cluster/master/links.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/clock.h"

enum { BACKLOG_MAX = 1 << 20 };

#define SHARE_DELAY_SECONDS 0.005
/* A longer gap between two checks is the master's own silence, and no fault of a worker's. */
#define ABSENCE_SECONDS 1.0

RankLinks links_create(Router *router, double timeout) {
    unsigned ranks = router_ranks(router);
    RankLinks links = {router, timeout, .links = alloc_zeroed(ranks, sizeof(RankLink))};
    for (unsigned worker = 1; worker < ranks; worker++)
        links.links[worker].heard = clock_now();
    return links;
}

void links_free(RankLinks *links) {
    free(links->links);
    free(links->facts.bytes);
    free(links->claims.bytes);
}

unsigned links_broadcast(RankLinks *links, MessageKind kind, const void *body, size_t size) {
    size_t count;
    const unsigned *relays = router_relays(links->router, &count);
    for (size_t i = 0; i < count; i++)
        router_send(links->router, kind, relays[i], body, size);
    return (unsigned)count;
}

void links_forward(RankLinks *links, unsigned from_relay, Bytes facts) {
    size_t count;
    const unsigned *relays = router_relays(links->router, &count);
    for (size_t i = 0; i < count; i++) {
        if (relays[i] != from_relay && router_backlog(links->router, relays[i]) < BACKLOG_MAX)
            router_send(links->router, MESSAGE_FACTS, relays[i], facts.bytes, facts.size);
    }
}

static void send_shared(RankLinks *links) {
    if (links->facts.size)
        links_forward(links, 0, buffer_bytes(&links->facts));
    if (links->claims.size)
        (void)links_broadcast(links, MESSAGE_CLAIMS, links->claims.bytes, links->claims.size);
    links->facts.size = links->claims.size = 0;
}

void links_share(RankLinks *links, Key key, Fact fact, bool claim) {
    Buffer *waiting = claim ? &links->claims : &links->facts;
    size_t relays;
    (void)router_relays(links->router, &relays);
    if (relays)
        wire_put_fact(waiting, key, fact);
    if (waiting->size >= FACTS_BATCH_SIZE)
        send_shared(links);
}

bool links_congested(const RankLinks *links) {
    size_t count;
    const unsigned *relays = router_relays(links->router, &count);
    for (size_t i = 0; i < count; i++) {
        if (router_backlog(links->router, relays[i]) > BACKLOG_MAX / 2)
            return true;
    }
    return false;
}

void links_heard(RankLinks *links, const Message *message, double now) {
    links->links[message->worker].heard = now;
    links->links[message->worker].silent = 0;
    if (message->kind != MESSAGE_BUSY)
        return;
    for (unsigned worker = 1; worker < router_ranks(links->router); worker++) {
        if (router_relay_of(links->router, worker) == message->worker)
            links->links[worker].silent = 0;
    }
}

static bool owes_answer(const RankLinks *links, const Scheduler *scheduler, unsigned worker) {
    unsigned relay = router_relay_of(links->router, worker);
    return scheduler->queues[worker].count || relay == worker ||
           (!relay && router_backlog(links->router, worker));
}

static unsigned find_silent(RankLinks *links, const Scheduler *scheduler, double now) {
    double gap = now - links->beat_at < ABSENCE_SECONDS ? now - links->beat_at : 0;
    for (unsigned worker = 1; worker <= scheduler->workers; worker++) {
        links->links[worker].silent += owes_answer(links, scheduler, worker) ? gap : 0;
        if (links->links[worker].silent >= links->timeout)
            return worker;
    }
    return 0;
}

unsigned links_tend(RankLinks *links, const Scheduler *scheduler) {
    double now = clock_now();
    unsigned silent = 0;
    if (now - links->beat_at >= BEAT_SECONDS) {
        silent = find_silent(links, scheduler, now);
        (void)links_broadcast(links, MESSAGE_BEAT, NULL, 0);
        links->beat_at = now;
        links->beating = true;
    }
    if (now - links->shared_at >= SHARE_DELAY_SECONDS) {
        send_shared(links);
        links->shared_at = now;
    }
    router_flush(links->router);
    return silent;
}

void links_pause(RankLinks *links) {
    if (links->beating)
        (void)links_broadcast(links, MESSAGE_PAUSE, NULL, 0);
    links->beating = false;
    router_flush(links->router);
}
