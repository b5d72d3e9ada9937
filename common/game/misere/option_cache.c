/* An option is its Head, and then a Part and the bytes of each summand. A list ends in a Head whose
 * count is LIST_END. */
#include "game/misere/option_cache.h"

enum {
    /* A list is made at once, with no poll, so both it and its summand are kept small. */
    LIST_BYTES_MAX = 64 << 10,
    SUMMAND_BYTES_MAX = 40,
    MEMORY_MIN = 4 * LIST_BYTES_MAX,
    LIST_END = UINT8_MAX,
};

typedef struct __attribute__((packed)) {
    uint32_t curve;
    uint8_t count, odd;
} Head;

typedef struct {
    uint16_t size, lives;
} Part;

OptionCache option_cache_create(size_t memory) {
    memory = memory < MEMORY_MIN ? MEMORY_MIN : memory > UINT32_MAX ? UINT32_MAX : memory;
    return (OptionCache){.arena = arena_create(memory)};
}

void option_cache_destroy(OptionCache *cache) {
    arena_destroy(&cache->arena);
    dictionary_free(&cache->lists);
    dictionary_free(&cache->seen);
}

static void append(Arena *arena, const void *bytes, size_t size) {
    memcpy(arena->bytes + arena->used, bytes, size);
    arena->used += size;
}

bool option_cache_add(OptionCache *cache, const Option *option) {
    Arena *arena = &cache->arena;
    size_t start = arena->used;
    size_t size = sizeof(Head);
    for (size_t i = 0; i < option->count; i++)
        size += sizeof(Part) + option->summands[i].key.size;
    if (start + size + sizeof(Head) > cache->first + LIST_BYTES_MAX)
        return false;
    append(arena, &(Head){option->curve, (uint8_t)option->count, (uint8_t)option->odd},
           sizeof(Head));
    for (const Summand *summand = option->summands; summand < option->summands + option->count;
         summand++) {
        append(arena, &(Part){(uint16_t)summand->key.size, (uint16_t)summand->lives}, sizeof(Part));
        append(arena, summand->key.bytes, summand->key.size);
    }
    Key name = {arena->bytes + start + offsetof(Head, count), size - offsetof(Head, count)};
    if (dictionary_find(&cache->seen, name.bytes, name.size))
        arena->used = start;
    else
        dictionary_add(&cache->seen, name.bytes, name.size, 0);
    return true;
}

static uint32_t add_list(OptionCache *cache, Key summand, OptionLister *list, void *context) {
    Arena *arena = &cache->arena;
    if (!arena->used ||
        arena->used + LIST_BYTES_MAX + 2 * dictionary_bytes(&cache->lists) > arena->size) {
        dictionary_free(&cache->lists);
        arena->used = 1;
    }
    cache->first = arena->used;
    dictionary_clear(&cache->seen);
    bool whole = list(context, summand);
    if (whole)
        append(arena, &(Head){.count = LIST_END}, sizeof(Head));
    else
        arena->used = cache->first;
    uint32_t place = whole ? (uint32_t)cache->first : 0;
    dictionary_add(&cache->lists, summand.bytes, summand.size, place);
    return place;
}

const uint8_t *option_cache_list(OptionCache *cache, Key summand, OptionLister *list,
                                 void *context) {
    if (summand.size > SUMMAND_BYTES_MAX)
        return NULL;
    const Definition *known = dictionary_find(&cache->lists, summand.bytes, summand.size);
    uint32_t place = known ? known->value : add_list(cache, summand, list, context);
    return place ? cache->arena.bytes + place : NULL;
}

bool option_cache_next(const uint8_t **list, Option *option) {
    Head head;
    memcpy(&head, *list, sizeof head);
    if (head.count == LIST_END)
        return false;
    const uint8_t *at = *list + sizeof head;
    for (unsigned i = 0; i < head.count; i++) {
        Part part;
        memcpy(&part, at, sizeof part);
        option->summands[i] = (Summand){{at + sizeof part, part.size}, part.lives};
        at += sizeof part + part.size;
    }
    option->count = head.count;
    option->odd = head.odd;
    option->curve = head.curve;
    *list = at;
    return true;
}
