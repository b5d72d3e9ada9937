/* Who is at the other end of a loopback connection. */
#ifndef SPROUTS_PLAY_PEER_H
#define SPROUTS_PLAY_PEER_H

#include <stdbool.h>

/* Whether the other end of a connected IPv4 socket is held open by a process of this user. False
 * too if the kernel does not say. */
bool peer_is_same_user(int fd);

#endif
