/* A worker: every rank but the first. It reads no file and prints nothing but a lost master. */
#ifndef SPROUTS_CLUSTER_WORKER_H
#define SPROUTS_CLUSTER_WORKER_H

#include "base/error.h"

/* Meets the other ranks, and runs the master's jobs until it is dismissed. False if the master was
 * lost. */
bool worker_serve(Error *error);

#endif
