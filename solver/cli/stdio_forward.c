#include "cli/stdio_forward.h"

#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define VARIABLE "SPROUTS_TETHER"

/* A call is one byte, this or an exit status. Each is answered with the streams. */
enum { ASK_FOR_STREAMS = 0xFF, STREAMS = 3, WAIT_MILLISECONDS = 50 };

typedef struct {
    unsigned char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(STREAMS * sizeof(int))];
    struct msghdr message;
} Reply;

static struct cmsghdr *prepare(Reply *reply) {
    *reply = (Reply){.part = {&reply->byte, 1},
                     .message = {.msg_iov = &reply->part,
                                 .msg_iovlen = 1,
                                 .msg_control = reply->control,
                                 .msg_controllen = sizeof reply->control}};
    return CMSG_FIRSTHDR(&reply->message);
}

/* The socket has no file, so anyone may call it: only the same user is heard. */
static pid_t trusted_peer(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    bool known = getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    return known && peer.uid == geteuid() ? peer.pid : 0;
}

bool stdio_forward_offer(StdioForward *forward) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address - 1;
    forward->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* Bound with no name, it is given a free one: a NUL and five hexadecimal digits. */
    return forward->listener >= 0 &&
           bind(forward->listener, (struct sockaddr *)&address, sizeof(sa_family_t)) == 0 &&
           getsockname(forward->listener, (struct sockaddr *)&address, &size) == 0 &&
           listen(forward->listener, 1) == 0 && setenv(VARIABLE, address.sun_path + 1, 1) == 0;
}

static void send_streams(const StdioForward *forward, int connection) {
    int streams[STREAMS] = {forward->input, STDOUT_FILENO, STDERR_FILENO};
    Reply reply;
    struct cmsghdr *header = prepare(&reply);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof streams);
    memcpy(CMSG_DATA(header), streams, sizeof streams);
    (void)sendmsg(connection, &reply.message, MSG_NOSIGNAL);
}

void stdio_forward_serve(StdioForward *forward) {
    struct pollfd waiting = {.fd = forward->listener, .events = POLLIN};
    if (poll(&waiting, 1, WAIT_MILLISECONDS) <= 0)
        return;
    int connection = accept4(forward->listener, NULL, NULL, SOCK_CLOEXEC);
    pid_t peer = trusted_peer(connection);
    unsigned char call;
    if (peer && read(connection, &call, 1) == 1) {
        forward->master = peer;
        forward->has_status = call != ASK_FOR_STREAMS;
        forward->status = (Status)call;
        send_streams(forward, connection);
    }
    (void)close(connection);
}

bool stdio_forward_is_offered(void) {
    return getenv(VARIABLE);
}

static bool call_parent(unsigned char call, int streams[STREAMS]) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = getenv(VARIABLE);
    size_t length = strnlen(name, sizeof address.sun_path - 1);
    memcpy(address.sun_path + 1, name, length);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length);
    Reply reply;
    struct cmsghdr *header = prepare(&reply);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool ok = connect(connection, (struct sockaddr *)&address, size) == 0 &&
              trusted_peer(connection) && send(connection, &call, 1, MSG_NOSIGNAL) == 1 &&
              recvmsg(connection, &reply.message, MSG_CMSG_CLOEXEC) == 1 &&
              header->cmsg_len == CMSG_LEN(STREAMS * sizeof(int));
    (void)close(connection);
    if (ok)
        memcpy(streams, CMSG_DATA(header), STREAMS * sizeof(int));
    return ok;
}

bool stdio_forward_adopt_streams(void) {
    int streams[STREAMS];
    if (!call_parent(ASK_FOR_STREAMS, streams))
        return false;
    for (int stream = 0; stream < STREAMS; stream++) {
        (void)dup2(streams[stream], stream);
        (void)close(streams[stream]);
    }
    return true;
}

bool stdio_forward_send_status(Status status) {
    int streams[STREAMS];
    return call_parent((unsigned char)status, streams);
}
