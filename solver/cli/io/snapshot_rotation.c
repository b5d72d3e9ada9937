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
#include "store/lmdb/background.h"

#define PREFIX "snapshot-"
/* The lease has a folder of its own, as the database may be in the snapshots' and have one too. */
#define LEASE_FOLDER ".job"
/* In the database: the revision of the snapshot that it last took in or was copied to. */
#define LINEAGE_FILE "lineage"

typedef struct {
    unsigned *numbers; /* of the whole snapshots, the newest first */
    size_t count, capacity;
} Listing;

static Path file_of(const SnapshotRotation *rotation, const char *name) {
    return db_dir_file(rotation->options->snapshots, name);
}

static Path path_of(const SnapshotRotation *rotation, unsigned number, const char *suffix) {
    char name[48];
    (void)snprintf(name, sizeof name, PREFIX "%06u%s", number, suffix);
    return file_of(rotation, name);
}

static bool is_directory(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A link, or a snapshot with the status files of any command that has written to it. */
static void remove_entry(const char *path) {
    static const char *const EXTRAS[] = {"status.json", "status.txt", LINEAGE_FILE};
    if (!is_directory(path)) {
        (void)unlink(path);
        return;
    }
    for (size_t i = 0; i < sizeof EXTRAS / sizeof *EXTRAS; i++)
        (void)unlink(db_dir_file(path, EXTRAS[i]).text);
    db_dir_remove(path);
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
    const struct dirent *entry;
    for (errno = 0; directory && (entry = readdir(directory)); errno = 0) {
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0)
            continue;
        unsigned number = (unsigned)strtoul(entry->d_name + strlen(PREFIX), NULL, 10);
        Path path = file_of(rotation, entry->d_name);
        if (strcmp(path.text, path_of(rotation, number, ".partial").text) == 0) {
            remove_entry(path.text);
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
    int code = errno;
    if (directory)
        (void)closedir(directory);
    if (listing->count)
        qsort(listing->numbers, listing->count, sizeof(unsigned), compare_newest_first);
    return (directory && !code) ||
           error_set(error, STATUS_FAILURE, "cannot read %s: %s", folder, strerror(code));
}

static bool summarize(const char *db, StoreSummary *summary, Error *error) {
    Store *store = store_open(db, STORE_READ, error);
    bool ok = store && store_summary(store, summary, error);
    store_close(store);
    if (!store && access(db_dir_file(db, DB_DIR_DATA).text, F_OK) != 0 && errno == ENOENT)
        error->damaged = true;
    return ok;
}

static bool copy(const char *from, const char *to, Error *error) {
    Store *store = store_open(from, STORE_READ, error);
    bool ok = store && store_snapshot(store, to, error);
    store_close(store);
    return ok;
}

/* ---- `latest` ---- */

/* Makes `latest` the given snapshot, whatever it was. */
static bool set_latest(const SnapshotRotation *rotation, const char *snapshot, Error *error) {
    Path latest = file_of(rotation, "latest");
    Path draft = file_of(rotation, "latest.new");
    Path old = file_of(rotation, "latest.old");
    remove_entry(draft.text);
    remove_entry(old.text);
    if (symlink(strrchr(snapshot, '/') + 1, draft.text) != 0 && !copy(snapshot, draft.text, error))
        return false;
    /* A directory can neither replace nor be replaced in one step. */
    if (rename(draft.text, latest.text) != 0 &&
        (rename(latest.text, old.text) != 0 || rename(draft.text, latest.text) != 0))
        return error_set(error, STATUS_FAILURE, "cannot make %s the newest snapshot, %s: %s",
                         latest.text, snapshot, strerror(errno));
    remove_entry(old.text);
    return true;
}

/* ---- Restoring ---- */

static void note_newest(SnapshotRotation *rotation, const StoreSummary *newest) {
    rotation->newest_time = newest->committed;
    rotation->newest_revision = newest->revision;
    /* If this fails, the next run only merges when it need not. */
    FILE *file = fopen(db_dir_file(rotation->options->db, LINEAGE_FILE).text, "we");
    if (file) {
        (void)fprintf(file, "%" PRIx64 "\n", newest->revision);
        (void)fclose(file);
    }
}

static bool has_taken_in(const char *db, const StoreSummary *snapshot) {
    char text[24] = "";
    FILE *file = fopen(db_dir_file(db, LINEAGE_FILE).text, "re");
    bool named =
        file && fgets(text, sizeof text, file) && strtoull(text, NULL, 16) == snapshot->revision;
    if (file)
        (void)fclose(file);
    /* The file may have outlived the data that it spoke of. */
    StoreSummary own;
    Error ignored;
    return summarize(db, &own, &ignored) &&
           (own.revision == snapshot->revision || (named && own.all_facts >= snapshot->all_facts));
}

/* After a failure, `error->damaged` says that the snapshot itself is to blame. */
static bool take_in(const Options *options, const char *snapshot, StoreSummary *summary,
                    Error *error) {
    if (!summarize(snapshot, summary, error))
        return false;
    bool merges = store_exists(options->db);
    if (merges && has_taken_in(options->db, summary))
        return true;
    ExchangeReport report;
    if (merges ? exchange_merge(options->db, &snapshot, 1, &report, error)
               : copy(snapshot, options->db, error)) {
        if (!options->quiet)
            (void)fprintf(stderr, "%s %s %s %s\n", merges ? "merged" : "restored", snapshot,
                          merges ? "into" : "to", options->db);
        return true;
    }
    Error damage;
    Store *store = store_open(snapshot, STORE_READ, &damage);
    error->damaged = false;
    if (!(store && store_check(store, &damage)) && damage.damaged)
        *error = damage;
    store_close(store);
    return false;
}

/* Sets `newest` to the number of the newest sound snapshot, or to 0 if there is none at all. */
static bool restore(SnapshotRotation *rotation, const Listing *listing, unsigned *newest,
                    Error *error) {
    for (size_t i = 0; i < listing->count; i++) {
        StoreSummary summary;
        *newest = listing->numbers[i];
        if (take_in(rotation->options, path_of(rotation, *newest, "").text, &summary, error)) {
            note_newest(rotation, &summary);
            /* They are set aside only now: were none sound, the next run must not start afresh. */
            while (i--)
                (void)rename(path_of(rotation, listing->numbers[i], "").text,
                             path_of(rotation, listing->numbers[i], ".damaged").text);
            return true;
        }
        if (!error->damaged) {
            error->status = STATUS_FAILURE;
            return false;
        }
        (void)fprintf(stderr, "sprouts: warning: %s%s\n", error->message,
                      i + 1 < listing->count ? "; falling back to the snapshot before" : "");
    }
    return !listing->count ||
           error_set(error, STATUS_FAILURE,
                     "no snapshot in %s is sound; 'sprouts repair' can salvage one",
                     rotation->options->snapshots);
}

/* ---- Saving ---- */

/* Renamed first, so that a kill in the middle leaves no half of one under a good name. */
static void remove_oldest(SnapshotRotation *rotation) {
    Listing listing = {0};
    Error ignored;
    bool listed = list(rotation, &listing, &ignored);
    for (size_t i = rotation->options->snapshot_keep; listed && i < listing.count; i++) {
        Path doomed = path_of(rotation, listing.numbers[i], ".partial");
        if (rename(path_of(rotation, listing.numbers[i], "").text, doomed.text) == 0)
            remove_entry(doomed.text);
    }
    free(listing.numbers);
}

static bool make_snapshot(void *context, Error *error) {
    SnapshotRotation *rotation = context;
    const Options *options = rotation->options;
    if (!lease_is_held(rotation->lease))
        return error_set(error, STATUS_FAILURE,
                         "another job has taken over %s; this one's work is in %s",
                         options->snapshots, options->db);
    Path path = path_of(rotation, rotation->next, "");
    StoreSummary summary;
    bool made = copy(options->db, path.text, error);
    rotation->next += made || store_exists(path.text);
    if (!made || !set_latest(rotation, path.text, error) ||
        !summarize(path.text, &summary, error)) {
        error->status = STATUS_FAILURE;
        return false;
    }
    note_newest(rotation, &summary);
    remove_oldest(rotation);
    return true;
}

/* The folder may have been copied here, with its link followed, dropped or left behind. A `latest`
 * that is a database of its own may even hold what no numbered snapshot does. */
static bool mend_latest(SnapshotRotation *rotation, unsigned newest, Error *error) {
    Path latest = file_of(rotation, "latest");
    StoreSummary summary;
    if (is_directory(latest.text)) {
        if (newest && summarize(latest.text, &summary, error) &&
            summary.revision == rotation->newest_revision)
            return true;
        if (take_in(rotation->options, latest.text, &summary, error))
            return make_snapshot(rotation, error);
        if (!newest || !error->damaged)
            return false;
    }
    return !newest || set_latest(rotation, path_of(rotation, newest, "").text, error);
}

static bool take_folder(SnapshotRotation *rotation, StorePoll poll, Error *error) {
    Path path = file_of(rotation, LEASE_FOLDER "/");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST && access(path.text, F_OK) != 0)
            return error_set(error, STATUS_FAILURE, "cannot write snapshots to %s: %s",
                             rotation->options->snapshots, strerror(errno));
        *slash = '/';
    }
    rotation->lease = lease_take(path.text, poll, error);
    return rotation->lease ||
           error_prefix(error, "snapshot folder %s: ", rotation->options->snapshots);
}

