#include "cli/io/status_file.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text/jsonl.h"
#include "base/text/units.h"

/* Allows for a slow file system and for clocks that differ. */
#define STALE_SECONDS 120.0
#define RUNNING_LINE "job:        running"

static bool has_proof(const EngineReport *report) {
    return report->proof.win > 0 && report->proof.loss > 0;
}

static void write_proof(Jsonl *json, const char *name, const EngineReport *report, float number) {
    if (has_proof(report))
        jsonl_real(json, name, number);
    else
        jsonl_null(json, name);
}

void status_file_write_json(FILE *stream, const StatusSample *sample) {
    const EngineReport *report = &sample->report;
    struct utsname system = {0};
    (void)uname(&system);
    Jsonl json = jsonl_begin(stream);
    jsonl_count(&json, "time", (uint64_t)time(NULL));
    jsonl_string(&json, "state", sample->state);
    jsonl_string(&json, "host", system.nodename);
    jsonl_count(&json, "pid", (uint64_t)getpid());
    jsonl_string(&json, "rules", rules_name(sample->rules));
    jsonl_string(&json, "targets", sample->targets);
    jsonl_count(&json, "targets_solved", sample->solved);
    jsonl_count(&json, "target_count", sample->count);
    jsonl_string(&json, "target", sample->target);
    jsonl_string(&json, "step", sample->step);
    jsonl_count(&json, "children", report->children);
    jsonl_count(&json, "children_solved", report->solved_children);
    write_proof(&json, "proof_win", report, report->proof.win);
    write_proof(&json, "proof_loss", report, report->proof.loss);
    jsonl_real(&json, "seconds", sample->seconds);
    jsonl_count(&json, "expansions", report->expansions);
    jsonl_real(&json, "rate", sample->rate);
    jsonl_count(&json, "new_facts", report->facts);
    jsonl_count(&json, "total_runs", report->totals.runs);
    jsonl_count(&json, "total_expansions", report->totals.expansions);
    jsonl_real(&json, "total_seconds", report->totals.seconds);
    jsonl_count(&json, "hosts", report->hosts);
    jsonl_count(&json, "workers", report->workers);
    jsonl_count(&json, "busy_workers", report->busy);
    jsonl_real(&json, "idle_share", sample->idle_share);
    jsonl_count(&json, "jobs", report->jobs);
    jsonl_count(&json, "bytes", report->bytes);
    jsonl_real(&json, "master_cpu_seconds", clock_cpu());
    jsonl_real(&json, "master_work_seconds", report->work_seconds);
    jsonl_real(&json, "master_wait_seconds", report->wait_seconds);
    jsonl_real(&json, "commit_cpu_seconds", report->commit_seconds);
    jsonl_real(&json, "commit_age", report->commit_age);
    jsonl_count_or_null(&json, "snapshot_time", sample->snapshot ? sample->snapshot : -1);
    jsonl_end(&json);
}

static void write_step(FILE *stream, const StatusSample *sample) {
    const EngineReport *report = &sample->report;
    (void)fprintf(stream, "target:     %.200s\nstep:       %s", sample->target, sample->step);
    if (report->children)
        (void)fprintf(stream, ", %zu of %zu children solved", report->solved_children,
                      report->children);
    bool wins = report->proof.win < report->proof.loss;
    if (has_proof(report))
        (void)fprintf(
            stream, "\noutlook:    at this step, a %s looks %.3g times as costly to prove as a %s",
            wins ? "loss" : "win",
            wins ? report->proof.loss / report->proof.win : report->proof.win / report->proof.loss,
            wins ? "win" : "loss");
    (void)fputc('\n', stream);
}

