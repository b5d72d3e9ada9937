#include "engine/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/engine.h"

#define MIB ((size_t)1 << 20)

/* The program with its weights and stacks; and what MPI and the messages in flight add. */
#define PROGRAM_BYTES (6 * MIB)
#define MPI_BYTES (14 * MIB)
/* Address space that is reserved but not used: libraries, threads' stacks and malloc's arenas. */
#define RESERVED_BYTES (200 * MIB)

#define RANK_MIN (56 * MIB)

/* A queued fact is in two buffers here, and in the store's queue and its sorted copy. The rest
 * of what a commit writes is in up to four places. */
enum { QUEUE_COPIES = 8, OTHER_COPIES = 4 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t read_limit(const char *root, const char *group, const char *file) {
    char path[8400];
    char text[32];
    (void)snprintf(path, sizeof path, "%s%s%s", root, group, file);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return SIZE_MAX;
    size_t limit = fgets(text, sizeof text, stream) ? strtoull(text, NULL, 10) : 0;
    (void)fclose(stream);
    return limit ? limit : SIZE_MAX; /* "max" reads as 0 */
}

static size_t least_limit_up_from(const char *root, char *group, const char *file) {
    size_t limit = read_limit(root, group, file);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        limit = least(limit, read_limit(root, group, file));
    }
    return limit;
}

size_t memory_cgroup_limit(const char *membership, const char *root) {
    FILE *stream = fopen(membership, "re");
    if (!stream)
        return SIZE_MAX;
    size_t limit = SIZE_MAX;
    char line[4096];
    while (fgets(line, sizeof line, stream)) {
        line[strcspn(line, "\n")] = '\0';
        char *version1 = strstr(line, ":memory:");
        if (version1) {
            memmove(version1 + 2, version1 + 1, strlen("memory"));
            version1[1] = '/'; /* ":memory:/a/b" has become ":/memory/a/b" */
            limit = least(limit, least_limit_up_from(root, version1 + 1, "/memory.limit_in_bytes"));
        } else if (strncmp(line, "0::", 3) == 0) {
            limit = least(limit, least_limit_up_from(root, line + 3, "/memory.max"));
        }
    }
    (void)fclose(stream);
    return limit;
}

static size_t environment_number(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static size_t slurm_limit(void) {
    size_t mib = environment_number("SLURM_MEM_PER_NODE");
    if (!mib)
        mib = environment_number("SLURM_MEM_PER_CPU") * environment_number("SLURM_CPUS_ON_NODE");
    return mib ? mib * MIB : SIZE_MAX;
}

size_t memory_default(unsigned ranks, bool workers) {
    size_t host = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    host = least(host, memory_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
    /* The rest is for the database's pages and whatever else runs. */
    host = least(host, slurm_limit()) / 4 * 3;
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        host = least(host, (space.rlim_cur - least(space.rlim_cur, RESERVED_BYTES)) / 2);
    size_t floor = workers ? RANK_MIN : ENGINE_MEMORY_MIN;
    return host / ranks > floor ? host / ranks : floor;
}

bool memory_check(size_t bound, bool workers, Error *error) {
    size_t needed = workers ? RANK_MIN : ENGINE_MEMORY_MIN;
    return bound >= needed ||
           error_set(error, STATUS_USAGE, "--memory is too small: %s needs at least %zuM",
                     workers ? "each rank" : "a solve", needed / MIB);
}

/* Takes the memory out of `left`. */
static CommitMemory plan_commits(size_t bound, size_t *left) {
    CommitMemory commit = {.queue = least(bound / 256, 16 * MIB)};
    *left -= STORE_COMMIT_MEMORY + QUEUE_COPIES * commit.queue;
    size_t spare = *left - SEARCH_MEMORY_MIN;
    commit.journal = least(spare / 128, 32 * MIB);
    commit.backlog = least(spare / 128, 48 * MIB);
    size_t frontier = least(spare / 256, 8 * MIB);
    *left -= OTHER_COPIES * (commit.journal + commit.backlog + frontier);
    commit.frontier = frontier > MIB / 4 ? frontier : MIB / 4;
    return commit;
}

MemoryPlan memory_plan(size_t bound, Role role) {
    MemoryPlan plan = {0};
    size_t left = bound - PROGRAM_BYTES - (role == ROLE_ALONE ? 0 : MPI_BYTES);
    if (role != ROLE_WORKER)
        plan.commit = plan_commits(bound, &left);
    if (role == ROLE_ALONE) {
        plan.search = left;
        return plan;
    }
    if (role == ROLE_MASTER) {
        /* Its search only does a caller's small work. */
        plan.search = SEARCH_MEMORY_MIN + (left - SEARCH_MEMORY_MIN) / 4;
        plan.tree = (left - SEARCH_MEMORY_MIN) / 4;
        plan.table = left - plan.search - plan.tree;
    } else {
        plan.table = left / 3;
        plan.search = left - plan.table;
    }
    /* What the search would have taken for numbers of its own. */
    plan.numbers = plan.search / 16;
    return plan;
}
