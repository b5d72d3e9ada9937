#include "cluster/transport.h"

#include <mpi.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/stop.h"

enum { TAG = 1, ARRIVALS_MAX = 16, LEAVE_SECONDS = 5 };

typedef struct {
    MPI_Request request;
    unsigned rank;
    uint8_t *bytes;
    size_t size;
} Parcel;

struct Transport {
    MPI_Comm groups[2];
    Parcel *sends;
    size_t send_count, send_capacity;
    size_t *backlog;
    Parcel arrivals[ARRIVALS_MAX]; /* oldest first */
    size_t arrival_count;
    uint8_t *delivered;
};

bool transport_launched(void) {
    return getenv("OMPI_COMM_WORLD_RANK") || getenv("PMIX_RANK");
}

bool transport_has_peers(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size)
        size = getenv("SLURM_STEP_NUM_TASKS");
    return transport_launched() && !(size && strcmp(size, "1") == 0);
}

unsigned transport_launched_rank(void) {
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    if (!rank)
        rank = getenv("PMIX_RANK");
    return rank ? (unsigned)strtoul(rank, NULL, 10) : 0;
}

bool transport_started(void) {
    int started = 0;
    MPI_Initialized(&started);
    return started;
}

void transport_leave(int status) {
    Watchdog watchdog = {.seconds = LEAVE_SECONDS, .status = status, .last_act = stop_stuck_mpirun};
    watchdog_start(&watchdog);
    MPI_Finalize();
    watchdog_call_off(&watchdog);
}

Transport *transport_open(void) {
    Transport *transport = alloc_zeroed(1, sizeof *transport);
    int threads;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threads);
    transport->groups[GROUP_ALL] = MPI_COMM_WORLD;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &transport->groups[GROUP_HOST]);
    transport->backlog = alloc_zeroed(transport_size(transport, GROUP_ALL), sizeof(size_t));
    return transport;
}

void transport_close(Transport *transport) {
    /* MPI may still write to or read from a parcel that a lost rank left half way. */
    if (transport_busy(transport))
        return;
    free(transport->sends);
    free(transport->backlog);
    free(transport->delivered);
    free(transport);
}

unsigned transport_rank(const Transport *transport, Group group) {
    int rank;
    MPI_Comm_rank(transport->groups[group], &rank);
    return (unsigned)rank;
}

unsigned transport_size(const Transport *transport, Group group) {
    int size;
    MPI_Comm_size(transport->groups[group], &size);
    return (unsigned)size;
}

void transport_broadcast(Transport *transport, Group group, void *bytes, size_t size) {
    MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, transport->groups[group]);
}

void *transport_gather(Transport *transport, Group group, const void *bytes, size_t size) {
    void *all = NULL;
    if (transport_rank(transport, group) == 0)
        all = alloc_zeroed(transport_size(transport, group), size);
    MPI_Gather(bytes, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, transport->groups[group]);
    return all;
}

void transport_send(Transport *transport, unsigned rank, Packer *message) {
    transport->sends = alloc_reserve(transport->sends, &transport->send_capacity,
                                     transport->send_count + 1, sizeof(Parcel));
    Parcel *parcel = &transport->sends[transport->send_count++];
    *parcel = (Parcel){.rank = rank, .bytes = message->bytes, .size = message->size};
    *message = (Packer){0};
    transport->backlog[rank] += parcel->size;
    MPI_Isend(parcel->bytes, (int)parcel->size, MPI_BYTE, (int)rank, TAG, MPI_COMM_WORLD,
              &parcel->request);
}

static bool is_done(Parcel *parcel) {
    int done;
    MPI_Test(&parcel->request, &done, MPI_STATUS_IGNORE);
    return done;
}

static void reap_sends(Transport *transport) {
    for (size_t i = 0; i < transport->send_count;) {
        Parcel *parcel = &transport->sends[i];
        if (!is_done(parcel)) {
            i++;
            continue;
        }
        transport->backlog[parcel->rank] -= parcel->size;
        free(parcel->bytes);
        *parcel = transport->sends[--transport->send_count];
    }
}

static void accept_arrival(Transport *transport) {
    int found = 0;
    MPI_Message message;
    MPI_Status status;
    /* A probe looks for a message first and only then reads the network. */
    for (int tries = 0; tries < 2 && !found; tries++)
        MPI_Improbe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, &message, &status);
    if (!found)
        return;
    int size;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Parcel *parcel = &transport->arrivals[transport->arrival_count++];
    *parcel = (Parcel){.rank = (unsigned)status.MPI_SOURCE,
                       .bytes = alloc_resize(NULL, (size_t)size, 1),
                       .size = (size_t)size};
    MPI_Imrecv(parcel->bytes, size, MPI_BYTE, &message, &parcel->request);
}

static bool is_first_from_its_rank(const Transport *transport, size_t arrival) {
    for (size_t i = 0; i < arrival; i++) {
        if (transport->arrivals[i].rank == transport->arrivals[arrival].rank)
            return false;
    }
    return true;
}

bool transport_receive(Transport *transport, unsigned *rank, Unpacker *message) {
    free(transport->delivered);
    transport->delivered = NULL;
    if (transport->arrival_count < ARRIVALS_MAX)
        accept_arrival(transport);
    for (size_t i = 0; i < transport->arrival_count; i++) {
        Parcel *parcel = &transport->arrivals[i];
        if (!is_first_from_its_rank(transport, i) || !is_done(parcel))
            continue;
        *rank = parcel->rank;
        *message = (Unpacker){parcel->bytes, parcel->size};
        transport->delivered = parcel->bytes;
        memmove(parcel, parcel + 1, (--transport->arrival_count - i) * sizeof *parcel);
        return true;
    }
    reap_sends(transport);
    return false;
}

size_t transport_backlog(const Transport *transport, unsigned rank) {
    return transport->backlog[rank];
}

bool transport_busy(Transport *transport) {
    reap_sends(transport);
    return transport->send_count || transport->arrival_count;
}
