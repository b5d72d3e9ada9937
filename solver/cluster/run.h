/* The inside of a Cluster, which cluster.c, prove.c and resume.c share. */
#ifndef SPROUTS_CLUSTER_RUN_H
#define SPROUTS_CLUSTER_RUN_H

#include "cluster/master.h"
#include "cluster/pins.h"

enum { FRONTIER_SIZE = RECORD_SIZE_MAX };

struct Cluster {
    ClusterSetup setup;
    MemoryPlan plan;
    Weights *weights;
    Team team;
    Master *master; /* NULL without workers */
    Search *search;
    Ledger ledger;
    Pins pins;
    char step[100];
    Proof proof;           /* of the step, without workers */
    size_t children, open; /* likewise */
    double began, ticked;
    bool resumed;  /* the database's facts and frontier have been loaded */
    bool loading;  /* the store is in use for that */
    bool searched; /* so the frontier is worth saving */
    bool store_failed;
    bool failed;
    Error failure; /* the first one, which ends all work */
};

/* Does what is due while the cluster works: commits, the caller's tick, and the check for a signal
 * or the time limit. False once the cluster has failed or must stop. */
bool run_attend(Cluster *cluster);

/* Keeps `failure` unless there is an earlier one. Returns false. */
bool run_fail(Cluster *cluster, const Error *failure);

/* Takes a fact that no search has found just now into the tables of all hosts. */
bool run_spread(Cluster *cluster, Key key, Fact fact);

/* Loads the frontier and as many facts as fit from the database, the first time. */
bool run_resume(Cluster *cluster);

#endif
