/* Buckets of 14 entries. Each bucket's head holds a byte of each entry's hash, so that most misses,
 * which are most look-ups, read 16 bytes of a small array and nothing else. Writers lock a bucket
 * by making its version odd; readers take no lock, and try again if the version moved.
 * A process may be frozen while it holds a lock. The others then go on as if the table had
 * forgotten what is locked, so that the master lives to name it. */
#include "search/tt/tt.h"

#include <assert.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/clock.h"

enum {
    WAYS = 14,
    LOAD = 7, /* entries a bucket, at which the table doubles: fuller ones would overflow */
    BUCKETS_FIRST = 1024,
    BUCKETS_A_STRIDE = 4096,
    VERSION_SHIFT = 48,
    YIELDS = 100, /* of a wait; then it naps */
    NAPS = 400,   /* and then it gives up */
    STUCK_SLOTS = 61,
};

static const double NAP_SECONDS = 0.001;

static const uint64_t VERSION_STEP = 1ULL << VERSION_SHIFT;
static const uint64_t LOW_BITS = 0x0101010101010101ULL;

/*   words[0]: tags 0-7      words[1]: tags 8-13, then the version.      Tag 0 is a free entry. */
typedef struct {
    _Atomic uint64_t words[2];
} Head;

typedef struct {
    _Atomic uint64_t tt_key[TT_KEY_SIZE / 8];
    _Atomic uint64_t fact;
} Entry;

struct Tt {
    uint64_t first_buckets, most_buckets;
    /* Twice the number of doublings so far, and odd during one. */
    _Atomic uint64_t phase;
    _Atomic uint64_t has_claims;
    _Alignas(64) _Atomic uint64_t count;
    _Alignas(64) _Atomic uint64_t splits; /* of buckets, by all doublings */
    _Atomic uint64_t stuck[STUCK_SLOTS];  /* obstacles that were waited for in vain */
    _Alignas(64) Head heads[];
};

