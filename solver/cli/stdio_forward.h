/* A local socket from the process that `--jobs` ran in to its rank 0, past mpirun. Rank 0 gets the
 * user's own streams through it, so that a terminal is a terminal and a failed write is noticed,
 * and it sends back its exit status. */
#ifndef SPROUTS_CLI_STDIO_FORWARD_H
#define SPROUTS_CLI_STDIO_FORWARD_H

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    int listener;
    int input;    /* what rank 0 gets as its standard input */
    pid_t master; /* 0 until rank 0 has called */
    bool has_status;
    Status status;
} StdioForward;

/* Opens the listener, which the caller closes, and names it in the environment. Sets errno. */
bool stdio_forward_offer(StdioForward *forward);

/* Answers a call from rank 0, waiting a short while for one. */
void stdio_forward_serve(StdioForward *forward);

/* On rank 0. The last two fail if the other end is gone. */
bool stdio_forward_is_offered(void);
bool stdio_forward_adopt_streams(void);
bool stdio_forward_send_status(Status status);

#endif
