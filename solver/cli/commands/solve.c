/* sprouts solve */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/progress.h"
#include "cli/io/snapshot_rotation.h"
#include "cli/launch.h"
#include "cluster/net/stop.h"
#include "engine/wire.h"

typedef struct {
    const Options *options;
    const Targets *targets;
    Store *store;
    SnapshotRotation rotation;
    Engine *engine;
    Progress progress;
    struct Entry {
        TargetResult result;
        bool done;
    } * entries;    /* by target */
    size_t printed; /* how many of them are */
    char name[200]; /* of all the targets */
} Solve;

typedef struct {
    size_t index;
    unsigned lives;
} Turn;

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left;
    const Turn *b = right;
    if (a->lives != b->lives)
        return a->lives < b->lives ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* The smallest come first: they are the cheapest, and their facts help the others. */
static Turn *order_targets(const Targets *targets) {
    Turn *turns = alloc_zeroed(targets->count + 1, sizeof *turns);
    for (size_t i = 0; i < targets->count; i++)
        turns[i] = (Turn){i, position_lives(&targets->items[i].position)};
    qsort(turns, targets->count, sizeof *turns, compare_turns);
    return turns;
}

static void name_targets(Solve *solve) {
    const TextList *arguments = &solve->options->arguments;
    size_t used = 0;
    for (size_t i = 0; i < arguments->count && used < sizeof solve->name; i++)
        used += (size_t)snprintf(solve->name + used, sizeof solve->name - used, "%s%s",
                                 i ? " " : "", arguments->items[i]);
    if (solve->options->file.count && used < sizeof solve->name)
        (void)snprintf(solve->name + used, sizeof solve->name - used, "%s--file %s",
                       used ? " " : "", solve->options->file.items[0]);
}

static void tick(void *context) {
    Solve *solve = context;
    Error error;
    if (!rotation_tend(&solve->rotation, engine_idle_store(solve->engine), &error)) {
        progress_clear(&solve->progress);
        (void)fprintf(stderr, "sprouts: warning: no snapshot was made: %s\n", error.message);
    }
    solve->progress.sample.snapshot = solve->rotation.newest_time;
    progress_tick(&solve->progress, solve->engine);
}

static void announce(Solve *solve, size_t index, bool proved) {
    const Options *options = solve->options;
    progress_clear(&solve->progress);
    /* On one terminal, the result itself says it. */
    bool evident = index == solve->printed && solve->progress.terminal && isatty(STDOUT_FILENO);
    const TargetResult *result = &solve->entries[index].result;
    if (proved && !options->quiet && !evident) {
        char span[CLOCK_TEXT_SIZE];
        (void)fprintf(stderr, "proved in %s: ", clock_text(result->seconds, span));
        output_sentence(stderr, &solve->targets->items[index], options->rules, result->answer);
        (void)fputc('\n', stderr);
    }
    solve->entries[index].done = true;
    for (; solve->printed < solve->targets->count && solve->entries[solve->printed].done;
         solve->printed++) {
        result = &solve->entries[solve->printed].result;
        output_result(options, &solve->targets->items[solve->printed], result);
        free((void *)result->expansions_by_worker);
    }
    if (proved)
        (void)fflush(stdout);
}

static bool solve_target(Solve *solve, size_t index, Error *error) {
    const Target *target = &solve->targets->items[index];
    TargetResult *result = &solve->entries[index].result;
    EngineReport before = engine_report(solve->engine);
    uint64_t *shares = before.workers ? alloc_zeroed(before.workers, sizeof *shares) : NULL;
    for (unsigned i = 0; i < before.workers; i++)
        shares[i] = before.expansions_by_worker[i];
    double start = clock_now();
    solve->progress.sample.target = target->input;

    bool ok = engine_solve(solve->engine, &target->position, solve->options->nimber,
                           &result->answer, error);

    EngineReport after = engine_report(solve->engine);
    for (unsigned i = 0; i < before.workers; i++)
        shares[i] = after.expansions_by_worker[i] - shares[i];
    result->expansions = after.expansions - before.expansions;
    result->seconds = clock_now() - start;
    result->expansions_by_worker = shares;
    result->workers = before.workers;
    solve->progress.sample.solved += ok;
    announce(solve, index, ok && result->expansions);
    return ok;
}

/* After a stop or a failure, the remaining targets are answered from what is known. */
static bool solve_all(Solve *solve, Error *error) {
    Turn *turns = order_targets(solve->targets);
    solve->entries = alloc_zeroed(solve->targets->count + 1, sizeof *solve->entries);
    const char *first_open = NULL;
    for (size_t i = 0; i < solve->targets->count; i++) {
        if (!solve_target(solve, turns[i].index, error) && !first_open)
            first_open = solve->progress.sample.target;
    }
    if (first_open)
        solve->progress.sample.target = first_open;
    (void)fflush(stdout);
    free(solve->entries);
    free(turns);
    return !first_open;
}

/* Of two failures, the first is told, unless it was only a stop. */
static void add_failure(Error *error, const Error *later) {
    if (error->status == STATUS_OK || error->status == STATUS_STOPPED)
        *error = *later;
}

