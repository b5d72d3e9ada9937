#include "play/peer.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

/* Looks one socket up by its addresses, as in sock_diag(7). */
static bool describe_socket(struct inet_diag_sockid id, struct inet_diag_msg *found) {
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request = {
        {.nlmsg_len = sizeof request,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = AF_INET, .sdiag_protocol = IPPROTO_TCP, .id = id},
    };
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } reply = {0};
    int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (fd < 0)
        return false;
    bool answered = send(fd, &request, sizeof request, 0) == sizeof request &&
                    recv(fd, &reply, sizeof reply, 0) == sizeof reply &&
                    reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    close(fd);
    *found = reply.body;
    return answered;
}

bool peer_is_same_user(int fd) {
    struct sockaddr_in own = {0};
    struct sockaddr_in peer = {0};
    if (getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}) ||
        getpeername(fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}))
        return false;
    struct inet_diag_sockid id = {.idiag_sport = peer.sin_port,
                                  .idiag_dport = own.sin_port,
                                  .idiag_src = {peer.sin_addr.s_addr},
                                  .idiag_dst = {own.sin_addr.s_addr},
                                  .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
    struct inet_diag_msg found;
    /* A socket that was closed has no inode, and may show user 0. Once it is gone, the kernel
     * answers with a listener on its port, which has no remote port. */
    return describe_socket(id, &found) && found.idiag_inode &&
           found.id.idiag_dport == own.sin_port && found.idiag_uid == geteuid();
}
