/* What the master and the workers say to each other. Each message is between the master and one
 * worker, and they arrive in the order sent. A relay passes on those of its host unread. */
#ifndef SPROUTS_CLUSTER_NET_PROTOCOL_H
#define SPROUTS_CLUSTER_NET_PROTOCOL_H

#include "engine/commit_queue.h"

typedef enum {
    /* Both ways */
    MESSAGE_FACTS,    /* facts */
    MESSAGE_FRONTIER, /* a host's frontier */
    MESSAGE_BEAT,     /* a Heartbeat from a worker, nothing from the master: the link is alive */
    MESSAGE_QUIT,     /* the last message each way */
    /* To a worker */
    MESSAGE_JOB,    /* a Job, then its key */
    MESSAGE_CANCEL, /* a Job's serial: end it now */
    MESSAGE_CLAIMS, /* claims, packed as facts are */
    MESSAGE_PAUSE,  /* the master may be silent until its next heartbeat */
    MESSAGE_REPORT, /* send the host's frontier */
    MESSAGE_SHARE,  /* others are idle: give back queued jobs, or else split the running one */
    /* To the master */
    MESSAGE_RESULT,      /* a JobResult, then its children: each a ChildHead and its keys */
    MESSAGE_JOURNAL,     /* facts below the KeepThreshold, for the journal */
    MESSAGE_BUSY,        /* a long expansion keeps this rank, and those that it relays for, quiet */
    MESSAGE_FALSE_CLAIM, /* the claim and then the fact, each with the key */
    MESSAGE_FAILURE,     /* the text of an error */
} MessageKind;

enum {
    MESSAGE_SIZE_MAX = 256 << 10,
    FACTS_BATCH_SIZE = 3800, /* facts are sent when they fill this much, if not before */
    JOB_SLOTS = 64,          /* the most jobs that a worker holds */
};

#define BEAT_SECONDS 0.25

typedef struct {
    uint32_t serial;
    uint32_t budget;                        /* in expansions */
    ProofNumbers threshold;                 /* it also ends when one of its numbers reaches this */
    uint32_t thresholds_after, split_after; /* expansions that it has in spite of either */
    KeepThreshold keep;
    uint8_t heap;
    uint32_t slot;
} Job;

typedef enum {
    ENDED_UNSTARTED,
    ENDED_WHOLE,     /* solved, or open with no children sent */
    ENDED_SPLIT,     /* all its open children follow */
    ENDED_SPLIT_SOME /* the most promising of them follow */
} Ending;

typedef struct {
    Fact fact;
    ProofNumbers proof;
    Prior prior; /* if children follow */
    uint32_t expansions;
    uint32_t slot;
    uint32_t ending;
} JobResult;

typedef struct {
    ProofNumbers proof;
    float work;
    uint16_t heap, count;
} ChildHead;

/* A worker's totals. */
typedef struct {
    uint64_t expansions;
    double idle_seconds;
    uint64_t signal; /* the one that told it to stop, or 0 */
} Heartbeat;

#endif
