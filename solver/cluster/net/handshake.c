#include "cluster/net/handshake.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/alloc.h"
#include "base/version.h"
#include "cluster/net/stop.h"

enum { MEETING_SECONDS = 300 };

/* Keys, facts and messages are exchanged as they lie in memory, so the ranks must have the same
 * sources and the same kind of machine. */
static struct Member introduce_self(void) {
    struct Member self = {0};
    struct utsname system = {0};
    (void)uname(&system);
    (void)snprintf(self.build, sizeof self.build, "%s for %.24s", version_build_id(),
                   system.machine);
    (void)snprintf(self.host, sizeof self.host, "%s", system.nodename);
    return self;
}

static bool check_builds(const Handshake *handshake, Error *error) {
    const struct Member *members = handshake->members;
    for (unsigned rank = 1; rank < transport_size(handshake->transport, GROUP_ALL); rank++) {
        if (strcmp(members[rank].build, members[0].build) != 0)
            return error_set(error, STATUS_FAILURE,
                             "rank %u on %s runs build %s, but rank 0 on %s runs build %s; "
                             "install the same build on every host",
                             rank, members[rank].host, members[rank].build, members[0].host,
                             members[0].build);
    }
    return true;
}

static void set_up(Handshake *handshake, const void *weights) {
    Transport *transport = handshake->transport;
    Settings *settings = &handshake->settings;
    transport_broadcast(transport, GROUP_ALL, settings, sizeof *settings);
    if (settings->weights_size) {
        handshake->weights = alloc_zeroed(settings->weights_size, 1);
        if (weights)
            memcpy(handshake->weights, weights, settings->weights_size);
        transport_broadcast(transport, GROUP_ALL, handshake->weights, settings->weights_size);
    }
    size_t bound = settings->memory;
    if (!bound)
        bound = memory_default(transport_size(transport, GROUP_HOST), true);
    handshake->plan =
        memory_plan(bound, transport_launched_rank() == 0 ? ROLE_MASTER : ROLE_WORKER);
    handshake->host = host_create(transport, &handshake->plan);
    handshake->router = router_create(transport, handshake->host);
}

bool handshake_join(Handshake *handshake, const void *weights, Error *error) {
    Watchdog watchdog = {.seconds = MEETING_SECONDS,
                         .status = STATUS_FAILURE,
                         .message = "the ranks did not all meet within 5 minutes",
                         .last_act = stop_stuck_mpirun};
    /* The workers may have long to wait for the master, which first reads its targets. */
    bool master = transport_launched_rank() == 0;
    if (master)
        watchdog_start(&watchdog);
    handshake->transport = transport_open();
    if (!master)
        watchdog_start(&watchdog);
    struct Member self = introduce_self();
    handshake->members = transport_gather(handshake->transport, GROUP_ALL, &self, sizeof self);
    bool same = !master || check_builds(handshake, error);
    bool work = same && handshake->settings.work;
    transport_broadcast(handshake->transport, GROUP_ALL, &work, sizeof work);
    if (work)
        set_up(handshake, weights);
    watchdog_call_off(&watchdog);
    return same;
}

void handshake_leave(Handshake *handshake) {
    if (handshake->router) {
        router_destroy(handshake->router);
        host_destroy(handshake->host);
    }
    transport_close(handshake->transport);
    free(handshake->weights);
    free(handshake->members);
    *handshake = (Handshake){0};
}
