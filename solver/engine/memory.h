/* How much memory a rank may use, and what it goes to. */
#ifndef SPROUTS_ENGINE_MEMORY_H
#define SPROUTS_ENGINE_MEMORY_H

#include "base/error.h"

typedef enum { ROLE_ALONE, ROLE_MASTER, ROLE_WORKER } Role;

/* In bytes, of one copy each. */
typedef struct {
    size_t queue;   /* facts that wait for the next commit */
    size_t journal; /* likewise, for the journal */
    size_t backlog; /* facts that wait for a later one */
    size_t frontier;
} CommitMemory;

typedef struct {
    size_t search;         /* alone, this includes the table of facts */
    size_t table, numbers; /* the rank's shares of its host's */
    size_t tree;
    CommitMemory commit;
} MemoryPlan;

/* The bound for each of a host's ranks when none is given: a share of the cgroup's limit, Slurm's
 * allocation or the machine's memory, whichever is least, that also fits `ulimit -v`. */
size_t memory_default(unsigned ranks, bool workers);

/* The least limit of the cgroups named in `membership`, a file like /proc/self/cgroup, and of those
 * above them, in the hierarchy at `root`. SIZE_MAX if there is none. */
size_t memory_cgroup_limit(const char *membership, const char *root);

/* False if `bound` is too small for a run with workers, or without. */
bool memory_check(size_t bound, bool workers, Error *error);

/* `bound` must have passed the check. */
MemoryPlan memory_plan(size_t bound, Role role);

#endif
