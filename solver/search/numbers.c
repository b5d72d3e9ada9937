#include "search/numbers.h"

#include "base/alloc.h"

enum { WAYS = 4, ENTRIES_FIRST = 1 << 12, COST_MASK = 0xFF };

Numbers numbers_create(size_t memory) {
    Numbers numbers = {.mask = ENTRIES_FIRST - 1, .capacity = ENTRIES_FIRST};
    while (2 * numbers.capacity * sizeof(Number) <= memory)
        numbers.capacity *= 2;
    numbers.entries = alloc_map(numbers.capacity * sizeof(Number));
    return numbers;
}

void numbers_destroy(Numbers *numbers) {
    alloc_unmap(numbers->entries, numbers->capacity * sizeof(Number));
}

static uint64_t name_of(uint64_t hash, unsigned heap) {
    return (hash + heap * 0x9E3779B97F4A7C15ULL) | COST_MASK;
}

static Number *bucket_of(const Numbers *numbers, uint64_t name) {
    return numbers->entries + (name >> 8 & numbers->mask & ~(size_t)(WAYS - 1));
}

static Number *find(const Numbers *numbers, uint64_t name) {
    Number *bucket = bucket_of(numbers, name);
    for (unsigned way = 0; way < WAYS; way++) {
        if ((bucket[way].name | COST_MASK) == name)
            return &bucket[way];
    }
    return NULL;
}

const Proof *numbers_get(const Numbers *numbers, uint64_t hash, unsigned heap) {
    const Number *number = find(numbers, name_of(hash, heap));
    return number ? &number->proof : NULL;
}

void numbers_prefetch(const Numbers *numbers, uint64_t hash, unsigned heap) {
    __builtin_prefetch(bucket_of(numbers, name_of(hash, heap)));
}

static void grow(Numbers *numbers) {
    size_t old = numbers->mask + 1;
    numbers->mask = 2 * old - 1;
    for (size_t i = 0; i < old; i++) {
        if (numbers->entries[i].name >> 8 & old) {
            numbers->entries[i + old] = numbers->entries[i];
            numbers->entries[i].name = 0;
        }
    }
}

static void put(Numbers *numbers, uint64_t name, Proof proof, uint8_t cost) {
    if (numbers->count > numbers->mask / 4 && numbers->mask + 1 < numbers->capacity)
        grow(numbers);
    Number *number = find(numbers, name);
    if (number) {
        cost = (uint8_t)number->name > cost ? (uint8_t)number->name : cost;
    } else {
        Number *bucket = number = bucket_of(numbers, name);
        for (unsigned way = 1; way < WAYS; way++) {
            if ((uint8_t)bucket[way].name < (uint8_t)number->name)
                number = &bucket[way];
        }
        numbers->count += !number->name;
    }
    *number = (Number){name - COST_MASK + (cost ? cost : 1), proof};
}

void numbers_set(Numbers *numbers, uint64_t hash, unsigned heap, Proof proof, uint8_t cost) {
    put(numbers, name_of(hash, heap), proof, cost);
}

void numbers_drop(Numbers *numbers, uint64_t hash, unsigned heap) {
    Number *number = find(numbers, name_of(hash, heap));
    if (number && number->name) {
        number->name = 0;
        numbers->count--;
    }
}

size_t numbers_save(const Numbers *numbers, uint8_t *bytes, size_t capacity) {
    size_t of_cost[COST_MASK + 1] = {0};
    for (size_t i = 0; i <= numbers->mask; i++)
        of_cost[numbers->entries[i].name & COST_MASK]++;
    /* All above the least cost that is saved, and as many at that cost as still fit. */
    size_t room = capacity / sizeof(Number);
    unsigned least = COST_MASK;
    for (; least > 1 && of_cost[least] <= room; least--)
        room -= of_cost[least];
    size_t size = 0;
    for (size_t i = 0; i <= numbers->mask; i++) {
        unsigned cost = numbers->entries[i].name & COST_MASK;
        if (cost < least || (cost == least && !room))
            continue;
        room -= cost == least;
        memcpy(bytes + size, &numbers->entries[i], sizeof(Number));
        size += sizeof(Number);
    }
    return size;
}

static bool is_open(float number) {
    return number > 0 && number < PROOF_NEVER;
}

void numbers_load(Numbers *numbers, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(Number) <= size; at += sizeof(Number)) {
        Number number;
        memcpy(&number, bytes + at, sizeof number);
        if (is_open(number.proof.win) && is_open(number.proof.loss))
            put(numbers, number.name | COST_MASK, number.proof, (uint8_t)number.name);
    }
}
