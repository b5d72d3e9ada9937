/* The manifest: one record, rewritten by every commit, that says what the database must hold. */
#ifndef SPROUTS_STORE_FORMAT_MANIFEST_H
#define SPROUTS_STORE_FORMAT_MANIFEST_H

#include "store/format/record_codec.h"

enum { STORE_FORMAT = 1 };

/* Stored as it lies in memory, like LMDB's own pages. Every format begins with the two versions. */
typedef struct {
    uint32_t format, key_form;
    uint64_t commits;
    int64_t committed;
    uint64_t imported;
    uint64_t counts[SECTION_MANIFEST];
    Link last_links[SECTION_MANIFEST]; /* the link to each section's last record */
    uint32_t own_results;
    struct {
        uint32_t state, rules, workers, pid;
        uint64_t expansions, milliseconds;
        char targets[200], step[104], host[72];
    } job;
} Manifest;

_Static_assert(sizeof(Manifest) == 544, "the manifest's layout is part of the format");

/* An entry that points at `manifest`. */
Entry manifest_entry(const Manifest *manifest);

/* Fails, naming the versions, if the payload is of a format that this program cannot read. */
bool manifest_read(Bytes payload, Manifest *manifest, Error *error);

/* Records `job` as this process's. */
void manifest_set_job(Manifest *manifest, const StoreJob *job);

/* All of the summary but `bytes`, with the job's state as it was committed. */
StoreSummary manifest_summary(const Manifest *manifest);

#endif
