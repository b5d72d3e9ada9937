/* The store at scale, for scripts/bench-store.sh. Its keys are made up, so no search meets them.
 *
 *   store_scale fill DB FACTS      adds so many facts in order, as an import would
 *   store_scale commit DB FACTS    commits so many new facts, scattered evenly over the database
 *   store_scale solve DB FACTS     the same as a long solve does, in many commits
 *   store_scale kill DB FACTS      the same, and ends as a killed solve does
 *   store_scale preload DB FACTS   reads the costliest */
#include <endian.h>
#include <stdio.h>

#include "base/random.h"
#include "base/text/units.h"
#include "store/store.h"

enum { KEY_BYTES = 20, QUEUE_BYTES = 16 << 20 };

/* Two workers make about so many facts between two commits. */
enum { KEPT_A_COMMIT = 30000, JOURNALED_A_KEPT = 5, URGENT_EVERY = 25, PUT_OFF_BYTES = 48 << 20 };

static void put(Store *store, uint64_t place, FactTaker *take) {
    uint64_t bits = random_mix(place + 1);
    uint64_t words[] = {htobe64(place), bits, bits};
    Fact fact = {.exact = true, .nimber = 1, .cost = (uint8_t)__builtin_ffsll((long long)bits)};
    take(store, RULES_NORMAL, (Key){(uint8_t *)words, KEY_BYTES}, fact);
}

static bool add(Store *store, uint64_t count, bool scattered, Error *error) {
    uint64_t seed = count;
    for (uint64_t i = 0; i < count; i++) {
        put(store, scattered ? random_next(&seed) : UINT64_MAX / count * i, store_put);
        if (store_queued_bytes(store) > QUEUE_BYTES &&
            !store_commit(store, NULL, (Bytes){0}, error))
            return false;
    }
    return store_commit(store, NULL, (Bytes){0}, error);
}

static bool solve(Store *store, uint64_t count, bool killed, Error *error) {
    uint64_t seed = count;
    for (uint64_t i = 1; i <= count; i++) {
        put(store, random_next(&seed), i % URGENT_EVERY ? store_put_later : store_put);
        for (unsigned j = 0; j < JOURNALED_A_KEPT; j++)
            put(store, random_next(&seed), store_put_journal);
        if (i % KEPT_A_COMMIT && i < count)
            continue;
        if (!store_release(store, RULES_NORMAL, i < count || killed ? SIZE_MAX : 0, PUT_OFF_BYTES,
                           error) ||
            !store_commit(store, NULL, (Bytes){0}, error))
            return false;
    }
    return true;
}

static bool count_fact(void *left, Key key, Fact fact, Error *error) {
    (void)key;
    (void)fact;
    (void)error;
    --*(uint64_t *)left;
    return true;
}

static bool preload(Store *store, uint64_t count, Error *error) {
    return store_preload(store, RULES_NORMAL, count, count_fact, &count, error) &&
           (!count || error_set(error, STATUS_FAILURE, "the database has too few facts"));
}

int main(int argc, char **argv) {
    uint64_t count;
    if (argc != 4 || !units_parse_count(argv[3], &count)) {
        (void)fprintf(stderr, "usage: store_scale fill|commit|solve|kill|preload DB FACTS\n");
        return STATUS_USAGE;
    }
    Error error;
    bool reads = strcmp(argv[1], "preload") == 0;
    Store *store = store_open(argv[2], reads ? STORE_READ : STORE_WRITE, &error);
    bool killed = strcmp(argv[1], "kill") == 0;
    bool done = store && (reads ? preload(store, count, &error)
                          : killed || strcmp(argv[1], "solve") == 0
                              ? solve(store, count, killed, &error)
                              : add(store, count, strcmp(argv[1], "commit") == 0, &error));
    store_close(store);
    if (!done)
        (void)fprintf(stderr, "store_scale: %s\n", error.message);
    return done ? STATUS_OK : STATUS_FAILURE;
}
