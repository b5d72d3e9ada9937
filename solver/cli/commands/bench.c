/* sprouts bench: times the search alone, with no database and no workers. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text/jsonl.h"
#include "cli/command.h"
#include "cli/io/targets.h"
#include "cli/io/weights.h"
#include "search/plan.h"

enum { MEMORY_DEFAULT = 1 << 30 };

/* Starts of both outcomes, and mid-game positions with one land and with several. */
static const char *const WORKLOAD[] = {
    "12", "17", "18", "23", "0*7.A|0*10.A", "0*9.AB|0*6.AB.CD|CD", "0*2.AB|0*9.AB.C|0*2.C+0*5",
};

/* In the order of the choices of --without. */
static const unsigned TECHNIQUES[] = {
    0, TECHNIQUE_NET, TECHNIQUE_SHADOW, TECHNIQUE_LADDER, TECHNIQUE_LAZY, TECHNIQUE_VECTORS,
};

typedef struct {
    uint64_t targets, expansions, open;
    double seconds;
    double log_expansions, log_seconds; /* summed over the targets */
} Tally;

static bool time_target(const Options *options, const Weights *weights, const Target *target,
                        Tally *tally, Error *error) {
    SearchParams params = params_default(options->rules);
    if (options->params && !params_parse(&params, options->params, error))
        return false;
    double start = clock_cpu();
    size_t memory = options->memory ? options->memory : MEMORY_DEFAULT;
    Search *search = search_create(
        &(SearchSetup){.rules = options->rules,
                       .memory = memory < SEARCH_MEMORY_MIN ? SEARCH_MEMORY_MIN : memory,
                       .weights = weights,
                       .params = &params,
                       .without = TECHNIQUES[options->without]});
    Plan *plan = plan_create(search, &target->position, options->nimber);
    bool ok = plan_run(plan, options->budget ? options->budget : UINT64_MAX, error);
    Answer answer = plan_answer(plan);
    uint64_t expansions = search_expansions(search);
    plan_destroy(plan);
    search_destroy(search);
    double seconds = clock_cpu() - start;
    if (ok && !options->quiet)
        (void)fprintf(stderr, "%s: %s, %" PRIu64 " expansions in %.3f s\n", target->input,
                      outcome_name(answer.outcome), expansions, seconds);
    tally->expansions += expansions;
    tally->seconds += seconds;
    tally->targets++;
    tally->log_expansions += log(fmax((double)expansions, 1));
    tally->log_seconds += log(fmax(seconds, 1e-6));
    tally->open += options->nimber ? answer.nimber < 0 : answer.outcome == OUTCOME_UNKNOWN;
    return ok;
}

static void print_tally(const Options *options, Tally tally) {
    double rate = tally.seconds > 0 ? (double)tally.expansions / tally.seconds : 0;
    if (!options->json) {
        (void)printf("%" PRIu64 " expansions in %.3f CPU seconds: %.0f a second", tally.expansions,
                     tally.seconds, rate);
        if (tally.open)
            (void)printf("; %" PRIu64 " left open", tally.open);
        (void)putchar('\n');
        return;
    }
    Jsonl json = jsonl_begin(stdout);
    jsonl_count(&json, "expansions", tally.expansions);
    jsonl_real(&json, "seconds", tally.seconds);
    jsonl_real(&json, "rate", rate);
    jsonl_real(&json, "mean_expansions", exp(tally.log_expansions / (double)tally.targets));
    jsonl_real(&json, "mean_seconds", exp(tally.log_seconds / (double)tally.targets));
    jsonl_count(&json, "open", tally.open);
    jsonl_end(&json);
}

static bool read_workload(const Options *options, Targets *targets, Error *error) {
    if (options->arguments.count || options->file.count)
        return targets_read(targets, options, error);
    if (options->nimber && rules_misere(options->rules))
        return error_set(error, STATUS_USAGE, "misere play has no nimbers; drop --nimber");
    /* The other rule sets are far harder. */
    if (options->rules != RULES_NORMAL)
        return targets_add(targets, "5-6", error);
    for (size_t i = 0; i < sizeof WORKLOAD / sizeof *WORKLOAD; i++) {
        if (!targets_add(targets, WORKLOAD[i], error))
            return false;
    }
    return true;
}

static Status run(const Options *options, Error *error) {
    Targets targets = {0};
    Weights *weights = NULL;
    Tally tally = {0};
    bool ok =
        read_workload(options, &targets, error) && weights_from_options(options, &weights, error);
    for (size_t i = 0; ok && i < targets.count; i++)
        ok = time_target(options, weights, &targets.items[i], &tally, error);
    if (ok)
        print_tally(options, tally);
    free(weights);
    targets_free(&targets);
    return ok ? STATUS_OK : error->status;
}

const Command COMMAND_BENCH = {
    .name = "bench",
    .arguments = "[TARGET...]",
    .summary = "time the search on a fixed workload",
    .details = "Solves a fixed workload, or the targets given, each from nothing, in one process "
               "and with no database, and prints the expansions and their rate. The number of "
               "expansions is a signature: it changes only with the search, its weights and "
               "--memory.",
    .options = "file nimber budget memory weights without params",
    .examples = {{"sprouts bench", "the signature, and this machine's speed"},
                 {"sprouts bench 29 --without net", "what the net is worth on 29 spots"}},
    .run = run,
};
