/* Messages between the master and the workers. Those for one rank are bundled until the next flush,
 * and those of another host all pass through its relay, which is one of its workers. */
#ifndef SPROUTS_CLUSTER_NET_ROUTER_H
#define SPROUTS_CLUSTER_NET_ROUTER_H

#include "cluster/net/host.h"
#include "cluster/net/protocol.h"

typedef struct {
    MessageKind kind;
    unsigned worker; /* the rank at the end that is not the master */
    Bytes body;      /* valid until the next router_next() */
} Message;

typedef struct Router Router;

/* All ranks call this together. The transport and the host must outlive the router. */
Router *router_create(Transport *transport, Host *host);
void router_destroy(Router *router);

/* For the master: the number of ranks, a worker's relay (0 on the master's host), and the relays of
 * the other hosts. */
unsigned router_ranks(const Router *router);
unsigned router_relay_of(const Router *router, unsigned worker);
const unsigned *router_relays(const Router *router, size_t *count);

/* Queues a message from the master to `worker`, or from `worker`, this rank, to the master. */
void router_send(Router *router, MessageKind kind, unsigned worker, const void *body, size_t size);
void router_flush(Router *router);

/* Gives the next message for this rank, passing on those for others; false if there is none yet. */
bool router_next(Router *router, Message *message);

/* Flushes, and sleeps until there may be a message, for a fraction of a second and `most` at most.
 * `quiet` is for how long there has been none. */
void router_wait(Router *router, double quiet, double most);

/* Whether this rank has passed on the last message of each rank that it relays for, and all that it
 * has sent has left. */
bool router_done(Router *router);

/* Bytes that have not yet left on their way to a worker; and all bytes sent and received. */
size_t router_backlog(const Router *router, unsigned worker);
uint64_t router_bytes(const Router *router);

#endif
