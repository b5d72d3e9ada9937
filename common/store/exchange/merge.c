/* Uniting databases. */
#include <sys/stat.h>

#include "store/exchange/bulk_load.h"

typedef struct {
    BulkLoad *load;
    Origin origin;
    Provenance provenance;
    uint64_t read;
} Merge;

static bool take_entry(void *context, const Entry *entry, Error *error) {
    Merge *merge = context;
    merge->read++;
    return bulk_load_add(merge->load, entry, merge->origin, error);
}

static bool take_database(Merge *merge, const char *source, Error *error) {
    Store *store = store_open(source, STORE_READ, error);
    StoreSummary summary = {0};
    merge->origin = (Origin){source, 0};
    bool done = store && store_each_entry(store, take_entry, merge, error) &&
                store_summary(store, &summary, error);
    merge->provenance.own |= summary.own_results;
    merge->provenance.imported += summary.imported;
    store_close(store);
    return done;
}

static bool is_same_database(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool exchange_merge(const char *path, const char *const *sources, size_t count,
                    ExchangeReport *report, Error *error) {
    *report = (ExchangeReport){0};
    Merge merge = {.load = bulk_load_create(path, error)};
    bool done = merge.load != NULL;
    for (size_t i = 0; done && i < count; i++) {
        /* A pattern such as *.db may well name the destination too. */
        if (!store_exists(path) || !is_same_database(path, sources[i]))
            done = take_database(&merge, sources[i], error);
    }
    done = done && bulk_load_finish(merge.load, merge.provenance, "merge", report, error);
    report->read = merge.read;
    bulk_load_destroy(merge.load);
    return done;
}
