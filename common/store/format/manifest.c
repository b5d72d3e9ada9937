#include "store/format/manifest.h"

#include <stdio.h>
#include <unistd.h>

Entry manifest_entry(const Manifest *manifest) {
    static const char KEY[] = "manifest";
    return (Entry){SECTION_MANIFEST,
                   {(const uint8_t *)KEY, sizeof KEY - 1},
                   {(const uint8_t *)manifest, sizeof *manifest}};
}

bool manifest_read(Bytes payload, Manifest *manifest, Error *error) {
    *manifest = (Manifest){0};
    memcpy(manifest, payload.bytes,
           payload.size < sizeof *manifest ? payload.size : sizeof *manifest);
    if (manifest->format != STORE_FORMAT)
        return error_set(error, STATUS_FAILURE,
                         "it has format %u, and this program reads format %u; use a newer sprouts",
                         manifest->format, STORE_FORMAT);
    if (manifest->key_form != KEY_FORM_VERSION)
        return error_set(error, STATUS_FAILURE,
                         "its lands are in canonical form %u, and this program's in form %u; "
                         "export them with the sprouts that wrote them, and import them here",
                         manifest->key_form, KEY_FORM_VERSION);
    return true;
}

void manifest_set_job(Manifest *manifest, const StoreJob *job) {
    memset(&manifest->job, 0, sizeof manifest->job);
    manifest->job.state = job->state;
    manifest->job.rules = job->rules;
    manifest->job.workers = job->workers;
    manifest->job.pid = (uint32_t)getpid();
    manifest->job.expansions = job->expansions;
    manifest->job.milliseconds = (uint64_t)(job->seconds * 1000);
    memcpy(manifest->job.targets, job->targets, strnlen(job->targets, sizeof job->targets - 1));
    memcpy(manifest->job.step, job->step, strnlen(job->step, sizeof job->step - 1));
    (void)gethostname(manifest->job.host, sizeof manifest->job.host - 1);
}

StoreSummary manifest_summary(const Manifest *manifest) {
    StoreSummary summary = {
        .format = manifest->format,
        .key_form = manifest->key_form,
        .imported = manifest->imported,
        .own_results = manifest->own_results,
        .committed = manifest->committed,
        .job = {.state = (JobState)manifest->job.state,
                .rules = (Rules)manifest->job.rules,
                .workers = manifest->job.workers,
                .pid = manifest->job.pid,
                .expansions = manifest->job.expansions,
                .seconds = (double)manifest->job.milliseconds / 1000},
    };
    memcpy(summary.job.targets, manifest->job.targets, sizeof summary.job.targets - 1);
    memcpy(summary.job.step, manifest->job.step, sizeof summary.job.step - 1);
    memcpy(summary.job.host, manifest->job.host, sizeof summary.job.host - 1);
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        summary.facts[rules] = manifest->counts[section_of_facts(rules)];
        summary.all_facts += summary.facts[rules];
    }
    return summary;
}
