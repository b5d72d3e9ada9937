#include "search/tt/pn_table.h"

#include <stdatomic.h>

#include "base/alloc.h"

enum { WAYS = 4, ENTRIES_FIRST = 1 << 12, COST_MASK = 0xFF };

static size_t bytes_of(size_t capacity) {
    return sizeof(PnTableHead) + capacity * sizeof(PnEntry);
}

PnTable pn_table_create(void *shared, size_t memory) {
    PnTable numbers = {.capacity = ENTRIES_FIRST, .shared = shared};
    while (bytes_of(2 * numbers.capacity) <= memory)
        numbers.capacity *= 2;
    numbers.head = shared ? shared : alloc_map(bytes_of(numbers.capacity));
    numbers.entries = (PnEntry *)(numbers.head + 1);
    return numbers;
}

void pn_table_destroy(PnTable *numbers) {
    if (!numbers->shared)
        alloc_unmap(numbers->head, bytes_of(numbers->capacity));
}

static size_t doublings_of(const PnTable *numbers) {
    return atomic_load_explicit(&numbers->head->doublings, memory_order_relaxed);
}

/* How many entries are in use. */
static size_t span_of(const PnTable *numbers) {
    return (size_t)ENTRIES_FIRST << doublings_of(numbers);
}

static uint64_t name_of(uint64_t hash, unsigned heap) {
    return (hash + heap * 0x9E3779B97F4A7C15ULL) | COST_MASK;
}

static PnEntry *bucket_of(const PnTable *numbers, uint64_t name) {
    return numbers->entries + (name >> 8 & (span_of(numbers) - 1) & ~(size_t)(WAYS - 1));
}

static PnEntry *find(const PnTable *numbers, uint64_t name) {
    PnEntry *bucket = bucket_of(numbers, name);
    for (unsigned way = 0; way < WAYS; way++) {
        if ((bucket[way].name | COST_MASK) == name)
            return &bucket[way];
    }
    return NULL;
}

const ProofNumbers *pn_table_get(const PnTable *numbers, uint64_t hash, unsigned heap) {
    const PnEntry *number = find(numbers, name_of(hash, heap));
    return number ? &number->proof : NULL;
}

uint64_t pn_table_work(const PnTable *numbers, uint64_t hash, unsigned heap) {
    const PnEntry *number = find(numbers, name_of(hash, heap));
    unsigned cost = number ? number->name & COST_MASK : 0;
    /* The middle of the counts of that bit length. */
    return cost && cost < 63 ? (3ULL << cost) / 4 : 0;
}

void pn_table_prefetch(const PnTable *numbers, uint64_t hash, unsigned heap) {
    __builtin_prefetch(bucket_of(numbers, name_of(hash, heap)));
}

/* Meanwhile, other searches miss the entries that have yet to move. */
static void grow_if_due(PnTable *numbers) {
    size_t doublings = doublings_of(numbers);
    size_t old = (size_t)ENTRIES_FIRST << doublings;
    /* Two searches may both count the drop of one entry. */
    if ((ptrdiff_t)numbers->head->count < (ptrdiff_t)old / 4 || old == numbers->capacity ||
        !atomic_compare_exchange_strong(&numbers->head->doublings, &doublings, doublings + 1))
        return;
    alloc_extend(numbers->entries, old * sizeof(PnEntry), 2 * old * sizeof(PnEntry));
    for (size_t i = 0; i < old; i++) {
        if (numbers->entries[i].name >> 8 & old) {
            numbers->entries[i + old] = numbers->entries[i];
            numbers->entries[i].name = 0;
        }
    }
}

static void put(PnTable *numbers, uint64_t name, ProofNumbers proof, uint8_t cost) {
    grow_if_due(numbers);
    PnEntry *number = find(numbers, name);
    if (number) {
        cost = (uint8_t)number->name > cost ? (uint8_t)number->name : cost;
    } else {
        PnEntry *bucket = number = bucket_of(numbers, name);
        for (unsigned way = 1; way < WAYS; way++) {
            if ((uint8_t)bucket[way].name < (uint8_t)number->name)
                number = &bucket[way];
        }
        if (!number->name)
            numbers->head->count++;
    }
    number->proof = proof;
    atomic_thread_fence(memory_order_release);
    number->name = name - COST_MASK + (cost ? cost : 1);
}

void pn_table_set(PnTable *numbers, uint64_t hash, unsigned heap, ProofNumbers proof,
                  uint8_t cost) {
    put(numbers, name_of(hash, heap), proof, cost);
}

void pn_table_drop(PnTable *numbers, uint64_t hash, unsigned heap) {
    PnEntry *number = find(numbers, name_of(hash, heap));
    if (number && number->name) {
        number->name = 0;
        numbers->head->count--;
    }
}

size_t pn_table_save(const PnTable *numbers, uint8_t *bytes, size_t capacity) {
    size_t of_cost[COST_MASK + 1] = {0};
    size_t span = span_of(numbers);
    for (size_t i = 0; i < span; i++)
        of_cost[numbers->entries[i].name & COST_MASK]++;
    /* All above the least cost that is saved, and as many at that cost as still fit. */
    size_t room = capacity / sizeof(PnEntry);
    unsigned least = COST_MASK;
    for (; least > 1 && of_cost[least] <= room; least--)
        room -= of_cost[least];
    size_t size = 0;
    for (size_t i = 0; i < span && size + sizeof(PnEntry) <= capacity; i++) {
        PnEntry number = numbers->entries[i];
        unsigned cost = number.name & COST_MASK;
        if (cost < least || (cost == least && !room))
            continue;
        room -= cost == least;
        memcpy(bytes + size, &number, sizeof(PnEntry));
        size += sizeof(PnEntry);
    }
    return size;
}

static bool is_open(float number) {
    return number > 0 && number < PN_INFINITY;
}

void pn_table_load(PnTable *numbers, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(PnEntry) <= size; at += sizeof(PnEntry)) {
        PnEntry number;
        memcpy(&number, bytes + at, sizeof number);
        const PnEntry *known = find(numbers, number.name | COST_MASK);
        bool older = known && (uint8_t)known->name > (uint8_t)number.name;
        if (!older && is_open(number.proof.win) && is_open(number.proof.loss))
            put(numbers, number.name | COST_MASK, number.proof, (uint8_t)number.name);
    }
}
