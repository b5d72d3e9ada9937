/* What the ranks of one host share: a table of facts, and a bell for each rank, so that one with
 * nothing to do can sleep and still wake at once. The host's first rank is its relay. */
#ifndef SPROUTS_CLUSTER_HOST_H
#define SPROUTS_CLUSTER_HOST_H

#include "cluster/transport.h"
#include "search/table.h"

typedef struct Host Host;

/* All ranks call this together, each with its share of the table. A rank that cannot map its
 * relay's memory, as in a container of its own, becomes a host by itself. */
Host *host_create(Transport *transport, size_t table_share);
void host_destroy(Host *host);

Table *host_table(const Host *host);
unsigned host_relay(const Host *host);
bool host_relay_lives(const Host *host);

/* How many other ranks use this rank's memory; 0 unless it is the relay. */
unsigned host_followers(const Host *host);

/* Wakes a rank if it is on this host. */
void host_ring(Host *host, unsigned rank);

/* Sleeps until this rank's bell rings, a signal comes or the seconds have passed. */
void host_wait(Host *host, double seconds);

#endif
