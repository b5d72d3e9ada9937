/* How the ranks of a run meet: they check that they are the same program, take the master's
 * settings, and set up their hosts' shared memory and their routers. */
#ifndef SPROUTS_CLUSTER_NET_HANDSHAKE_H
#define SPROUTS_CLUSTER_NET_HANDSHAKE_H

#include "cluster/net/router.h"
#include "engine/memory.h"

/* All that a worker needs to be told, but for the weights. */
typedef struct {
    bool work; /* false if the master has none, and the workers should leave */
    Rules rules;
    size_t memory;       /* 0 for the default */
    double link_timeout; /* seconds of silence after which a rank is lost */
    size_t weights_size;
} Settings;

typedef struct {
    Settings settings;
    MemoryPlan plan;
    void *weights; /* the contents of the weights file, or NULL */
    Transport *transport;
    Host *host; /* this and the router are NULL if there is no work */
    Router *router;
    struct Member { /* the first thing sent, in a layout that must never change */
        char build[56], host[72];
    } * members; /* by rank, on the master */
} Handshake;

/* Every rank calls this once; the master with `handshake->settings` filled in, and the weights.
 * False, on the master only, if some rank is another build. It needs handshake_leave() either way.
 */
bool handshake_join(Handshake *handshake, const void *weights, Error *error);
void handshake_leave(Handshake *handshake);

#endif
