/* The master's links to its workers: what it sends to all other hosts, and the heartbeats by which
 * each end notices that the other has gone silent. */
#ifndef SPROUTS_CLUSTER_MASTER_LINKS_H
#define SPROUTS_CLUSTER_MASTER_LINKS_H

#include "cluster/master/scheduler.h"
#include "cluster/net/router.h"

typedef struct {
    double heard;        /* when last */
    double silent;       /* seconds for which the worker has owed an answer */
    double idle_seconds; /* as it last reported */
} RankLink;

typedef struct {
    Router *router;
    double timeout;
    RankLink *links;      /* by rank */
    Buffer facts, claims; /* of the master's own host, not yet sent to the others */
    double shared_at, beat_at;
    bool beating; /* the other hosts expect heartbeats */
} RankLinks;

RankLinks links_create(Router *router, double timeout);
void links_free(RankLinks *links);

/* Sends a message to the relay of every other host, and returns how many there are. */
unsigned links_broadcast(RankLinks *links, MessageKind kind, const void *body, size_t size);

/* Pass facts to the other hosts: a fact or claim from the master's own, or those that came through
 * a relay. A host that is far behind misses them, which only costs work. */
void links_share(RankLinks *links, Key key, Fact fact, bool claim);
void links_forward(RankLinks *links, unsigned from_relay, Bytes facts);

/* Whether some host is half that far behind. */
bool links_congested(const RankLinks *links);

void links_heard(RankLinks *links, const Message *message, double now);

/* Sends what is due. Returns a worker that has been silent for too long, or 0. */
unsigned links_tend(RankLinks *links, const Scheduler *scheduler);

/* Tells the other hosts to expect no heartbeat before the next links_tend(). */
void links_pause(RankLinks *links);

#endif
