/* sprouts certify */
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/outfile.h"
#include "certify/certify.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/session.h"
#include "cli/launch.h"
#include "engine/memory.h"

enum { DEFAULT_MEMORY = 768 << 20, PROGRESS_SECONDS = 5 };

typedef struct {
    const Options *options;
    const Target *target;
    EngineSetup setup;
    Session session;
    Engine *engine;
    bool planned;   /* the cluster has solved the target as a whole */
    bool abandoned; /* the cluster has failed */
    CertifyCounts counts;
    double began, shown;
} Run;

static uint64_t all_expansions(const Run *run) {
    return run->counts.expansions + (run->engine ? engine_report(run->engine).expansions : 0);
}

/* Reports ever more rarely, so that the log of a long run stays short. */
static void show_progress(void *context) {
    Run *run = context;
    double now = clock_now();
    if (run->options->quiet || now - run->shown < PROGRESS_SECONDS + (now - run->began) / 20)
        return;
    run->shown = now;
    char span[CLOCK_TEXT_SIZE];
    (void)fprintf(stderr,
                  "after %s: %" PRIu64 " losing positions proved, %" PRIu64
                  " gaps searched, %" PRIu64 " expansions\n",
                  clock_text(now - run->began, span), run->counts.losing, run->counts.gaps,
                  all_expansions(run));
}

static bool keep_going(void *context, const CertifyCounts *counts, Error *error) {
    Run *run = context;
    run->counts = *counts;
    return session_poll(&run->session, error);
}

static Fact engine_fact(void *context, Key key) {
    Run *run = context;
    return run->engine && !run->abandoned ? search_fact(engine_search(run->engine), key)
                                          : (Fact){0};
}

static bool is_in_target(const Run *run, Key land) {
    const Position *target = &run->target->position;
    for (size_t i = 0; i < target->count; i++) {
        if (key_equal(target->lands[i], land))
            return true;
    }
    return false;
}

static bool solve_on_cluster(Run *run, Couple couple, Error *error) {
    /* As a whole, the target gets its ladder. */
    if (!run->planned && is_in_target(run, couple.key)) {
        run->planned = true;
        EngineTarget target = {.position = &run->target->position, .nimber = run->options->nimber};
        if (!engine_solve(run->engine, &target, ENGINE_NO_BUDGET, error))
            return false;
    }
    Fact fact;
    return engine_prove(run->engine, couple, &fact, error);
}

static bool solve_gap(void *context, Couple couple, Error *error) {
    Run *run = context;
    if (run->abandoned || solve_on_cluster(run, couple, error))
        return true;
    if (error->status == STATUS_STOPPED)
        return false;
    /* The cluster trusts the database. The builder does not, and so can tell which fact is false.
     */
    (void)fprintf(stderr,
                  "sprouts: warning: %s; going on in one process, trusting no stored fact\n",
                  error->message);
    *error = (Error){0};
    run->abandoned = true;
    return true;
}

static void print_result(const Run *run, const Certified *proof) {
    const Options *options = run->options;
    CertifyCounts counts = certify_counts(proof);
    bool piped = strcmp(options->out, "-") == 0;
    FILE *stream = piped ? stderr : stdout;
    if (piped && options->quiet)
        return;
    if (!options->json) {
        output_sentence(stream, run->target, options->rules, certify_answer(proof));
        (void)fprintf(
            stream, "; the certificate has %" PRIu64 " losing and %" PRIu64 " winning positions\n",
            counts.losing, counts.winning);
        return;
    }
    Jsonl json = jsonl_begin(stream);
    output_target(&json, run->target, options->rules);
    output_answer(&json, certify_answer(proof));
    jsonl_count(&json, "losing", counts.losing);
    jsonl_count(&json, "winning", counts.winning);
    jsonl_count(&json, "gaps", counts.gaps);
    jsonl_count(&json, "expansions", all_expansions(run));
    jsonl_real(&json, "seconds", clock_now() - run->began);
    jsonl_end(&json);
}

