#include "cluster/net/transport.h"

#include <mpi.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "cluster/net/stop.h"

enum { TAG = 1, ARRIVALS_MAX = 16, LEAVE_SECONDS = 5 };

typedef struct {
    unsigned rank;
    uint8_t *bytes;
    size_t size;
} Parcel;

struct Transport {
    MPI_Comm groups[2];
    Parcel *sends;
    MPI_Request *sending; /* of each */
    int *ended;           /* scratch */
    size_t send_count, send_capacity;
    size_t *backlog;
    Parcel arrivals[ARRIVALS_MAX]; /* oldest first */
    MPI_Request arriving[ARRIVALS_MAX];
    size_t arrival_count;
    uint8_t *delivered;
};

static bool is_one(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

/* Where PMIx is Slurm's default, even the shell of an interactive job has a rank. */
bool transport_launched(void) {
    return getenv("OMPI_COMM_WORLD_RANK") ||
           (getenv("PMIX_RANK") && !is_one("SLURM_STEP_NUM_TASKS"));
}

bool transport_has_peers(void) {
    return transport_launched() && !is_one("OMPI_COMM_WORLD_SIZE");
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
    if (transport_launched_rank() == 0)
        watchdog_start(&watchdog);
    MPI_Finalize();
    watchdog_call_off(&watchdog);
}

Transport *transport_open(void) {
    Transport *transport = alloc_zeroed(1, sizeof *transport);
    int threads;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threads);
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
    free(transport->sending);
    free(transport->ended);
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

static void make_room_to_send(Transport *transport) {
    if (transport->send_count < transport->send_capacity)
        return;
    transport->sends = alloc_reserve(transport->sends, &transport->send_capacity,
                                     transport->send_count + 1, sizeof(Parcel));
    size_t capacity = transport->send_capacity;
    transport->sending = alloc_resize(transport->sending, capacity, sizeof(MPI_Request));
    transport->ended = alloc_resize(transport->ended, capacity, sizeof(int));
}

void transport_send(Transport *transport, unsigned rank, Buffer *message) {
    make_room_to_send(transport);
    size_t place = transport->send_count++;
    transport->sends[place] = (Parcel){rank, message->bytes, message->size};
    transport->backlog[rank] += message->size;
    MPI_Isend(message->bytes, (int)message->size, MPI_BYTE, (int)rank, TAG, MPI_COMM_WORLD,
              &transport->sending[place]);
    *message = (Buffer){0};
}

void transport_tend(Transport *transport) {
    int ended = 0;
    if (transport->send_count)
        MPI_Testsome((int)transport->send_count, transport->sending, &ended, transport->ended,
                     MPI_STATUSES_IGNORE);
    for (size_t i = ended > 0 ? transport->send_count : 0; i-- > 0;) {
        if (transport->sending[i] != MPI_REQUEST_NULL)
            continue;
        Parcel *parcel = &transport->sends[i];
        transport->backlog[parcel->rank] -= parcel->size;
        free(parcel->bytes);
        *parcel = transport->sends[--transport->send_count];
        transport->sending[i] = transport->sending[transport->send_count];
    }
}

static bool has_arrived(Transport *transport, size_t arrival) {
    int done;
    MPI_Test(&transport->arriving[arrival], &done, MPI_STATUS_IGNORE);
    return done;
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
    size_t place = transport->arrival_count++;
    Parcel *parcel = &transport->arrivals[place];
    *parcel = (Parcel){.rank = (unsigned)status.MPI_SOURCE,
                       .bytes = alloc_resize(NULL, (size_t)size, 1),
                       .size = (size_t)size};
    MPI_Imrecv(parcel->bytes, size, MPI_BYTE, &message, &transport->arriving[place]);
}

static bool is_first_from_its_rank(const Transport *transport, size_t arrival) {
    for (size_t i = 0; i < arrival; i++) {
        if (transport->arrivals[i].rank == transport->arrivals[arrival].rank)
            return false;
    }
    return true;
}

bool transport_receive(Transport *transport, unsigned *rank, Bytes *message) {
    free(transport->delivered);
    transport->delivered = NULL;
    if (transport->arrival_count < ARRIVALS_MAX)
        accept_arrival(transport);
    for (size_t i = 0; i < transport->arrival_count; i++) {
        Parcel *parcel = &transport->arrivals[i];
        if (!is_first_from_its_rank(transport, i) || !has_arrived(transport, i))
            continue;
        *rank = parcel->rank;
        *message = (Bytes){parcel->bytes, parcel->size};
        transport->delivered = parcel->bytes;
        size_t later = --transport->arrival_count - i;
        memmove(parcel, parcel + 1, later * sizeof *parcel);
        memmove(transport->arriving + i, transport->arriving + i + 1, later * sizeof(MPI_Request));
        return true;
    }
    return false;
}

size_t transport_backlog(const Transport *transport, unsigned rank) {
    return transport->backlog[rank];
}

bool transport_busy(Transport *transport) {
    transport_tend(transport);
    return transport->send_count || transport->arrival_count;
}