static void write_text(FILE *stream, const StatusSample *sample) {
    const EngineReport *report = &sample->report;
    char span[CLOCK_TEXT_SIZE];
    char counts[3][UNITS_TEXT_SIZE];
    struct utsname system = {0};
    (void)uname(&system);
    (void)fprintf(stream, "job:        %s, %s on %s\n", sample->state,
                  clock_text(sample->seconds, span), system.nodename);
    (void)fprintf(stream, "targets:    %s (%s), %zu of %zu solved\n", sample->targets,
                  rules_name(sample->rules), sample->solved, sample->count);
    if (sample->solved < sample->count)
        write_step(stream, sample);
    (void)fprintf(stream, "work:       %s expansions, %s a second, %s facts found or improved\n",
                  units_count_text(report->expansions, counts[0]),
                  units_count_text((uint64_t)sample->rate, counts[1]),
                  units_count_text(report->facts, counts[2]));
    if (report->earlier.runs)
        (void)fprintf(stream, "all runs:   %s expansions in %s of %" PRIu64 " runs\n",
                      units_count_text(report->totals.expansions, counts[0]),
                      clock_text(report->totals.seconds, span), report->earlier.runs + 1);
    if (report->workers)
        (void)fprintf(stream, "workers:    %u on %u host%s, idle %.0f%% of the time\n",
                      report->workers, report->hosts, report->hosts == 1 ? "" : "s",
                      100 * sample->idle_share);
    (void)fprintf(stream, "commit:     %s before this report\n",
                  clock_text(report->commit_age, span));
    if (sample->snapshot)
        (void)fprintf(stream, "snapshot:   %s before this report\n",
                      clock_text(difftime(time(NULL), sample->snapshot), span));
}

static bool replace(const char *folder, const char *name,
                    void (*write)(FILE *, const StatusSample *), const StatusSample *sample) {
    char path[PATH_MAX];
    char draft[PATH_MAX + 8];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    (void)snprintf(draft, sizeof draft, "%s.new", path);
    FILE *stream = fopen(draft, "we");
    if (!stream)
        return false;
    write(stream, sample);
    bool written = !ferror(stream);
    return fclose(stream) == 0 && written && rename(draft, path) == 0;
}

bool status_file_publish(const char *folder, const StatusSample *sample) {
    return replace(folder, "status.json", status_file_write_json, sample) &&
           replace(folder, "status.txt", write_text, sample);
}

static void write_history(FILE *stream, const StatusSample *sample) {
    (void)fwrite(sample->history.bytes, 1, sample->history.size, stream);
}

bool status_file_publish_history(const char *folder, const StatusSample *sample) {
    return replace(folder, "status.history", write_history, sample);
}

static FILE *open_report(const char *folder, const char *suffix, Error *error) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/status.%s", folder, suffix);
    FILE *stream = fopen(path, "re");
    if (!stream)
        error_set(error, STATUS_FAILURE, "no solve has reported in %s: %s: %s", folder, path,
                  strerror(errno));
    return stream;
}

bool status_file_read_history(const char *folder, History *history, Error *error) {
    FILE *stream = open_report(folder, "history", error);
    if (!stream)
        return false;
    uint8_t *bytes = alloc_resize(NULL, HISTORY_SIZE_MAX, 1);
    history_decode(history, (Bytes){bytes, fread(bytes, 1, HISTORY_SIZE_MAX, stream)});
    free(bytes);
    (void)fclose(stream);
    return true;
}

bool status_file_show(const char *folder, bool json, Error *error) {
    FILE *stream = open_report(folder, json ? "json" : "txt", error);
    if (!stream)
        return false;
    struct stat file = {0};
    (void)fstat(fileno(stream), &file);
    bool running = false;
    for (char line[512]; fgets(line, sizeof line, stream);) {
        running |= strncmp(line, RUNNING_LINE, strlen(RUNNING_LINE)) == 0;
        (void)fputs(line, stdout);
    }
    (void)fclose(stream);
    double age = difftime(time(NULL), file.st_mtime);
    char span[CLOCK_TEXT_SIZE];
    if (!json)
        (void)printf("reported:   %s ago%s\n", clock_text(age > 0 ? age : 0, span),
                     running && age > STALE_SECONDS ? ", so the job has probably been killed" : "");
    return true;
}
