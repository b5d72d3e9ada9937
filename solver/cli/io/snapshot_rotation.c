#include "cli/io/snapshot_rotation.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "store/exchange/exchange.h"
#include "store/lmdb/db_dir.h"

#define PREFIX "snapshot-"
/* In the database: which snapshot it was last restored from, merged with or copied to. */
#define LINEAGE_FILE "lineage"

enum { LINEAGE_SIZE = 64 };

typedef struct {
    unsigned *numbers; /* of the whole snapshots, the newest first */
    size_t count, capacity;
} Listing;

static Path path_of(const SnapshotRotation *rotation, unsigned number, const char *suffix) {
    char name[48];
    (void)snprintf(name, sizeof name, PREFIX "%06u%s", number, suffix);
    return db_dir_file(rotation->options->snapshots, name);
}

static int compare_newest_first(const void *left, const void *right) {
    unsigned a = *(const unsigned *)left;
    unsigned b = *(const unsigned *)right;
    return (a < b) - (a > b);
}

/* Also clears away what killed runs left half made, and sets the next number. */
static bool list(SnapshotRotation *rotation, Listing *listing, Error *error) {
    const char *folder = rotation->options->snapshots;
    DIR *directory = opendir(folder);
    if (!directory)
        return error_set(error, STATUS_FAILURE, "cannot read %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0)
            continue;
        char *suffix;
        unsigned number = (unsigned)strtoul(entry->d_name + strlen(PREFIX), &suffix, 10);
        Path path = db_dir_file(folder, entry->d_name);
        if (strcmp(path.text, path_of(rotation, number, ".partial").text) == 0) {
            db_dir_remove(path.text);
            continue;
        }
        if (rotation->next <= number)
            rotation->next = number + 1;
        if (strcmp(path.text, path_of(rotation, number, "").text) == 0) {
            listing->numbers = alloc_reserve(listing->numbers, &listing->capacity,
                                             listing->count + 1, sizeof number);
            listing->numbers[listing->count++] = number;
        }
    }
    (void)closedir(directory);
    if (listing->count)
        qsort(listing->numbers, listing->count, sizeof(unsigned), compare_newest_first);
    return true;
}

/* Notes a snapshot as the newest, and describes it well enough to know it again. */
static bool look_at(SnapshotRotation *rotation, unsigned number, char lineage[LINEAGE_SIZE],
                    Error *error) {
    Store *store = store_open(path_of(rotation, number, "").text, STORE_READ, error);
    StoreSummary summary;
    bool ok = store && store_summary(store, &summary, error);
    store_close(store);
    if (!ok)
        return false;
    rotation->newest_time = summary.committed;
    rotation->newest_facts = summary.all_facts;
    (void)snprintf(lineage, LINEAGE_SIZE, "%u %" PRId64 " %" PRIu64 "\n", number, summary.committed,
                   summary.all_facts);
    return true;
}

static bool has_lineage(const char *db, const char *lineage) {
    char text[LINEAGE_SIZE];
    FILE *file = fopen(db_dir_file(db, LINEAGE_FILE).text, "re");
    bool same = file && fgets(text, sizeof text, file) && strcmp(text, lineage) == 0;
    if (file)
        (void)fclose(file);
    return same;
}

/* Marks a snapshot as the one that the database has caught up with, and as the one to query. If
 * the first fails, the next run only merges when it need not. */
static void adopt(const SnapshotRotation *rotation, unsigned number, const char *lineage) {
    Path path = path_of(rotation, number, "");
    Path draft = db_dir_file(rotation->options->snapshots, "latest.new");
    (void)unlink(draft.text);
    if (symlink(strrchr(path.text, '/') + 1, draft.text) == 0)
        (void)rename(draft.text, db_dir_file(rotation->options->snapshots, "latest").text);
    FILE *file = fopen(db_dir_file(rotation->options->db, LINEAGE_FILE).text, "we");
    if (file) {
        (void)fputs(lineage, file);
        (void)fclose(file);
    }
}

static bool copy_in(const char *snapshot, const char *db, Error *error) {
    if (store_exists(db)) {
        ExchangeReport report;
        return exchange_merge(db, &snapshot, 1, &report, error);
    }
    Store *store = store_open(snapshot, STORE_READ, error);
    bool ok = store && store_snapshot(store, db, error);
    store_close(store);
    return ok;
}

static bool is_sound(const char *snapshot, Error *damage) {
    Store *store = store_open(snapshot, STORE_READ, damage);
    bool sound = store && store_check(store, damage);
    store_close(store);
    return sound;
}

typedef enum { RESTORE_DONE, RESTORE_DAMAGED, RESTORE_FAILED } Restore;

