/* The plain values that the store and its users exchange. */
#ifndef SPROUTS_STORE_TYPES_H
#define SPROUTS_STORE_TYPES_H

#include "base/bytes.h"
#include "base/error.h"
#include "game/position/fact.h"
#include "game/position/key.h"
#include "game/position/rules.h"

/* What a commit may take beside the queue, for the pages that it changes. */
enum { STORE_COMMIT_MEMORY = 16 << 20 };

/* Gets a key that is valid during the call, which must not use the database. To stop, it fills
 * `error` and returns false. */
typedef bool FactVisitor(void *context, Key key, Fact fact, Error *error);

/* Is asked during a wait for another writer. To end the wait, `poll` fills `error` and returns
 * false. It may be NULL. */
typedef struct {
    bool (*poll)(void *context, Error *error);
    void *context;
} StorePoll;

/* The values are stored. A job that is last committed as running and has no writer was killed. */
typedef enum { JOB_NONE, JOB_RUNNING, JOB_STOPPED, JOB_FINISHED, JOB_KILLED } JobState;

/* The latest solve, for `status`. */
typedef struct {
    JobState state;
    Rules rules;
    char targets[200]; /* as people would write them, cut short if need be */
    char step[100];    /* what it is working on, such as "29 spots"; may be empty */
    uint32_t workers;
    uint64_t expansions; /* of this run */
    double seconds;      /* of this run */
    /* Filled in by the store: */
    char host[72];
    uint32_t pid;
} StoreJob;

typedef struct {
    unsigned format;
    uint64_t facts[RULES_COUNT];
    uint64_t all_facts;
    uint64_t imported; /* the claims that no fact has proved or refuted */
    /* A random number, renewed by each commit that changes a fact, a claim or the journal. A
     * snapshot has that of its original. */
    uint64_t revision;
    uint32_t rekeyed[RULES_COUNT]; /* the version that store_rekey() has completed, or 0 */
    uint64_t bytes;
    int64_t committed; /* when, in seconds since 1970 */
    StoreJob job;
} StoreSummary;

#endif
