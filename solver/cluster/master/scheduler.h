/* Hands the tree's leaves to the workers as jobs, and takes their results back. It sends through a
 * callback, and knows nothing of ranks, hosts or time. */
#ifndef SPROUTS_CLUSTER_MASTER_SCHEDULER_H
#define SPROUTS_CLUSTER_MASTER_SCHEDULER_H

#include "cluster/master/tree.h"

/* The jobs that one worker holds. */
typedef struct {
    uint64_t used;  /* a bit for each slot */
    unsigned count; /* of those bits */
    bool asked;     /* to share, and it has not answered */
    uint64_t work;  /* the expansions of all its results */
    struct Slot {
        MasterNode *leaf;
        uint32_t serial;
        bool cancelled;
    } slots[JOB_SLOTS];
} WorkerQueue;

typedef struct {
    MasterTree *tree;
    unsigned workers; /* numbered from 1 */
    void (*send)(void *context, MessageKind kind, unsigned worker, const void *body, size_t size);
    void *context;
    float overload; /* how often the size of jobs is to be doubled, for the master's sake */
    /* The rest is set by scheduler_start(). */
    WorkerQueue *queues;
    unsigned *starved; /* scratch */
    unsigned depth;    /* how many jobs a worker should hold */
    unsigned next_asked, next_woken;
    bool full_scan_due;
    uint64_t jobs; /* handed out so far */
    uint64_t work; /* of all the workers */
    size_t out;    /* not yet back */
    Buffer record;
} Scheduler;

void scheduler_start(Scheduler *scheduler);
void scheduler_free(Scheduler *scheduler);

/* Cancels the jobs that no longer matter, and fills the queues that run low while the root is open.
 * A `full_scan` also visits the parts of the tree that no result has changed. */
void scheduler_round(Scheduler *scheduler, KeepThreshold keep, bool full_scan);

void scheduler_cancel_all(Scheduler *scheduler);

/* Takes a job's result into the tree. Returns its leaf, which is valid until the next round. */
MasterNode *scheduler_take_result(Scheduler *scheduler, unsigned worker, Bytes body);

#endif