static uint64_t load(const _Atomic uint64_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void store(_Atomic uint64_t *word, uint64_t value) {
    atomic_store_explicit(word, value, memory_order_relaxed);
}

static uint64_t pack(Fact fact) {
    return fact.excluded | (uint64_t)fact.exact << 32 | (uint64_t)fact.nimber << 40 |
           (uint64_t)fact.cost << 48;
}

static Fact unpack(uint64_t word) {
    return (Fact){(uint32_t)word, word >> 32 & 1, (uint8_t)(word >> 40), (uint8_t)(word >> 48)};
}

Tt *tt_format(void *memory, size_t bytes) {
    assert(bytes >= TT_BYTES_MIN);
    Tt *table = memory;
    uint64_t buckets = (bytes - sizeof *table - 64) / (sizeof(Head) + WAYS * sizeof(Entry));
    unsigned doublings = 0;
    while (buckets >> doublings >= 2 * BUCKETS_FIRST)
        doublings++;
    table->first_buckets = buckets >> doublings & ~3ULL;
    table->most_buckets = table->first_buckets << doublings;
    return table;
}

Tt *tt_attach(void *memory) {
    return memory;
}

size_t tt_capacity(const Tt *table) {
    return table->most_buckets * WAYS;
}

/* A doubling moves an entry either nowhere or up by the old number of buckets. */
static size_t bucket_of(const Tt *table, uint64_t hash, uint64_t phase) {
    uint64_t stripe = hash >> 8 & ((1ULL << (phase / 2)) - 1);
    return stripe * table->first_buckets + ((hash >> 40) * table->first_buckets >> 24);
}

static Entry *entries_of(const Tt *table, size_t bucket) {
    return (Entry *)(table->heads + table->most_buckets) + bucket * WAYS;
}

static uint64_t tag_of(uint64_t hash) {
    return (hash & 0xFF) + !(hash & 0xFF);
}

/* Bit i is set for each entry i that has the tag. */
static unsigned match(uint64_t low, uint64_t high, uint64_t tag) {
    unsigned ways = 0;
    for (unsigned half = 0; half < 2; half++) {
        uint64_t differ = (half ? high : low) ^ tag * LOW_BITS;
        uint64_t same = ~(((differ & 0x7F * LOW_BITS) + 0x7F * LOW_BITS) | differ) >> 7 & LOW_BITS;
        ways |= (unsigned)(same * 0x0102040810204080ULL >> 56) << 8 * half;
    }
    return ways & ((1U << WAYS) - 1);
}

static TtKey tt_key_in(const Entry *entry) {
    return (TtKey){
        .words = {load(&entry->tt_key[0]), load(&entry->tt_key[1]), load(&entry->tt_key[2])}};
}

static Entry *find(Entry *entries, unsigned ways, const TtKey *tt_key) {
    for (; ways; ways &= ways - 1) {
        Entry *entry = &entries[__builtin_ctz(ways)];
        TtKey held = tt_key_in(entry);
        if (tt_key_equal(&held, tt_key))
            return entry;
    }
    return NULL;
}

void tt_prefetch(const Tt *table, uint64_t hash) {
    __builtin_prefetch(&table->heads[bucket_of(table, hash, load(&table->phase))]);
}

typedef struct {
    uint64_t obstacle;
    unsigned tries;
} Wait;

/* Waits a moment for the doubling under way or else for the head's lock. False once that has not
 * moved for a long time, which is counted in naps so that suspending all processes adds nothing. */
static bool wait_briefly(const Tt *table, const Head *head, Wait *wait) {
    uint64_t obstacle = head ? hash_pair((uint64_t)(head - table->heads) + 1, load(&head->words[1]))
                             : hash_pair(0, load(&table->splits));
    _Atomic uint64_t *stuck = (_Atomic uint64_t *)&table->stuck[obstacle % STUCK_SLOTS];
    if (load(stuck) == (obstacle | 1))
        return false;
    *wait = (Wait){obstacle, wait->obstacle == obstacle ? wait->tries + 1 : 0};
    /* The rank that is doubling must be the first to give up on a bucket. */
    if (wait->tries >= YIELDS + (head ? NAPS : 2 * NAPS))
        store(stuck, obstacle | 1);
    else if (wait->tries >= YIELDS)
        clock_sleep(NAP_SECONDS);
    else
        sched_yield();
    return true;
}

Fact tt_get(const Tt *table, const TtKey *tt_key, uint64_t hash) {
    for (Wait wait = {0};;) {
        uint64_t phase = atomic_load_explicit(&table->phase, memory_order_acquire);
        size_t bucket = bucket_of(table, hash, phase);
        const Head *head = &table->heads[bucket];
        uint64_t high = atomic_load_explicit(&head->words[1], memory_order_acquire);
        unsigned ways = match(load(&head->words[0]), high, tag_of(hash));
        const Entry *entry = find(entries_of(table, bucket), ways, tt_key);
        uint64_t fact = entry ? load(&entry->fact) : 0;
        atomic_thread_fence(memory_order_acquire);
        if (!(phase & 1) && !(high & VERSION_STEP) && high == load(&head->words[1]) &&
            phase == load(&table->phase))
            return unpack(fact);
        if (!wait_briefly(table, phase & 1 ? NULL : head, &wait))
            return (Fact){0};
    }
}

static bool lock(const Tt *table, Head *head) {
    for (Wait wait = {0}; atomic_fetch_or(&head->words[1], VERSION_STEP) & VERSION_STEP;) {
        if (!wait_briefly(table, head, &wait))
            return false;
    }
    atomic_thread_fence(memory_order_release);
    return true;
}

static void unlock(Head *head) {
    atomic_store_explicit(&head->words[1], load(&head->words[1]) + VERSION_STEP,
                          memory_order_release);
}

static void set_tag(Head *head, unsigned way, uint64_t tag) {
    _Atomic uint64_t *word = &head->words[way / 8];
    store(word, (load(word) & ~(0xFFULL << way % 8 * 8)) | tag << way % 8 * 8);
}

static unsigned ways_tagged(const Head *head, uint64_t tag) {
    return match(load(&head->words[0]), load(&head->words[1]), tag);
}

static void put(Tt *table, size_t bucket, unsigned way, const TtKey *tt_key, uint64_t fact) {
    Entry *entry = entries_of(table, bucket) + way;
    for (size_t i = 0; i < TT_KEY_SIZE / 8; i++)
        store(&entry->tt_key[i], tt_key->words[i]);
    store(&entry->fact, fact);
    set_tag(&table->heads[bucket], way, tag_of(tt_key_hash(tt_key)));
}

/* A bucket that cannot be locked stays as it is. What should have moved from it is never found
 * again, and the next doubling drops it. */
static void split_bucket(Tt *table, size_t bucket, size_t twin, uint64_t phase) {
    Head *head = &table->heads[bucket];
    if (!lock(table, head))
        return;
    unsigned free_ways = ways_tagged(head, 0);
    for (unsigned way = 0, moved = 0; way < WAYS; way++) {
        if (free_ways >> way & 1)
            continue;
        const Entry *entry = entries_of(table, bucket) + way;
        TtKey tt_key = tt_key_in(entry);
        size_t home = bucket_of(table, tt_key_hash(&tt_key), phase);
        if (home == twin)
            put(table, twin, moved++, &tt_key, load(&entry->fact));
        if (home != bucket)
            set_tag(head, way, 0);
    }
    unlock(head);
}

/* Prepares the next stride of buckets. All at once would look like a frozen process. */
static void extend(Tt *table, size_t used, size_t most) {
    size_t wanted = used + BUCKETS_A_STRIDE < most ? used + BUCKETS_A_STRIDE : most;
    alloc_extend(table->heads, used * sizeof(Head), wanted * sizeof(Head));
    alloc_extend(entries_of(table, 0), used * WAYS * sizeof(Entry), wanted * WAYS * sizeof(Entry));
}

static void grow_if_due(Tt *table, uint64_t phase) {
    uint64_t buckets = table->first_buckets << (phase / 2);
    if (load(&table->count) < buckets * LOAD || buckets == table->most_buckets ||
        !atomic_compare_exchange_strong(&table->phase, &phase, phase + 1))
        return;
    for (size_t bucket = 0; bucket < buckets; bucket++) {
        if (bucket % BUCKETS_A_STRIDE == 0)
            extend(table, buckets + bucket, 2 * buckets);
        split_bucket(table, bucket, bucket + buckets, phase + 2);
        store(&table->splits, load(&table->splits) + 1);
    }
    atomic_store(&table->phase, phase + 2);
}

/* The entry that is cheapest to prove again. An exact nimber settles many parents, so it counts
 * for more than its own cost. Ties fall by `hash`, so that no way is always the one to go. */
static unsigned cheapest(const Entry *entries, uint64_t hash) {
    unsigned best = 0;
    unsigned least = UINT32_MAX;
    for (unsigned i = 0; i < WAYS; i++) {
        unsigned way = (unsigned)((hash % WAYS + i) % WAYS);
        Fact fact = unpack(load(&entries[way].fact));
        unsigned worth = fact.cost + (fact.exact ? 4U : 0);
        if (worth < least) {
            least = worth;
            best = way;
        }
    }
    return best;
}

static bool lock_bucket(Tt *table, uint64_t hash, uint64_t *phase, size_t *bucket) {
    for (Wait wait = {0};;) {
        *phase = atomic_load(&table->phase);
        if (*phase & 1) {
            if (!wait_briefly(table, NULL, &wait))
                return false;
            continue;
        }
        *bucket = bucket_of(table, hash, *phase);
        if (!lock(table, &table->heads[*bucket]))
            return false;
        if (*phase == atomic_load(&table->phase))
            return true;
        unlock(&table->heads[*bucket]);
    }
}

static FactMerge update(Tt *table, const TtKey *tt_key, uint64_t hash, Fact *fact, bool merge) {
    uint64_t phase;
    size_t bucket;
    if (!lock_bucket(table, hash, &phase, &bucket))
        return FACT_GREW;
    Head *head = &table->heads[bucket];
    Entry *entries = entries_of(table, bucket);
    Entry *entry = find(entries, ways_tagged(head, tag_of(hash)), tt_key);
    Fact known = entry && merge ? unpack(load(&entry->fact)) : (Fact){0};
    FactMerge merged = fact_merge(&known, *fact);
    unsigned free_ways = ways_tagged(head, 0);
    if (entry) {
        store(&entry->fact, pack(known));
    } else if (free_ways) {
        put(table, bucket, (unsigned)__builtin_ctz(free_ways), tt_key, pack(known));
        atomic_fetch_add_explicit(&table->count, 1, memory_order_relaxed);
    } else {
        put(table, bucket, cheapest(entries, hash), tt_key, pack(known));
    }
    unlock(head);
    grow_if_due(table, phase);
    *fact = known;
    return merged;
}

FactMerge tt_merge(Tt *table, const TtKey *tt_key, uint64_t hash, Fact *fact) {
    return update(table, tt_key, hash, fact, true);
}

void tt_replace(Tt *table, const TtKey *tt_key, uint64_t hash, Fact fact) {
    (void)update(table, tt_key, hash, &fact, false);
}

void tt_set_claim(Tt *table, const TtKey *tt_key, Fact claim) {
    TtKey marked = tt_key_marked(*tt_key, TT_KEY_CLAIM);
    if (!load(&table->has_claims))
        store(&table->has_claims, 1);
    tt_replace(table, &marked, tt_key_hash(&marked), claim);
}

Fact tt_claim(const Tt *table, const TtKey *tt_key) {
    if (!load(&table->has_claims))
        return (Fact){0};
    TtKey marked = tt_key_marked(*tt_key, TT_KEY_CLAIM);
    return tt_get(table, &marked, tt_key_hash(&marked));
}