bool rotation_open(SnapshotRotation *rotation, const Options *options, StorePoll poll,
                   Error *error) {
    *rotation = (SnapshotRotation){.options = options, .next = 1};
    Listing listing = {0};
    unsigned newest = 0;
    bool ok = !options->snapshots ||
              (take_folder(rotation, poll, error) && list(rotation, &listing, error) &&
               restore(rotation, &listing, &newest, error) && mend_latest(rotation, newest, error));
    free(listing.numbers);
    rotation->due = clock_now() + options->snapshot_every;
    return ok;
}

static void *run_snapshot(void *context) {
    SnapshotRotation *rotation = context;
    if (alloc_guard(make_snapshot, rotation, &rotation->failure))
        rotation->failure = (Error){0};
    rotation->ended = true;
    return NULL;
}

static void await_snapshot(SnapshotRotation *rotation) {
    if (rotation->running)
        (void)pthread_join(rotation->thread, NULL);
    rotation->running = false;
}

void rotation_close(SnapshotRotation *rotation) {
    await_snapshot(rotation);
    lease_release(rotation->lease);
    rotation->lease = NULL;
}

bool rotation_tend(SnapshotRotation *rotation, Error *error) {
    if (rotation->ended) {
        await_snapshot(rotation);
        rotation->ended = false;
        *error = rotation->failure;
        return error->status == STATUS_OK;
    }
    if (rotation->lease && !rotation->running && clock_now() >= rotation->due) {
        rotation->due = clock_now() + rotation->options->snapshot_every;
        rotation->running = background_start(&rotation->thread, run_snapshot, rotation);
        if (!rotation->running)
            (void)run_snapshot(rotation);
    }
    return true;
}

bool rotation_save(SnapshotRotation *rotation, bool searched, Error *error) {
    if (!rotation->lease)
        return true;
    await_snapshot(rotation);
    StoreSummary summary;
    if (!summarize(rotation->options->db, &summary, error))
        return false;
    bool saved = rotation->newest_time && summary.revision == rotation->newest_revision;
    return (saved && !searched) || make_snapshot(rotation, error);
}
