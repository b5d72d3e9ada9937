/* sprouts status: what a database holds, and the job that last wrote to it. */
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/text/units.h"
#include "cli/command.h"
#include "cli/io/output.h"
#include "cli/io/status_file.h"
#include "cli/io/status_tree.h"

typedef struct {
    StoreSummary summary;
    Answer starts[RULES_COUNT][SPOTS_MAX + 1];
} Survey;

static const char *const JOB_STATES[] = {[JOB_RUNNING] = "running",
                                         [JOB_STOPPED] = "stopped",
                                         [JOB_FINISHED] = "finished",
                                         [JOB_KILLED] = "killed"};

static bool survey_starts(Store *store, Survey *survey, Error *error) {
    bool done = true;
    for (unsigned spots = 1; done && spots <= SPOTS_MAX; spots++) {
        Position start = position_start(spots);
        for (Rules rules = RULES_NORMAL; done && rules < RULES_COUNT; rules++) {
            if (survey->summary.facts[rules])
                done = store_answer(store, rules, &start, &survey->starts[rules][spots], error);
        }
        position_free(&start);
    }
    return done;
}

static void write_job(Jsonl *json, const StoreJob *job) {
    if (job->state == JOB_NONE) {
        jsonl_null(json, "job");
        return;
    }
    jsonl_object(json, "job");
    jsonl_string(json, "state", JOB_STATES[job->state]);
    jsonl_string(json, "targets", job->targets);
    jsonl_string(json, "rules", rules_name(job->rules));
    jsonl_string(json, "step", *job->step ? job->step : NULL);
    jsonl_string(json, "host", job->host);
    jsonl_count(json, "pid", job->pid);
    jsonl_count(json, "workers", job->workers);
    jsonl_count(json, "expansions", job->expansions);
    jsonl_real(json, "seconds", job->seconds);
    jsonl_close(json);
}

static void write_starts(Jsonl *json, const Survey *survey) {
    jsonl_array(json, "starts");
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        for (unsigned spots = 1; spots <= SPOTS_MAX; spots++) {
            if (survey->starts[rules][spots].outcome == OUTCOME_UNKNOWN)
                continue;
            jsonl_object(json, NULL);
            jsonl_count(json, "spots", spots);
            jsonl_string(json, "rules", rules_name(rules));
            output_answer(json, survey->starts[rules][spots]);
            jsonl_close(json);
        }
    }
    jsonl_close(json);
}

static void print_json(const Options *options, const Survey *survey) {
    const StoreSummary *summary = &survey->summary;
    Jsonl json = jsonl_begin(stdout);
    jsonl_string(&json, "db", options->db);
    jsonl_count(&json, "facts", summary->all_facts);
    jsonl_object(&json, "facts_by_rules");
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++)
        jsonl_count(&json, rules_name(rules), summary->facts[rules]);
    jsonl_close(&json);
    jsonl_count(&json, "imported", summary->imported);
    jsonl_count(&json, "bytes", summary->bytes);
    jsonl_count(&json, "format", summary->format);
    jsonl_count_or_null(&json, "committed", summary->committed);
    jsonl_bool(&json, "checked", options->check);
    write_starts(&json, survey);
    write_job(&json, &summary->job);
    jsonl_end(&json);
}

/* Prints the starts with an outcome as "3-5, 9-11", if there are any. */
static void print_winners(const Answer *starts, Outcome outcome, const char *winner) {
    bool any = false;
    for (unsigned first = 1; first <= SPOTS_MAX; first++) {
        if (starts[first].outcome != outcome)
            continue;
        if (!any)
            (void)printf("  the %s player wins with spots: ", winner);
        (void)printf("%s%u", any ? ", " : "", first);
        any = true;
        unsigned last = first;
        while (last < SPOTS_MAX && starts[last + 1].outcome == outcome)
            last++;
        if (last > first)
            (void)printf("-%u", last);
        first = last;
    }
    if (any)
        (void)putchar('\n');
}

static void print_job(const StoreJob *job) {
    char expansions[UNITS_TEXT_SIZE];
    char time[CLOCK_TEXT_SIZE];
    (void)printf("Job: solve %s (%s play), %s", job->targets, rules_name(job->rules),
                 JOB_STATES[job->state]);
    if (job->state == JOB_KILLED)
        (void)printf(", or copied while it ran");
    (void)printf("\n  process %u on %s", job->pid, job->host);
    if (job->workers)
        (void)printf(" with %u worker%s", job->workers, job->workers == 1 ? "" : "s");
    (void)printf(", %s expansions in %s\n", units_count_text(job->expansions, expansions),
                 clock_text(job->seconds, time));
    if (job->state != JOB_FINISHED && *job->step)
        (void)printf("  last at work on %s\n", job->step);
    if (job->state == JOB_STOPPED || job->state == JOB_KILLED)
        (void)printf("  the same command resumes it\n");
}

