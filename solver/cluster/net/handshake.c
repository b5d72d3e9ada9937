#include "cluster/net/handshake.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/alloc.h"
#include "base/version.h"
#include "cluster/net/stop.h"

enum { MEETING_SECONDS = 300 };

/* Keys, facts and records are exchanged as they lie in memory, so the ranks must have the same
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

static bool check_builds(const Handshake *team, Error *error) {
    const struct Member *members = team->members;
    for (unsigned rank = 1; rank < transport_size(team->transport, GROUP_ALL); rank++) {
        if (strcmp(members[rank].build, members[0].build) != 0)
            return error_set(error, STATUS_FAILURE,
                             "rank %u on %s runs build %s, but rank 0 on %s runs build %s; "
                             "install the same build on every host",
                             rank, members[rank].host, members[rank].build, members[0].host,
                             members[0].build);
    }
    return true;
}

static void set_up(Handshake *team, const void *weights) {
    Transport *transport = team->transport;
    Settings *settings = &team->settings;
    transport_broadcast(transport, GROUP_ALL, settings, sizeof *settings);
    if (settings->weights_size) {
        team->weights = alloc_zeroed(settings->weights_size, 1);
        if (weights)
            memcpy(team->weights, weights, settings->weights_size);
        transport_broadcast(transport, GROUP_ALL, team->weights, settings->weights_size);
    }
    size_t bound = settings->memory;
    if (!bound)
        bound = memory_default(transport_size(transport, GROUP_HOST), true);
    team->plan = memory_plan(bound, transport_launched_rank() == 0 ? ROLE_MASTER : ROLE_WORKER);
    team->host = host_create(transport, &team->plan);
    team->router = router_create(transport, team->host);
}

bool handshake_join(Handshake *team, const void *weights, Error *error) {
    Watchdog watchdog = {.seconds = MEETING_SECONDS,
                         .status = STATUS_FAILURE,
                         .message = "the ranks did not all meet within 5 minutes",
                         .last_act = stop_stuck_mpirun};
    /* The workers may have long to wait for the master, which first reads its targets. */
    bool master = transport_launched_rank() == 0;
    if (master)
        watchdog_start(&watchdog);
    team->transport = transport_open();
    if (!master)
        watchdog_start(&watchdog);
    struct Member self = introduce_self();
    team->members = transport_gather(team->transport, GROUP_ALL, &self, sizeof self);
    bool same = !master || check_builds(team, error);
    bool work = same && team->settings.work;
    transport_broadcast(team->transport, GROUP_ALL, &work, sizeof work);
    if (work)
        set_up(team, weights);
    watchdog_call_off(&watchdog);
    return same;
}

void handshake_leave(Handshake *team) {
    if (team->router) {
        router_destroy(team->router);
        host_destroy(team->host);
    }
    transport_close(team->transport);
    free(team->weights);
    free(team->members);
    *team = (Handshake){0};
}