static Restore restore_from(SnapshotRotation *rotation, unsigned number, Error *error) {
    const Options *options = rotation->options;
    Path path = path_of(rotation, number, "");
    char lineage[LINEAGE_SIZE];
    if (!look_at(rotation, number, lineage, error))
        return RESTORE_DAMAGED;
    bool merges = store_exists(options->db);
    if (merges && has_lineage(options->db, lineage))
        return RESTORE_DONE;
    if (!copy_in(path.text, options->db, error)) /* the fault may be at either end */
        return is_sound(path.text, error) ? RESTORE_FAILED : RESTORE_DAMAGED;
    adopt(rotation, number, lineage);
    if (!options->quiet)
        (void)fprintf(stderr, "%s %s %s %s\n", merges ? "merged" : "restored", path.text,
                      merges ? "into" : "to", options->db);
    return RESTORE_DONE;
}

static bool restore(SnapshotRotation *rotation, const Listing *listing, Error *error) {
    for (size_t i = 0; i < listing->count; i++) {
        Error cause = {0};
        Restore result = restore_from(rotation, listing->numbers[i], &cause);
        if (result == RESTORE_FAILED)
            return error_set(error, STATUS_FAILURE, "%s", cause.message);
        if (result == RESTORE_DONE) {
            /* They are set aside only now: were none sound, the next run must not start afresh. */
            while (i--)
                (void)rename(path_of(rotation, listing->numbers[i], "").text,
                             path_of(rotation, listing->numbers[i], ".damaged").text);
            return true;
        }
        (void)fprintf(stderr, "sprouts: warning: %s%s\n", cause.message,
                      i + 1 < listing->count ? "; falling back to the snapshot before" : "");
    }
    return !listing->count ||
           error_set(error, STATUS_FAILURE,
                     "no snapshot in %s is sound; 'sprouts repair' can salvage one",
                     rotation->options->snapshots);
}

static bool make_folder(const char *folder, Error *error) {
    Path path = db_dir_file(folder, "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path.text, 0777);
        *slash = '/';
    }
    return access(path.text, W_OK) == 0 ||
           error_set(error, STATUS_FAILURE, "cannot write snapshots to %s: %s", folder,
                     strerror(errno));
}

Store *rotation_open_store(SnapshotRotation *rotation, const Options *options, Error *error) {
    *rotation = (SnapshotRotation){.options = options, .next = 1};
    Listing listing = {0};
    bool ok = !options->snapshots ||
              (make_folder(options->snapshots, error) && list(rotation, &listing, error) &&
               restore(rotation, &listing, error));
    free(listing.numbers);
    rotation->began = clock_now();
    return ok ? store_open(options->db, STORE_WRITE, error) : NULL;
}

static void begin(SnapshotRotation *rotation, Store *store) {
    store_snapshot_begin(store, path_of(rotation, rotation->next, "").text);
    rotation->running = true;
    rotation->began = clock_now();
}

static bool end(SnapshotRotation *rotation, Store *store, Error *error) {
    rotation->running = false;
    char lineage[LINEAGE_SIZE];
    Listing listing = {0};
    bool made =
        store_snapshot_end(store, error) && look_at(rotation, rotation->next, lineage, error);
    if (made)
        adopt(rotation, rotation->next, lineage);
    Error unlisted;
    if (list(rotation, &listing, &unlisted) && made) {
        /* Renamed first, so that a kill in the middle leaves no half of one under a good name. */
        for (size_t i = rotation->options->snapshot_keep; i < listing.count; i++) {
            Path doomed = path_of(rotation, listing.numbers[i], ".partial");
            if (rename(path_of(rotation, listing.numbers[i], "").text, doomed.text) == 0)
                db_dir_remove(doomed.text);
        }
    }
    free(listing.numbers);
    return made;
}

bool rotation_tend(SnapshotRotation *rotation, Store *store, Error *error) {
    if (!rotation->options->snapshots || !store)
        return true;
    if (rotation->running)
        return !store_snapshot_ready(store) || end(rotation, store, error);
    if (clock_now() - rotation->began >= rotation->options->snapshot_every)
        begin(rotation, store);
    return true;
}

bool rotation_save(SnapshotRotation *rotation, Store *store, bool news, Error *error) {
    if (!rotation->options->snapshots)
        return true;
    Error superseded;
    if (rotation->running)
        (void)end(rotation, store, &superseded);
    StoreSummary summary;
    if (!store_summary(store, &summary, error))
        return false;
    if (!news && summary.all_facts == rotation->newest_facts)
        return true;
    begin(rotation, store);
    return end(rotation, store, error);
}
