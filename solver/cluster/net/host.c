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

enum { PAGE = 4096, NO_SLOT = -1 };

/* The shared memory is a slot for each rank, the numbers, and the table. */
typedef struct {
    _Alignas(64) sem_t wake_up;
    _Atomic uint64_t posted;
} Slot;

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
} SharedMemory;

struct Host {
    Slot *slots;
    SharedMemory relay;
    Tt *table;
    unsigned slot, followers;
    int *slot_of; /* by rank */
};

static size_t whole_pages(size_t bytes) {
    return bytes / PAGE * PAGE;
}

/* Makes this rank a relay, with memory that others can map if the system allows it. */
static void become_relay(Host *host, unsigned rank, unsigned slots, Share share) {
    SharedMemory *memory = &host->relay;
    *memory = (SharedMemory){.pid = getpid(), .rank = rank};
    memory->pn_table_start = whole_pages(slots * sizeof(Slot) + PAGE - 1);
    memory->tt_start = memory->pn_table_start + whole_pages(share.numbers);
    memory->bytes = memory->tt_start + whole_pages(share.table);
    memory->descriptor = memfd_create("sprouts-table", MFD_CLOEXEC);
    struct stat file;
    if (memory->descriptor >= 0 && ftruncate(memory->descriptor, (off_t)memory->bytes) == 0 &&
        fstat(memory->descriptor, &file) == 0)
        host->slots = alloc_map_shared(memory->descriptor, memory->bytes);
    if (host->slots)
        memory->inode = file.st_ino;
    else
        host->slots = alloc_map(memory->bytes);
    for (unsigned i = 0; i < slots; i++)
        (void)sem_init(&host->slots[i].wake_up, 1, 0);
    host->table = tt_format((char *)host->slots + memory->tt_start, whole_pages(share.table));
    host->slot = 0;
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
    host->slots = alloc_map_shared(descriptor, host->relay.bytes);
    (void)close(descriptor);
    if (host->slots)
        host->table = tt_attach((char *)host->slots + host->relay.tt_start);
    return host->slots;
}

Host *host_create(Transport *transport, const MemoryPlan *plan) {
    Host *host = alloc_zeroed(1, sizeof *host);
    unsigned rank = transport_rank(transport, GROUP_ALL);
    unsigned ranks = transport_size(transport, GROUP_ALL);
    unsigned slots = transport_size(transport, GROUP_HOST);
    host->slot = transport_rank(transport, GROUP_HOST);

    Share share = {plan->table, plan->numbers};
    Share *shares = transport_gather(transport, GROUP_HOST, &share, sizeof share);
    if (shares) {
        for (unsigned i = 1; i < slots; i++) {
            shares[0].table += shares[i].table;
            shares[0].numbers += shares[i].numbers;
        }
        become_relay(host, rank, slots, shares[0]);
    }
    free(shares);
    transport_broadcast(transport, GROUP_HOST, &host->relay, sizeof host->relay);
    if (host->slot && !follow(host))
        become_relay(host, rank, 1, share);

    host->slot_of = alloc_zeroed(ranks, sizeof *host->slot_of);
    for (unsigned i = 0; i < ranks; i++)
        host->slot_of[i] = i == host->relay.rank ? 0 : NO_SLOT;
    unsigned follower = host->slot ? rank : 0;
    unsigned *followers = transport_gather(transport, GROUP_HOST, &follower, sizeof follower);
    for (unsigned i = 1; followers && i < slots; i++) {
        if (followers[i]) {
            host->slot_of[followers[i]] = (int)i;
            host->followers++;
        }
    }
    free(followers);
    return host;
}

void host_destroy(Host *host) {
    alloc_unmap(host->slots, host->relay.bytes);
    if (host->slot == 0 && host->relay.descriptor >= 0)
        (void)close(host->relay.descriptor);
    free(host->slot_of);
    free(host);
}

void host_attach_tables(const Host *host, SearchSetup *setup) {
    setup->table = host->table;
    setup->numbers = (char *)host->slots + host->relay.pn_table_start;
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

bool host_has_slot(const Host *host, unsigned rank) {
    return host->slot_of[rank] != NO_SLOT;
}

void host_wake(Host *host, unsigned rank) {
    if (host_has_slot(host, rank))
        (void)sem_post(&host->slots[host->slot_of[rank]].wake_up);
}

void host_post(Host *host, unsigned rank) {
    if (host_has_slot(host, rank))
        host->slots[host->slot_of[rank]].posted++;
}

uint64_t host_posted(const Host *host) {
    return host->slots[host->slot].posted;
}

void host_wait(Host *host, double seconds) {
    sem_t *wake_up = &host->slots[host->slot].wake_up;
    for (bool posted = stop_wait(wake_up, seconds); posted;)
        posted = sem_trywait(wake_up) == 0;
}
