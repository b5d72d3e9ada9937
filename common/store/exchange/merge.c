/* Uniting databases. */
#include <stdlib.h>
#include <sys/stat.h>

#include "store/exchange/exchange.h"
#include "store/internal.h"

typedef struct {
    BulkLoad *load;
    Origin origin;
    Section section;
    Manifest manifest; /* of the source, from before it is read */
    struct {
        bool begun;
        uint32_t version; /* 0 if the sources differ */
    } simplifications[SECTION_CLAIMS + 1];
    Buffer histories[RULES_COUNT]; /* of the first source that has one */
} Merge;

static bool take_fact(void *context, Key key, Fact fact, Error *error) {
    Merge *merge = context;
    Section section = merge->section;
    uint32_t version = merge->manifest.simplifications[section].version;
    if (merge->simplifications[section].begun && merge->simplifications[section].version != version)
        version = 0;
    merge->simplifications[section].begun = true;
    merge->simplifications[section].version = version;
    bulk_load_set_simplification(merge->load, section, version);
    return bulk_load_add(merge->load, section, key, fact, merge->origin, error);
}

static bool copy_manifest(Txn *txn, void *manifest, Error *error) {
    (void)error;
    *(Manifest *)manifest = txn->manifest;
    return true;
}

/* Claims come first: one that a running solve settles meanwhile is then among the facts. */
static bool take_database(Merge *merge, const char *source, Error *error) {
    Store *store = store_open(source, STORE_READ, error);
    merge->origin = (Origin){source, 0};
    merge->section = SECTION_CLAIMS;
    bool done =
        store &&
        (store_read(store, copy_manifest, &merge->manifest, error) || store_blame(source, error)) &&
        store_each_claim(store, RULES_NORMAL, take_fact, merge, error);
    for (Rules rules = RULES_NORMAL; done && rules < RULES_COUNT; rules++) {
        Buffer *history = &merge->histories[rules];
        merge->section = section_of_facts(rules);
        done =
            store_each(store, rules, take_fact, merge, error) &&
            (history->bytes || store_history(store, rules, &history->bytes, &history->size, error));
    }
    store_close(store);
    return done;
}

static bool adopt_history(Store *store, Rules rules, Bytes history, Error *error) {
    Buffer own = {0};
    bool done = store_history(store, rules, &own.bytes, &own.size, error);
    free(own.bytes);
    if (!done || own.size || !history.size)
        return done;
    store_put_history(store, rules, history);
    return store_commit(store, NULL, (Bytes){0}, error);
}

static bool is_same_database(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool exchange_merge(const char *path, const char *const *sources, size_t count,
                    ExchangeReport *report, Error *error) {
    Merge merge = {.load = bulk_load_create(path, FALSE_CLAIM_DROPPED, error)};
    bool done = merge.load != NULL;
    for (size_t i = 0; done && i < count; i++) {
        /* A pattern such as *.db may well name the destination too. */
        if (!store_exists(path) || !is_same_database(path, sources[i]))
            done = take_database(&merge, sources[i], error);
    }
    done = done && bulk_load_finish(merge.load, "merge", report, error);
    for (Rules rules = RULES_NORMAL; rules < RULES_COUNT; rules++) {
        Bytes history = buffer_bytes(&merge.histories[rules]);
        done = done && adopt_history(bulk_load_store(merge.load), rules, history, error);
        free(merge.histories[rules].bytes);
    }
    bulk_load_destroy(merge.load);
    return done;
}