static void print_text(const Options *options, const Survey *survey) {
    const StoreSummary *summary = &survey->summary;
    char count[UNITS_TEXT_SIZE];
    char size[UNITS_TEXT_SIZE];
    char age[CLOCK_TEXT_SIZE];
    double seconds = difftime(time(NULL), summary->committed);
    (void)printf("Database %s: %s fact%s in %s, last commit %s ago\n", options->db,
                 units_count_text(summary->all_facts, count), summary->all_facts == 1 ? "" : "s",
                 units_size_text(summary->bytes, size),
                 seconds < 1 ? "under a second" : clock_text(seconds, age));
    if (summary->imported)
        (void)printf("It holds imports: %s claims, which guide a solve and are not yet proved.\n",
                     units_count_text(summary->imported, count));
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        if (!summary->facts[rules])
            continue;
        (void)printf("Facts of %s play: %s\n", rules_name(rules),
                     units_count_text(summary->facts[rules], count));
        print_winners(survey->starts[rules], OUTCOME_WIN, "first");
        print_winners(survey->starts[rules], OUTCOME_LOSS, "second");
    }
    if (summary->job.state != JOB_NONE)
        print_job(&summary->job);
    if (options->check)
        (void)printf("Check: every page and record is sound.\n");
}

/* That of the last job's rule set, unless --rules names one. */
static bool read_history(const Options *options, History *history, Error *error) {
    if (options->snapshots)
        return status_file_read_history(options->snapshots, history, error);
    Store *store = store_open(options->db, STORE_READ, error);
    StoreSummary summary;
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = store && (!options->check || store_check(store, error)) &&
              store_summary(store, &summary, error);
    history->rules = ok && options->rules == RULES_NORMAL && summary.job.state != JOB_NONE
                         ? summary.job.rules
                         : options->rules;
    ok = ok && store_history(store, history->rules, &bytes, &size, error);
    history_decode(history, (Bytes){bytes, size});
    free(bytes);
    store_close(store);
    return ok;
}

static Status show_tree(const Options *options, Error *error) {
    History *history = alloc_zeroed(1, sizeof *history);
    bool ok = read_history(options, history, error);
    Error unreported;
    if (ok && !options->json && options->snapshots)
        (void)status_file_show(options->snapshots, false, &unreported);
    if (ok)
        status_tree_print(history, options->json);
    history_free(history);
    free(history);
    return ok ? STATUS_OK : error->status;
}

static Status run(const Options *options, Error *error) {
    if (options->tree)
        return show_tree(options, error);
    if (options->snapshots && !options->check)
        return status_file_show(options->snapshots, options->json, error) ? STATUS_OK
                                                                          : error->status;
    Survey survey = {0};
    Store *store = store_open(options->db, STORE_READ, error);
    bool done = store && (!options->check || store_check(store, error)) &&
                store_summary(store, &survey.summary, error) &&
                store_count_put_off(store, &survey.summary, error) &&
                survey_starts(store, &survey, error);
    store_close(store);
    if (!done)
        return error->status;
    (options->json ? print_json : print_text)(options, &survey);
    Error unreported; /* a job's first moments have no report */
    if (!options->json && survey.summary.job.state == JOB_RUNNING)
        (void)status_file_show(options->db, false, &unreported);
    return STATUS_OK;
}

const Command COMMAND_STATUS = {
    .name = "status",
    .summary = "show the solved starts, the facts and the job",
    .details = "Shows what the database holds, and the solve that is running on it or ran last. "
               "With --check it also reads every page and record; damage gives status 3. With "
               "--snapshots it shows the report that a job keeps in that folder instead, which can "
               "be read from another machine.\n"
               "--tree shows the work over all runs, the ladder of the open target, and the top of "
               "its proof. Each position there is a target, which a solve of its own can settle.",
    .options = "check tree snapshots",
    .examples = {{"sprouts status", "look at ./sprouts.db, even beside a running solve"},
                 {"sprouts status --check --db old.db", "find any damage"},
                 {"sprouts status --snapshots ~/runs/59", "watch a batch job from a login node"},
                 {"sprouts status --tree", "where the effort goes, and how it gets on"},
                 {"sprouts status --json | jq .facts", "the number of facts"}},
    .run = run,
};