static const char *final_state(const Solve *solve, Status status) {
    if (status == STATUS_FAILURE)
        return solve->progress.sample.report.lost ? "lost" : "failed";
    return status == STATUS_OK ? "finished" : "stopped";
}

static void run_cluster(Solve *solve, EngineSetup *setup, Error *error) {
    name_targets(solve);
    solve->progress.sample.targets = setup->targets = solve->name;
    solve->progress.sample.count = solve->targets->count;
    setup->store = solve->store;
    setup->record = true;
    setup->tick = tick;
    setup->context = solve;
    if (setup->time_limit > 0) /* restoring a snapshot counts, but a run always has a limit */
        setup->time_limit = fmax(setup->time_limit - (clock_now() - solve->progress.began), 1e-9);
    solve->engine = engine_create(setup, error);
    if (!solve->engine)
        return;

    bool solved = solve_all(solve, error);
    if (solved)
        *error = (Error){0};
    Error later;
    if (!engine_finish(solve->engine, solved ? JOB_FINISHED : JOB_STOPPED, &later))
        add_failure(error, &later);
    progress_sample(&solve->progress, solve->engine);
    Store *store = engine_idle_store(solve->engine);
    engine_destroy(solve->engine);
    if (store &&
        !rotation_save(&solve->rotation, store, solve->progress.sample.report.facts, &later))
        add_failure(error, &later);
    solve->progress.sample.snapshot = solve->rotation.newest_time;
    progress_finish(&solve->progress, final_state(solve, error->status));
    if (error->status == STATUS_STOPPED) {
        later = *error;
        error_set(error, STATUS_STOPPED, "%s; the work is saved, and the same command resumes",
                  later.message);
    }
}

static void solve_here(const Options *options, const Targets *targets, EngineSetup *setup,
                       Error *error) {
    Solve solve = {.options = options, .targets = targets};
    stop_catch_signals();
    if (!progress_open(&solve.progress, options, error))
        return;
    solve.store = rotation_open_store(&solve.rotation, options, error);
    if (solve.store) {
        if (store_warning(solve.store))
            (void)fprintf(stderr, "sprouts: warning: %s\n", store_warning(solve.store));
        run_cluster(&solve, setup, error);
    }
    store_close(solve.store);
    progress_close(&solve.progress);
}

/* A file may be a pipe, which can be read only once. So the targets that came from files go to
 * rank 0 as its standard input. */
static Status solve_through_mpirun(const Options *options, const Targets *targets, Error *error) {
    Targets given = {0};
    for (size_t i = 0; i < options->arguments.count; i++)
        (void)targets_add(&given, options->arguments.items[i], error);
    Packer lines = {0};
    for (size_t i = given.count; i < targets->count; i++) {
        wire_put(&lines, targets->items[i].input, strlen(targets->items[i].input));
        wire_put(&lines, "\n", 1);
    }
    wire_put(&lines, "", 1);
    Status status;
    if (!launch_run((unsigned)options->jobs, (const char *)lines.bytes, &status, error))
        status = error->status;
    free(lines.bytes);
    targets_free(&given);
    return status;
}

static bool read_targets(const Options *options, Targets *targets, Error *error) {
    Options passed = *options;
    const char *standard_input = "-";
    if (launch_is_child() && options->file.count)
        passed.file = (TextList){&standard_input, 1};
    return targets_read(targets, &passed, error);
}

static Status run(const Options *options, Error *error) {
    Targets targets;
    if (!read_targets(options, &targets, error))
        return error->status;
    EngineSetup setup;
    Status status;
    if (!launch_setup(options, &setup, error)) {
        status = error->status;
    } else if (launch_needed((unsigned)options->jobs)) {
        status = solve_through_mpirun(options, &targets, error);
    } else {
        solve_here(options, &targets, &setup, error);
        status = error->status;
    }
    launch_setup_free(&setup);
    targets_free(&targets);
    return status;
}

const Command COMMAND_SOLVE = {
    .name = "solve",
    .arguments = "TARGET...",
    .summary = "prove who wins, and store what is learned",
    .details = "Proves the outcome of each target, or its nimber. What it learns is committed to "
               "the database every few seconds, so the same command resumes a run that was stopped "
               "or killed, with any number of ranks. SIGUSR1, Ctrl-C and --time-limit stop it "
               "cleanly, with status 75.\n"
               "Under mpirun or srun --mpi=pmix, rank 0 is the master and the others are workers. "
               "With --snapshots, the database is restored from that folder first, and copied "
               "there on a timer and at the end.",
    .options =
        "nimber file jobs time-limit budget memory weights snapshots snapshot-every snapshot-keep "
        "stats keep-cost preload link-timeout",
    .examples = {{"sprouts solve 1-20", "the winners of 1 to 20 spots"},
                 {"sprouts solve 35 --jobs 2", "with two workers on this machine"},
                 {"sprouts solve '0*4.A|0*4.A' --nimber --json", "a position's nimber, as JSON"},
                 {"mpirun sprouts solve 53 --db /tmp/db --snapshots ~/53",
                  "on a cluster, with copies on shared storage"}},
    .parallel = true,
    .run = run,
};
