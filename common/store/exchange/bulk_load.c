#include "store/exchange/bulk_load.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/exchange/sorter.h"
#include "store/internal.h"

enum { RUN_BYTES = 48 << 20, QUEUE_BYTES = 8 << 20, ORIGIN_TEXT_SIZE = 256 };

/* The entries with one key, merged. */
typedef struct {
    Section section;
    Buffer key;
    Fact fact;
    Origin origin;           /* of the last that added something */
    uint64_t count, dropped; /* of those merged, and of those that contradicted them */
} Group;

typedef bool GroupTaker(BulkLoad *load, Error *error);

struct BulkLoad {
    const char *path;
    FalseClaim false_claim;
    Store *store;   /* NULL while there is no database */
    Sorter *sorter; /* each payload there is followed by its Origin */
    uint32_t simplifications[SECTION_CLAIMS + 1];
    bool grows[SECTION_CLAIMS + 1];
    Group group;
    GroupTaker *take;
    ExchangeReport *report;
    bool recounts_claims;
    Fact stored, stored_claim; /* of the group's key */
};

/* The database's own disk is the one known to have room for its facts. */
static Path scratch_folder(const char *path) {
    const char *chosen = getenv("TMPDIR");
    Path folder;
    (void)snprintf(folder.text, sizeof folder.text, "%s", chosen && *chosen ? chosen : path);
    while (access(folder.text, F_OK) != 0 && errno == ENOENT && strcmp(folder.text, ".") != 0) {
        const char *parent = dirname(folder.text);
        memmove(folder.text, parent, strlen(parent) + 1);
    }
    return folder;
}

BulkLoad *bulk_load_create(const char *path, FalseClaim false_claim, Error *error) {
    BulkLoad *load = alloc_zeroed(1, sizeof *load);
    load->path = path;
    load->false_claim = false_claim;
    bool exists = store_exists(path);
    if (exists)
        load->store = store_open(path, STORE_WRITE, error);
    if (!exists || load->store)
        load->sorter = sorter_create(scratch_folder(path).text, RUN_BYTES, error);
    if (load->sorter)
        return load;
    bulk_load_destroy(load);
    return NULL;
}

void bulk_load_destroy(BulkLoad *load) {
    if (!load)
        return;
    store_close(load->store);
    sorter_destroy(load->sorter);
    free(load->group.key.bytes);
    free(load);
}

Store *bulk_load_store(BulkLoad *load) {
    return load->store;
}

bool bulk_load_add(BulkLoad *load, Section section, Key key, Fact fact, Origin origin,
                   Error *error) {
    uint8_t room[FACT_PAYLOAD_MAX + sizeof origin];
    Entry entry = entry_of_fact(section, key, fact, room);
    memcpy(room + entry.payload.size, &origin, sizeof origin);
    entry.payload.size += sizeof origin;
    return sorter_add(load->sorter, &entry, error);
}

void bulk_load_set_simplification(BulkLoad *load, Section section, uint32_t version) {
    load->simplifications[section] = version;
}

static const char *origin_text(Origin origin, char text[ORIGIN_TEXT_SIZE]) {
    if (!origin.line)
        return origin.name;
    (void)snprintf(text, ORIGIN_TEXT_SIZE, "%.200s:%" PRIu64, origin.name, origin.line);
    return text;
}

static Key group_key(const Group *group) {
    return (Key){group->key.bytes, group->key.size};
}

/* Fails unless the group's entries may be dropped. */
static bool contradict(const BulkLoad *load, Fact fact, Origin origin, Fact other,
                       Origin other_origin, Error *error) {
    const Group *group = &load->group;
    if (group->section == SECTION_CLAIMS && load->false_claim == FALSE_CLAIM_DROPPED)
        return true;
    char texts[2][ORIGIN_TEXT_SIZE];
    uint8_t room[FACT_PAYLOAD_MAX];
    Entry entry = entry_of_fact(group->section, group_key(group), fact, room);
    entry_contradiction(&entry, origin_text(origin, texts[0]), other,
                        origin_text(other_origin, texts[1]), error);
    Error cause = *error;
    return error_set(error, STATUS_USAGE, "%s; nothing was changed", cause.message);
}

static bool end_group(BulkLoad *load, Error *error) {
    bool done = !load->group.count || load->take(load, error);
    load->group = (Group){.key = load->group.key};
    return done;
}

static bool join_group(void *context, const Entry *tagged, Error *error) {
    BulkLoad *load = context;
    Group *group = &load->group;
    Entry entry = *tagged;
    Origin origin;
    entry.payload.size -= sizeof origin;
    memcpy(&origin, entry.payload.bytes + entry.payload.size, sizeof origin);
    if (entry.section != group->section || !key_equal(entry.key, group_key(group))) {
        if (!end_group(load, error))
            return false;
        group->section = entry.section;
        buffer_set(&group->key, entry.key.bytes, entry.key.size);
    }
    FactMerge result = fact_merge(&group->fact, entry_fact(&entry));
    if (result == FACT_GREW)
        group->origin = origin;
    ++*(result == FACT_CONTRADICTS ? &group->dropped : &group->count);
    return result != FACT_CONTRADICTS ||
           contradict(load, entry_fact(&entry), origin, group->fact, group->origin, error);
}

