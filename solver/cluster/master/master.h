/* The engine's back end for an MPI job. Rank 0 is the master: it runs the engine, and hands parts
 * of each couple to the other ranks, the workers. See docs/cluster.md. */
#ifndef SPROUTS_CLUSTER_MASTER_MASTER_H
#define SPROUTS_CLUSTER_MASTER_MASTER_H

#include "engine/backend.h"

/* On rank 0, at most once: meets the workers, and gives them the setup's rules, memory and weights.
 * They wait for their first job for any length of time, and leave when the back end is destroyed.
 * One that is silent for `link_timeout` seconds is lost. Returns NULL on failure. */
Backend *master_create(const EngineSetup *setup, double link_timeout, Error *error);

#endif
