#include "store/format/manifest.h"

#include <sys/random.h>
#include <unistd.h>
#include <xxhash.h>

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
    if (!manifest->format || manifest->format > STORE_FORMAT)
        return error_set(error, STATUS_FAILURE,
                         "it has format %u, and this program reads formats up to %u; it is sound, "
                         "so use a newer sprouts",
                         manifest->format, STORE_FORMAT);
    if (manifest->key_form != KEY_FORM_VERSION)
        return error_set(error, STATUS_FAILURE,
                         "its lands are in canonical form %u, and this program's in form %u; it "
                         "is sound, so keep it and use the sprouts that wrote it, or a newer one",
                         manifest->key_form, KEY_FORM_VERSION);
    if (manifest->format == 1) {
        manifest->revision = XXH3_64bits(payload.bytes, payload.size);
        manifest->cost_index.serial = manifest->counts[TABLE_COST_INDEX];
    }
    return true;
}

Table manifest_table(const Manifest *manifest, Section section) {
    if (section == section_of_facts(RULES_NORMAL))
        return manifest->mixed_imports ? TABLE_CLAIMS : TABLE_FACTS;
    if (section == SECTION_CLAIMS)
        return manifest->mixed_imports ? TABLE_FACTS : TABLE_CLAIMS;
    return section < SECTION_CLAIMS ? (Table)(TABLE_FACTS + (unsigned)section)
                                    : (Table)(TABLE_COST_INDEX + (section - SECTION_COST_INDEX));
}

uint64_t manifest_count(const Manifest *manifest, Section section) {
    return manifest->counts[manifest_table(manifest, section)] -
           (section == SECTION_CLAIMS ? manifest->settled_claims : 0);
}

void manifest_renew_revision(Manifest *manifest) {
    manifest->revision++; /* if the system has no random numbers yet */
    (void)!getrandom(&manifest->revision, sizeof manifest->revision, GRND_NONBLOCK);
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
        .imported = manifest_count(manifest, SECTION_CLAIMS),
        .revision = manifest->revision,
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
        summary.facts[rules] = manifest_count(manifest, section_of_facts(rules));
        summary.all_facts += summary.facts[rules];
        summary.rekeyed[rules] = manifest->simplifications[section_of_facts(rules)].version;
    }
    if (summary.imported &&
        summary.rekeyed[RULES_NORMAL] != manifest->simplifications[SECTION_CLAIMS].version)
        summary.rekeyed[RULES_NORMAL] = 0;
    return summary;
}
