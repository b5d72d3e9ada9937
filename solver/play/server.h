/* The HTTP server: on 127.0.0.1, for its own user and page only. Each connection has a thread, so
 * thinking holds up nothing but other thinking. */
#ifndef SPROUTS_PLAY_SERVER_H
#define SPROUTS_PLAY_SERVER_H

#include "play/computer.h"

typedef struct Server Server;

/* Serves on `port`, or a free one for 0, and thinks at most `seconds` about a request. The computer
 * must outlive the server. Returns NULL on failure. */
Server *server_start(uint16_t port, Computer *computer, double seconds, Error *error);

uint16_t server_port(const Server *server);

/* Drops all connections, and waits for their threads. */
void server_stop(Server *server);

#endif
