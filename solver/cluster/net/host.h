/* What the ranks of one host share: a table of facts, their proof numbers, and a slot with a
 * semaphore for each rank, so that one with nothing to do can sleep and still wake at once. The
 * host's first rank is its relay. */
#ifndef SPROUTS_CLUSTER_NET_HOST_H
#define SPROUTS_CLUSTER_NET_HOST_H

#include "cluster/net/transport.h"
#include "engine/memory.h"
#include "search/search.h"

typedef struct Host Host;

/* All ranks call this together, each with its shares of the memory. A rank that cannot map its
 * relay's memory, as in a container of its own, becomes a host by itself. */
Host *host_create(Transport *transport, const MemoryPlan *plan);
void host_destroy(Host *host);

/* Points a search's setup at the host's table and numbers. */
void host_attach_tables(const Host *host, SearchSetup *setup);

unsigned host_relay(const Host *host);
bool host_relay_lives(const Host *host);

/* How many other ranks use this rank's memory; 0 unless it is the relay. */
unsigned host_followers(const Host *host);

/* Whether a rank has a slot that this one knows: the relay's, or for the relay its followers'. The
 * next two calls do nothing for any other. */
bool host_has_slot(const Host *host, unsigned rank);

/* Wakes a rank. */
void host_wake(Host *host, unsigned rank);

/* Counts a message to a rank; and gives the count for this one. */
void host_post(Host *host, unsigned rank);
uint64_t host_posted(const Host *host);

/* Sleeps until this rank is woken, a signal comes or the seconds have passed. */
void host_wait(Host *host, double seconds);

#endif