static bool each_group(BulkLoad *load, GroupTaker *take, Error *error) {
    load->take = take;
    return sorter_each(load->sorter, join_group, load, error) && end_group(load, error);
}

static bool look_up_group(Txn *txn, void *context, Error *error) {
    BulkLoad *load = context;
    Section section = load->group.section;
    Key key = group_key(&load->group);
    return store_look_up(load->store, txn, section_of_facts(section_rules(section)), key,
                         &load->stored, error) &&
           (section != SECTION_CLAIMS ||
            store_look_up(load->store, txn, section, key, &load->stored_claim, error));
}

static bool count_group(BulkLoad *load, Error *error) {
    const Group *group = &load->group;
    load->stored = load->stored_claim = (Fact){0};
    if (load->store && !store_read(load->store, look_up_group, load, error))
        return store_blame(load->path, error);
    Fact known = load->stored;
    Origin source = {"the database", 0};
    FactMerge result = fact_merge(&known, group->fact);
    if (result == FACT_GREW && !fact_is_empty(load->stored_claim)) {
        known = load->stored_claim;
        source.name = "an earlier import";
        result = fact_merge(&known, group->fact);
    }
    bool added = result == FACT_GREW;
    ExchangeReport *report = load->report;
    load->grows[group->section] |= added;
    report->added += added;
    report->claims += added && group->section == SECTION_CLAIMS;
    report->read += group->count + group->dropped;
    report->dropped += group->dropped + (result == FACT_CONTRADICTS ? group->count : 0);
    return result != FACT_CONTRADICTS ||
           contradict(load, group->fact, group->origin, known, source, error);
}

static bool commit(BulkLoad *load, Error *error) {
    return store_commit(load->store, NULL, (Bytes){0}, error);
}

/* The facts come first, and may settle claims that came with them, so those are counted again. */
static bool write_group(BulkLoad *load, Error *error) {
    const Group *group = &load->group;
    ExchangeReport *report = load->report;
    if (group->section == SECTION_CLAIMS && load->grows[section_of_facts(RULES_NORMAL)]) {
        if (!load->recounts_claims) {
            report->added -= report->claims;
            report->claims = report->dropped = 0;
            load->false_claim = FALSE_CLAIM_DROPPED; /* it is too late to refuse */
            if (!commit(load, error))
                return false;
        }
        load->recounts_claims = true;
        report->read -= group->count + group->dropped;
        if (!count_group(load, error))
            return false;
    }
    batch_add_fact(&load->store->queue, group->section, group_key(group), group->fact);
    return store_queued_bytes(load->store) < QUEUE_BYTES || commit(load, error);
}

static bool keep_way_back(BulkLoad *load, const char *occasion, Error *error) {
    StoreSummary summary;
    if (!store_summary(load->store, &summary, error))
        return false;
    if (!occasion || !summary.all_facts)
        return true;
    Path folder;
    if (!realpath(load->path, folder.text))
        return db_dir_failure(error, "find the database", errno);
    char *snapshot = load->report->snapshot;
    unsigned number = 0;
    do {
        (void)snprintf(snapshot, PATH_MAX, "%.4000s.before-%s-%u", folder.text, occasion, ++number);
    } while (access(snapshot, F_OK) == 0);
    return store_snapshot(load->store, snapshot, error);
}

/* A section that mixes versions needs rekeying. This is committed before any of its new entries. */
static bool update_simplifications(Txn *txn, void *context, Error *error) {
    (void)error;
    const BulkLoad *load = context;
    for (Section section = SECTION_FACTS; section <= SECTION_CLAIMS; section++) {
        struct Simplification *stored = &txn->manifest.simplifications[section];
        uint32_t version = load->simplifications[section];
        bool whole = version == stored->version || !manifest_count(&txn->manifest, section);
        if (load->grows[section])
            *stored = (struct Simplification){.version = whole ? version : 0};
    }
    return true;
}

bool bulk_load_finish(BulkLoad *load, const char *occasion, ExchangeReport *report, Error *error) {
    *report = (ExchangeReport){0};
    load->report = report;
    if (!each_group(load, count_group, error))
        return false;
    if (!load->store)
        load->store = store_open(load->path, STORE_WRITE, error);
    bool done = load->store &&
                (!report->added || (keep_way_back(load, occasion, error) &&
                                    store_write(load->store, update_simplifications, load, error) &&
                                    each_group(load, write_group, error) && commit(load, error) &&
                                    store_publish(load->store, error)));
    report->known = report->read - report->added - report->dropped;
    return done;
}
