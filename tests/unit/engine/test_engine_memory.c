#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "engine/memory.h"
#include "search/search.h"
#include "store/store.h"

/* A file's name and text, or a folder's name and NULL, each after its folder. */
typedef const char *const Entry[2];

static size_t limit_in(const Entry *entries, size_t count) {
    char root[] = "/tmp/sprouts-cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    assert_int_equal(chdir(root), 0);
    for (size_t i = 0; i < count; i++) {
        if (!entries[i][1]) {
            assert_int_equal(mkdir(entries[i][0], 0700), 0);
            continue;
        }
        FILE *file = fopen(entries[i][0], "w");
        assert_non_null(file);
        (void)fputs(entries[i][1], file);
        assert_int_equal(fclose(file), 0);
    }
    size_t limit = memory_cgroup_limit("self", root);
    while (count--)
        assert_int_equal(remove(entries[count][0]), 0);
    assert_int_equal(rmdir(root), 0);
    return limit;
}

static void the_limit_of_a_job_binds_its_tasks(void **state) {
    (void)state;
    Entry version2[] = {{"self", "0::/job/task\n"},
                        {"job", NULL},
                        {"job/memory.max", "5000\n"},
                        {"job/task", NULL},
                        {"job/task/memory.max", "max\n"}};
    assert_int_equal(limit_in(version2, 5), 5000);
    assert_int_equal(limit_in(version2, 2), SIZE_MAX);
    Entry version1[] = {{"self", "5:cpu:/other\n4:memory:/job\n"},
                        {"memory", NULL},
                        {"memory/memory.limit_in_bytes", "9223372036854771712\n"},
                        {"memory/job", NULL},
                        {"memory/job/memory.limit_in_bytes", "7000\n"}};
    assert_int_equal(limit_in(version1, 5), 7000);
}

static void the_default_divides_the_allocation_among_the_ranks(void **state) {
    (void)state;
    assert_int_equal(setenv("SLURM_MEM_PER_NODE", "400", 1), 0);
    assert_int_equal(memory_default(3, true), 100 << 20);
    assert_int_equal(unsetenv("SLURM_MEM_PER_NODE"), 0);
}

static void every_accepted_bound_has_a_plan_within_it(void **state) {
    (void)state;
    Error error;
    for (Role role = ROLE_ALONE; role <= ROLE_WORKER; role++) {
        unsigned accepted = 0;
        for (size_t bound = 1 << 20; bound < (size_t)1 << 40; bound += bound / 16) {
            if (!memory_check(bound, role != ROLE_ALONE, &error))
                continue;
            accepted++;
            MemoryPlan plan = memory_plan(bound, role);
            size_t commit = role == ROLE_WORKER ? 0 : STORE_COMMIT_MEMORY;
            assert_in_range(plan.search, SEARCH_MEMORY_MIN, bound);
            assert_in_range(plan.table, role == ROLE_ALONE ? 0 : TT_BYTES_MIN, bound);
            commit += plan.commit.queue + plan.commit.journal + plan.commit.backlog +
                      plan.commit.frontier;
            assert_true(plan.search + plan.table + plan.tree + commit < bound);
        }
        assert_true(accepted > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limit_of_a_job_binds_its_tasks),
        cmocka_unit_test(the_default_divides_the_allocation_among_the_ranks),
        cmocka_unit_test(every_accepted_bound_has_a_plan_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
