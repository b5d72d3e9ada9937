#include "cluster/net/router.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

/* A bundle is sent without waiting for the flush before it outgrows this, unless one message does.
 * Open MPI delivers such a message, within a host or over TCP, without the sender's further help.
 */
enum { NEAR_BUNDLE_SIZE = 4000, FAR_BUNDLE_SIZE = 60 << 10 };

/* MPI is asked for messages this often even if none was posted, for its own housekeeping. */
enum { PROBE_EVERY = 64 };

#define WAKE_UP_WAIT 0.05
#define POLL_WAIT_MIN 0.0001
#define POLL_WAIT_MAX 0.005

typedef struct {
    uint32_t kind : 8, size : 24;
    uint32_t worker;
} MessageHead;

struct Router {
    Transport *transport;
    Host *host;
    unsigned rank, ranks;
    unsigned *relay_of, *relays; /* on the master */
    size_t relay_count;
    Buffer *bundles;   /* by rank */
    unsigned *pending; /* the ranks whose bundles hold something */
    size_t pending_count, pending_capacity;
    Bytes unread; /* what is left of the one being read */
    unsigned sender;
    uint64_t received, looks; /* for bundles */
    bool relayed;             /* since the last flush */
    unsigned quits_relayed;
    uint64_t bytes;
};

Router *router_create(Transport *transport, Host *host) {
    Router *router = alloc_zeroed(1, sizeof *router);
    router->transport = transport;
    router->host = host;
    router->rank = transport_rank(transport, GROUP_ALL);
    router->ranks = transport_size(transport, GROUP_ALL);
    router->bundles = alloc_zeroed(router->ranks, sizeof *router->bundles);
    unsigned relay = host_relay(host);
    router->relay_of = transport_gather(transport, GROUP_ALL, &relay, sizeof relay);
    if (router->relay_of) {
        router->relays = alloc_zeroed(router->ranks, sizeof *router->relays);
        for (unsigned rank = 1; rank < router->ranks; rank++) {
            if (router->relay_of[rank] == rank)
                router->relays[router->relay_count++] = rank;
        }
    }
    return router;
}

void router_destroy(Router *router) {
    for (unsigned rank = 0; rank < router->ranks; rank++)
        free(router->bundles[rank].bytes);
    free(router->bundles);
    free(router->pending);
    free(router->relay_of);
    free(router->relays);
    free(router);
}

unsigned router_ranks(const Router *router) {
    return router->ranks;
}

unsigned router_relay_of(const Router *router, unsigned worker) {
    return router->relay_of[worker];
}

const unsigned *router_relays(const Router *router, size_t *count) {
    *count = router->relay_count;
    return router->relays;
}

static bool is_remote_relay(const Router *router) {
    return router->rank && host_relay(router->host) == router->rank;
}

static unsigned first_hop(const Router *router, unsigned worker) {
    if (router->rank == 0)
        return router->relay_of[worker] ? router->relay_of[worker] : worker;
    return is_remote_relay(router) ? 0 : host_relay(router->host);
}

/* A rank on another host can neither count its messages here nor wake this one. */
static bool hears_from_afar(const Router *router) {
    return router->relay_count || is_remote_relay(router);
}

static bool expects_mail(const Router *router) {
    return hears_from_afar(router) || router->received < host_posted(router->host);
}

static void send_bundle(Router *router, unsigned rank) {
    router->bytes += router->bundles[rank].size;
    transport_send(router->transport, rank, &router->bundles[rank]);
    host_post(router->host, rank);
}

static void bundle(Router *router, unsigned rank, MessageKind kind, unsigned worker,
                   const void *body, size_t size) {
    assert(size <= MESSAGE_SIZE_MAX);
    MessageHead head = {.kind = (uint8_t)kind, .size = size & 0xFFFFFF, .worker = worker};
    Buffer *buffer = &router->bundles[rank];
    size_t most = host_has_slot(router->host, rank) ? NEAR_BUNDLE_SIZE : FAR_BUNDLE_SIZE;
    if (!buffer->size) {
        router->pending = alloc_reserve(router->pending, &router->pending_capacity,
                                        router->pending_count + 1, sizeof *router->pending);
        router->pending[router->pending_count++] = rank;
    } else if (buffer->size + sizeof head + size > most) {
        send_bundle(router, rank);
    }
    buffer_add(buffer, &head, sizeof head);
    buffer_add(buffer, body, size);
}

void router_send(Router *router, MessageKind kind, unsigned worker, const void *body, size_t size) {
    bundle(router, first_hop(router, worker), kind, worker, body, size);
}

void router_flush(Router *router) {
    for (size_t i = 0; i < router->pending_count; i++) {
        send_bundle(router, router->pending[i]);
        host_wake(router->host, router->pending[i]);
    }
    router->pending_count = 0;
}

/* A probe that finds nothing costs much, as MPI then yields the core if it has too few. */
static bool next_bundle(Router *router) {
    if ((expects_mail(router) || ++router->looks % PROBE_EVERY == 0) &&
        transport_receive(router->transport, &router->sender, &router->unread)) {
        router->received++;
        router->bytes += router->unread.size;
        return true;
    }
    transport_tend(router->transport);
    return false;
}

static bool next_in_bundle(Router *router, Message *message) {
    if (!router->unread.size && !next_bundle(router))
        return false;
    MessageHead head;
    wire_get(&router->unread, &head, sizeof head);
    *message = (Message){head.kind, head.worker, wire_get_part(&router->unread, head.size)};
    return true;
}

bool router_next(Router *router, Message *message) {
    while (next_in_bundle(router, message)) {
        if (router->rank == 0 || message->worker == router->rank)
            return true;
        bundle(router, router->sender ? 0 : message->worker, message->kind, message->worker,
               message->body.bytes, message->body.size);
        router->quits_relayed += router->sender && message->kind == MESSAGE_QUIT;
        router->relayed = true;
    }
    if (router->relayed)
        router_flush(router);
    router->relayed = false;
    return false;
}

void router_wait(Router *router, double quiet, double most) {
    router_flush(router);
    double seconds = WAKE_UP_WAIT;
    /* MPI moves a long message only while both ends call it. */
    if (expects_mail(router) || transport_busy(router->transport))
        seconds = fmin(fmax(quiet / 8, POLL_WAIT_MIN), POLL_WAIT_MAX);
    host_wait(router->host, fmin(seconds, most));
}

bool router_done(Router *router) {
    router_flush(router);
    return (router->rank == 0 || router->quits_relayed == host_followers(router->host)) &&
           !transport_busy(router->transport);
}

size_t router_backlog(const Router *router, unsigned worker) {
    return transport_backlog(router->transport, first_hop(router, worker));
}

uint64_t router_bytes(const Router *router) {
    return router->bytes;
}
