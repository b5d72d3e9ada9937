#include "cluster/net/host.h"

#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "cluster/net/stop.h"

enum { PAGE = 4096, NO_SEAT = -1 };

/* The shared memory is a seat for each rank, the numbers, and the table. */
typedef struct {
    _Alignas(64) sem_t bell;
    _Atomic uint64_t posted;
} Seat;

typedef struct {
    size_t table, numbers;
} Share;

/* How to find the relay's memory. It is an anonymous file, which unlike one in /dev/shm has no
 * limit but the memory's, and is gone when its ranks are, however they end. */
typedef struct {
    size_t bytes, pn_table_start, tt_start;
    ino_t inode;
    pid_t pid;
    int descriptor;
    unsigned rank;
} Offer;

struct Host {
    Seat *seats;
    Offer relay;
    Tt *table;
    unsigned seat, followers;
    int *seat_of; /* by rank */
};

static size_t whole_pages(size_t bytes) {
    return bytes / PAGE * PAGE;
}

/* Makes this rank a relay, with memory that others can map if the system allows it. */
static void found(Host *host, unsigned rank, unsigned seats, Share share) {
    Offer *offer = &host->relay;
    *offer = (Offer){.pid = getpid(), .rank = rank};
    offer->pn_table_start = whole_pages(seats * sizeof(Seat) + PAGE - 1);
    offer->tt_start = offer->pn_table_start + whole_pages(share.numbers);
    offer->bytes = offer->tt_start + whole_pages(share.table);
    offer->descriptor = memfd_create("sprouts-table", MFD_CLOEXEC);
    struct stat file;
    if (offer->descriptor >= 0 && ftruncate(offer->descriptor, (off_t)offer->bytes) == 0 &&
        fstat(offer->descriptor, &file) == 0)
        host->seats = alloc_map_shared(offer->descriptor, offer->bytes);
    if (host->seats)
        offer->inode = file.st_ino;
    else
        host->seats = alloc_map(offer->bytes);
    for (unsigned i = 0; i < seats; i++)
        (void)sem_init(&host->seats[i].bell, 1, 0);
    host->table = tt_format((char *)host->seats + offer->tt_start, whole_pages(share.table));
    host->seat = 0;
}

static bool follow(Host *host) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", host->relay.pid, host->relay.descriptor);
    struct stat file;
    if (stat(path, &file) != 0 || file.st_ino != host->relay.inode ||
        (size_t)file.st_size != host->relay.bytes)
        return false;
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    host->seats = alloc_map_shared(descriptor, host->relay.bytes);
    (void)close(descriptor);
    if (host->seats)
        host->table = tt_attach((char *)host->seats + host->relay.tt_start);
    return host->seats;
}

Host *host_create(Transport *transport, const MemoryPlan *plan) {
    Host *host = alloc_zeroed(1, sizeof *host);
    unsigned rank = transport_rank(transport, GROUP_ALL);
    unsigned ranks = transport_size(transport, GROUP_ALL);
    unsigned seats = transport_size(transport, GROUP_HOST);
    host->seat = transport_rank(transport, GROUP_HOST);

    Share share = {plan->table, plan->numbers};
    Share *shares = transport_gather(transport, GROUP_HOST, &share, sizeof share);
    if (shares) {
        for (unsigned i = 1; i < seats; i++) {
            shares[0].table += shares[i].table;
            shares[0].numbers += shares[i].numbers;
        }
        found(host, rank, seats, shares[0]);
    }
    free(shares);
    transport_broadcast(transport, GROUP_HOST, &host->relay, sizeof host->relay);
    if (host->seat && !follow(host))
        found(host, rank, 1, share);

    host->seat_of = alloc_zeroed(ranks, sizeof *host->seat_of);
    for (unsigned i = 0; i < ranks; i++)
        host->seat_of[i] = i == host->relay.rank ? 0 : NO_SEAT;
    unsigned follower = host->seat ? rank : 0;
    unsigned *followers = transport_gather(transport, GROUP_HOST, &follower, sizeof follower);
    for (unsigned i = 1; followers && i < seats; i++) {
        if (followers[i]) {
            host->seat_of[followers[i]] = (int)i;
            host->followers++;
        }
    }
    free(followers);
    return host;
}

void host_destroy(Host *host) {
    alloc_unmap(host->seats, host->relay.bytes);
    if (host->seat == 0 && host->relay.descriptor >= 0)
        (void)close(host->relay.descriptor);
    free(host->seat_of);
    free(host);
}

void host_attach_tables(const Host *host, SearchSetup *setup) {
    setup->table = host->table;
    setup->numbers = (char *)host->seats + host->relay.pn_table_start;
    setup->pn_table_size = host->relay.tt_start - host->relay.pn_table_start;
}

unsigned host_relay(const Host *host) {
    return host->relay.rank;
}

bool host_relay_lives(const Host *host) {
    return kill(host->relay.pid, 0) == 0;
}

unsigned host_followers(const Host *host) {
    return host->followers;
}

bool host_seats(const Host *host, unsigned rank) {
    return host->seat_of[rank] != NO_SEAT;
}

void host_wake(Host *host, unsigned rank) {
    if (host_seats(host, rank))
        (void)sem_post(&host->seats[host->seat_of[rank]].bell);
}

void host_post(Host *host, unsigned rank) {
    if (host_seats(host, rank))
        host->seats[host->seat_of[rank]].posted++;
}

uint64_t host_posted(const Host *host) {
    return host->seats[host->seat].posted;
}

void host_wait(Host *host, double seconds) {
    sem_t *bell = &host->seats[host->seat].bell;
    for (bool posted = stop_wait(bell, seconds); posted;)
        posted = sem_trywait(bell) == 0;
}