static bool write_certificate(const Certified *proof, const char *name, Error *error) {
    Outfile file;
    if (!outfile_open(&file, name, error))
        return false;
    certify_write(proof, file.stream);
    return outfile_commit(&file, error);
}

/* Takes the builder's part out of the cluster's memory, unless that would leave it too little. */
static size_t share_memory(EngineSetup *setup) {
    size_t part = setup->memory / 3;
    Error too_little;
    if (memory_check(setup->memory - part, true, &too_little))
        setup->memory -= part;
    return part ? part : DEFAULT_MEMORY;
}

static void build_and_write(Run *run, const Weights *weights, size_t memory, Error *error) {
    const Options *options = run->options;
    CertifySetup setup = {.rules = options->rules,
                          .memory = memory,
                          .weights = weights,
                          .store = run->session.store,
                          .hint = engine_fact,
                          .solve = solve_gap,
                          .poll = keep_going,
                          .context = run};
    Certified *proof = certify_build(&setup, &run->target->position, options->nimber, error);
    if (proof) {
        run->counts = certify_counts(proof);
        if (write_certificate(proof, options->out, error))
            print_result(run, proof);
        certify_free(proof);
    } else if (error->status == STATUS_STOPPED) {
        Error cause = *error;
        error_set(
            error, STATUS_STOPPED,
            "%s; no certificate was written. Unlike certify, solve keeps the work of a search",
            cause.message);
    }
}

static void certify_here(Run *run, Error *error) {
    const Options *options = run->options;
    size_t memory = share_memory(&run->setup);
    run->session = (Session){.options = options,
                             .rules = options->rules,
                             .parallel = true,
                             .memory = run->setup.memory,
                             .tick = show_progress,
                             .context = run};
    if (!session_open(&run->session, error))
        return;
    run->engine = run->session.engine;
    if (!run->session.store)
        (void)fprintf(stderr,
                      "sprouts: warning: there is no database at %s; proving from scratch\n",
                      options->db);
    Bytes file = run->setup.weights;
    Weights *weights = file.size ? weights_load(file.bytes, file.size, error) : NULL;
    if (weights || !file.size)
        build_and_write(run, weights, memory, error);
    free(weights);
    (void)session_close(&run->session, error);
}

static Status run_certify(const Options *options, Error *error) {
    if (!options->out) {
        error_set(error, STATUS_USAGE, "certify needs --out FILE, or --out - for standard output");
        return error->status;
    }
    Targets targets;
    if (!targets_read_one(&targets, options, error))
        return error->status;
    Run run = {.options = options, .target = targets.items};
    run.began = run.shown = clock_now();
    Status status = STATUS_OK;
    if (outfile_probe(options->out, error) && launch_setup(options, &run.setup, error)) {
        if (launch_needed((unsigned)options->jobs))
            (void)launch_run((unsigned)options->jobs, NULL, &status, error);
        else
            certify_here(&run, error);
        launch_setup_free(&run.setup);
    }
    targets_free(&targets);
    return error->status == STATUS_OK ? status : error->status;
}

const Command COMMAND_CERTIFY = {
    .name = "certify",
    .arguments = "TARGET",
    .summary = "write a proof that sprouts-check can check",
    .details = "Writes a self-contained proof of the target's outcome, or of its nimber. The "
               "database guides it and is only read. Whatever is missing is proved by search, on "
               "workers with --jobs or under mpirun. A stored fact that turns out false is named, "
               "with status 1, and no certificate is written.",
    .options = "out nimber jobs time-limit memory weights",
    .examples = {{"sprouts certify 11 --out 11.cert", "a proof of who wins 11 spots"},
                 {"sprouts certify '0*4.A|0*4.A' --nimber --out a.cert", "a proof of a nimber"},
                 {"sprouts certify 35 --out - | zstd -19 >35.cert.zst", "a compressed one"}},
    .parallel = true,
    .run = run_certify,
};
