/* The manifest: one record, rewritten by every commit, that says what the database must hold. */
#ifndef SPROUTS_STORE_FORMAT_MANIFEST_H
#define SPROUTS_STORE_FORMAT_MANIFEST_H

#include "store/format/record_codec.h"

enum { STORE_FORMAT = 2 };

enum { COST_INDEX_KEY_SIZE = 10, REKEY_PREFIX_SIZE = 32 };

/* Stored as it lies in memory, like LMDB's own pages. Every format begins with the two versions. */
typedef struct {
    uint32_t format, key_form;
    uint64_t commits;
    int64_t committed;
    /* Not 0 if format 1 put imports among the facts of normal play. That table then holds the
     * claims, and the table of claims holds the facts, so migrating moves no record. */
    uint64_t mixed_imports;
    uint64_t counts[TABLE_MANIFEST];
    Link last_links[TABLE_MANIFEST]; /* the link to each table's last record */
    uint32_t unused;
    struct {
        uint32_t state, rules, workers, pid;
        uint64_t expansions, milliseconds;
        char targets[200], step[104], host[72];
    } job;
    /* Format 1 ends here. */
    uint64_t revision;
    uint64_t settled_claims; /* their records stay, empty */
    struct {
        uint64_t serial;                               /* of the next block */
        int64_t debt;                                  /* how many items are due to be examined */
        uint8_t next[COST_INDEX_KEY_SIZE], padding[6]; /* where that goes on */
    } cost_index;
    struct Simplification {
        uint32_t version; /* that all of the section's entries have been rekeyed for */
        uint32_t pending; /* that those before `next` have been, or 0 */
        uint8_t next[REKEY_PREFIX_SIZE];
    } simplifications[SECTION_CLAIMS + 1];
} Manifest;

_Static_assert(offsetof(Manifest, revision) == 544 && sizeof(Manifest) == 792,
               "the manifest's layout is part of the format");

/* An entry that points at `manifest`. */
Entry manifest_entry(const Manifest *manifest);

/* Fails, naming the versions, if the payload is of a format that this program cannot read. One of
 * format 1 is completed, so that setting `format` is all that is left to migrate it. */
bool manifest_read(Bytes payload, Manifest *manifest, Error *error);

Table manifest_table(const Manifest *manifest, Section section);

/* The entries in a section, less the settled claims. */
uint64_t manifest_count(const Manifest *manifest, Section section);

/* Whether a fact of `rules` that was found outside its table, as in a block, is a fact or a
 * claim. */
static inline Section manifest_classify(const Manifest *manifest, Rules rules, const Entry *entry) {
    bool doubtful = rules == RULES_NORMAL && manifest->mixed_imports;
    return doubtful && !entry_is_marked_proved(entry) ? SECTION_CLAIMS : section_of_facts(rules);
}

void manifest_renew_revision(Manifest *manifest);

/* Records `job` as this process's. */
void manifest_set_job(Manifest *manifest, const StoreJob *job);

/* All of the summary but `bytes`, with the job's state as it was committed. */
StoreSummary manifest_summary(const Manifest *manifest);

#endif
