/* Bytes between ranks, over MPI. Once the ranks have met, no call here waits for another rank. */
#ifndef SPROUTS_CLUSTER_NET_TRANSPORT_H
#define SPROUTS_CLUSTER_NET_TRANSPORT_H

#include "engine/wire.h"

/* What the launcher's environment says, without starting MPI. */
bool transport_launched(void);
bool transport_has_peers(void);
unsigned transport_launched_rank(void);

/* Whether transport_open() has been called. */
bool transport_started(void);

/* Leaves MPI, together with the other ranks. A worker waits for rank 0 for any length of time, as
 * its exit would abort the job. Rank 0 exits with `status` if it has to wait for some seconds. */
void transport_leave(int status);

typedef struct Transport Transport;

Transport *transport_open(void);
void transport_close(Transport *transport);

typedef enum { GROUP_ALL, GROUP_HOST } Group;

unsigned transport_rank(const Transport *transport, Group group);
unsigned transport_size(const Transport *transport, Group group);

/* Every rank of the group calls these together. The first copies from its first rank to all. The
 * second returns each rank's `size` bytes on the first, which frees them, and NULL elsewhere. */
void transport_broadcast(Transport *transport, Group group, void *bytes, size_t size);
void *transport_gather(Transport *transport, Group group, const void *bytes, size_t size);

/* Takes over the message's bytes, and leaves it empty. */
void transport_send(Transport *transport, unsigned rank, Buffer *message);

/* Moves the sent messages on, and frees those that have left. */
void transport_tend(Transport *transport);

/* Gives the next message, valid until the next call, or returns false if none is here yet. */
bool transport_receive(Transport *transport, unsigned *rank, Bytes *message);

/* The bytes that are still on their way to a rank. */
size_t transport_backlog(const Transport *transport, unsigned rank);

/* Whether any message is half sent or half received, and so needs more calls soon. */
bool transport_busy(Transport *transport);

#endif
