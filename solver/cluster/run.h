/* The inside of a Cluster, which cluster.c, prove.c and resume.c share. */
#ifndef SPROUTS_CLUSTER_RUN_H
#define SPROUTS_CLUSTER_RUN_H

#include "cluster/master.h"
#include "cluster/pins.h"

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
    ProofNumbers proof;    /* of the step, without workers */
    size_t children, open; /* likewise */
    double began, ticked;
    Preload preload;
    double load_at; /* when its next turn is due */
    bool resumed;   /* the preload has begun */
    bool loading;   /* and the search waits for it */
    bool searched;  /* so the frontier is worth saving */
    bool store_failed;
    bool failed;
    Error failure; /* the first one, which ends all work */
};

/* Does what is due while the cluster works: commits, the rest of the preload, the caller's
 * tick, and the check for a signal or the time limit. False once the cluster has failed or must
 * stop. */
bool run_attend(Cluster *cluster);

/* The same, and what the master owes the workers, for a caller that does not give it its turns. */
bool run_keep_up(Cluster *cluster);

/* Keeps `failure` unless there is an earlier one. Returns false. */
bool run_fail(Cluster *cluster, const Error *failure);

/* Takes a fact that no search has found just now into the tables of all hosts. */
bool run_spread(Cluster *cluster, Key key, Fact fact);

/* The first time, loads the frontier from the database, and facts for some seconds at most. */
bool run_resume(Cluster *cluster);

/* Gives what is left of the preload a turn, if one is due and the store is idle. */
bool run_load_more(Cluster *cluster);

#endif
