#include "cli/io/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text/units.h"

#define SAMPLE_SECONDS 0.5
/* Plain lines and the log's begin this far apart, and thin out as a run goes on. */
#define LINE_SECONDS 5.0
#define LOG_SECONDS 1.0
#define SPARSEST_SECONDS 300.0

bool progress_open(Progress *progress, const Options *options, Error *error) {
    const char *kind = getenv("TERM");
    double now = clock_now();
    *progress = (Progress){.options = options,
                           .sample = {.state = "running", .rules = options->rules, .target = ""},
                           .terminal = isatty(STDERR_FILENO) && !(kind && !strcmp(kind, "dumb")),
                           .began = now,
                           .sampled = now,
                           .shown = now};
    if (options->stats && !(progress->log = fopen(options->stats, "ae")))
        return error_set(error, STATUS_FAILURE, "cannot write %s: %s", options->stats,
                         strerror(errno));
    return true;
}

void progress_close(Progress *progress) {
    free(progress->sample.history.bytes);
    if (progress->log)
        (void)fclose(progress->log);
}

void progress_clear(Progress *progress) {
    if (progress->line_shown)
        (void)fputs("\r\033[K", stderr);
    progress->line_shown = false;
}

void progress_sample(Progress *progress, Engine *engine) {
    StatusSample *sample = &progress->sample;
    double now = clock_now();
    double span = now - progress->sampled;
    EngineReport report = engine_report(engine);
    (void)snprintf(sample->step, sizeof sample->step, "%s", report.step);
    sample->report = report;
    if (progress->options->snapshots) {
        Bytes history = engine_history(engine);
        buffer_set(&sample->history, history.bytes, history.size);
    }
    sample->seconds = now - progress->began;
    sample->rate = (double)(report.expansions - progress->expansions) / span;
    double idle = report.idle_seconds - progress->idle_seconds;
    sample->idle_share = report.workers ? fmin(fmax(idle / span / report.workers, 0), 1) : 0;
    progress->sampled = now;
    progress->expansions = report.expansions;
    progress->idle_seconds = report.idle_seconds;
}

static void show(Progress *progress) {
    const StatusSample *sample = &progress->sample;
    char elapsed[CLOCK_TEXT_SIZE];
    char rate[UNITS_TEXT_SIZE];
    char facts[UNITS_TEXT_SIZE];
    char busy[40] = "";
    char line[320];
    if (sample->report.workers)
        (void)snprintf(busy, sizeof busy, "%u/%u busy, ", sample->report.busy,
                       sample->report.workers);
    (void)snprintf(line, sizeof line, "%s, %.60s: %s expansions/s, %s facts, %scommit %.0f s ago",
                   clock_text(floor(sample->seconds), elapsed), sample->step,
                   units_count_text((uint64_t)sample->rate, rate),
                   units_count_text(sample->report.facts, facts), busy, sample->report.commit_age);
    if (!progress->terminal) {
        (void)fprintf(stderr, "%s\n", line);
        return;
    }
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    (void)fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    progress->line_shown = true;
}

static void warn(Progress *progress, const char *path) {
    const char *cause = strerror(errno);
    if (progress->warned)
        return;
    progress_clear(progress);
    (void)fprintf(stderr, "sprouts: warning: cannot write to %s: %s\n", path, cause);
    progress->warned = true;
}

static void write_log(Progress *progress) {
    status_file_write_json(progress->log, &progress->sample);
    if (fflush(progress->log) != 0)
        warn(progress, progress->options->stats);
}

static void write_status(Progress *progress) {
    const char *folders[] = {progress->options->db, progress->options->snapshots};
    for (size_t i = 0; i < 2; i++) {
        if (folders[i] && !status_file_publish(folders[i], &progress->sample))
            warn(progress, folders[i]);
    }
    if (progress->sample.history.size &&
        !status_file_publish_history(folders[1], &progress->sample))
        warn(progress, folders[1]);
    progress->watched = true;
}

static bool is_due(const Progress *progress, double *last, double least, double share) {
    double thinned = fmin((progress->sampled - progress->began) * share, SPARSEST_SECONDS);
    if (progress->sampled - *last < fmax(least, thinned))
        return false;
    *last = progress->sampled;
    return true;
}

/* That is known by the first expansion. */
static void announce_resume(Progress *progress, Engine *engine) {
    EngineReport report = engine_report(engine);
    progress->announced = report.resumes || report.expansions;
    if (!report.resumes || progress->options->quiet)
        return;
    char counts[2][UNITS_TEXT_SIZE];
    char span[CLOCK_TEXT_SIZE];
    progress_clear(progress);
    (void)fprintf(stderr, "resuming from %s stored fact%s",
                  units_count_text(report.stored, counts[0]), report.stored == 1 ? "" : "s");
    if (report.earlier.runs)
        (void)fprintf(stderr, ", after %s expansions in %s of %" PRIu64 " earlier run%s",
                      units_count_text(report.earlier.expansions, counts[1]),
                      clock_text(report.earlier.seconds, span), report.earlier.runs,
                      report.earlier.runs == 1 ? "" : "s");
    (void)fputc('\n', stderr);
}

void progress_tick(Progress *progress, Engine *engine) {
    if (!progress->announced)
        announce_resume(progress, engine);
    if (clock_now() - progress->sampled < SAMPLE_SECONDS)
        return;
    progress_sample(progress, engine);
    if (!progress->options->quiet &&
        (progress->terminal || is_due(progress, &progress->shown, LINE_SECONDS, 0.05)))
        show(progress);
    if (progress->log && is_due(progress, &progress->logged, LOG_SECONDS, 0.002))
        write_log(progress);
    if (is_due(progress, &progress->written, WATCH_SECONDS, 0))
        write_status(progress);
}

void progress_finish(Progress *progress, const char *state) {
    StatusSample *sample = &progress->sample;
    progress_clear(progress);
    sample->state = state;
    /* The last line speaks of the whole run. */
    sample->rate = (double)sample->report.expansions / sample->seconds;
    if (sample->report.workers)
        sample->idle_share = sample->report.idle_seconds / sample->seconds / sample->report.workers;
    if (progress->log)
        write_log(progress);
    if (progress->watched || progress->options->snapshots)
        write_status(progress);
}
