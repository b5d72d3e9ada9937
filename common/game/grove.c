#include "game/grove.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { MOVER_MEMORY = 1 << 20 };

/* Stored facts are true whatever this is, but are found only under the one that made their keys: it
 * changes with KEY_FORM_VERSION alone. Twelve halves the search, and the trees cost more than that.
 */
enum { SMALL_LIVES = 10 };

static const uint32_t NO_CODE = UINT32_MAX;

Grove grove_create(Rules rules) {
    /* The moves are those of normal play, whose mover does not expect to meet a land again. */
    rules = rules_black_white(rules) ? RULES_BLACK_WHITE : RULES_NORMAL;
    return (Grove){.forest = forest_create(),
                   .mover = mover_create(rules, MOVER_MEMORY),
                   .small = SMALL_LIVES};
}

void grove_destroy(Grove *grove) {
    forest_destroy(&grove->forest);
    mover_destroy(grove->mover);
    dictionary_free(&grove->trees);
    free(grove->codes);
    free(grove->pending);
}

void grove_trim(Grove *grove, size_t memory) {
    if (forest_bytes(&grove->forest) + dictionary_bytes(&grove->trees) <= memory)
        return;
    forest_destroy(&grove->forest);
    grove->forest = forest_create();
    dictionary_free(&grove->trees);
    grove->codes_count = 0;
}

bool grove_is_small(const Grove *grove, Key land) {
    Summand summand;
    return summands_take(&land, &summand) && summand.lives <= grove->small;
}

static void put_pending(Grove *grove, const uint8_t *bytes, size_t size) {
    if (grove->pending_size + size > grove->pending_capacity)
        grove->pending =
            alloc_reserve(grove->pending, &grove->pending_capacity, grove->pending_size + size, 1);
    memcpy(grove->pending + grove->pending_size, bytes, size);
    grove->pending_size += size;
}

/* The mover is busy, so a child with a new land waits: each land as its size and its key, then 0.
 */
static bool take_child(void *context, const Move *move, const Key *lands, size_t count) {
    (void)move;
    Grove *grove = context;
    Tree sum = 0;
    size_t known = 0;
    for (; known < count; known++) {
        const Definition *entry =
            dictionary_find(&grove->trees, lands[known].bytes, lands[known].size);
        if (!entry)
            break;
        sum = forest_sum(&grove->forest, sum, entry->value);
    }
    if (known == count) {
        forest_push(&grove->forest, sum);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        put_pending(grove, &(uint8_t){(uint8_t)lands[i].size}, 1);
        put_pending(grove, lands[i].bytes, lands[i].size);
    }
    put_pending(grove, &(uint8_t){0}, 1);
    return true;
}

static Tree grow_tree(Grove *grove, Key land) {
    size_t depth = grove->forest.depth;
    size_t first = grove->pending_size;
    grove->expansions++;
    (void)mover_visit(grove->mover, land, take_child, grove);
    for (size_t at = first; at < grove->pending_size; at++) {
        Tree sum = 0;
        for (size_t size; (size = grove->pending[at]); at += 1 + size) {
            uint8_t bytes[UINT8_MAX];
            memcpy(bytes, grove->pending + at + 1, size);
            sum = forest_sum(&grove->forest, sum, grove_tree(grove, (Key){bytes, size}));
        }
        forest_push(&grove->forest, sum);
    }
    grove->pending_size = first;
    return forest_reduce(&grove->forest, depth);
}

Tree grove_tree(Grove *grove, Key summand) {
    const Definition *known = dictionary_find(&grove->trees, summand.bytes, summand.size);
    if (known)
        return known->value;
    if (summand.bytes[0] <= CODE_NODES_MAX)
        return summands_decode(&grove->forest, summand);
    Tree tree = grow_tree(grove, summand);
    dictionary_add(&grove->trees, summand.bytes, summand.size, tree);
    return tree;
}

Key grove_code(Grove *grove, Tree tree) {
    while (grove->codes_count <= tree / 2) {
        grove->codes = alloc_reserve(grove->codes, &grove->codes_capacity, grove->codes_count + 1,
                                     sizeof *grove->codes);
        grove->codes[grove->codes_count++] = 0;
    }
    uint32_t *place = &grove->codes[tree / 2];
    if (!*place) {
        uint8_t code[CODE_SIZE_MAX];
        size_t size = summands_encode(&grove->forest, tree & ~1U, CODE_NODES_MAX, code);
        *place = size ? dictionary_add(&grove->trees, code, size, tree & ~1U) : NO_CODE;
    }
    if (*place == NO_CODE)
        return (Key){0};
    const Definition *entry = dictionary_at(&grove->trees, *place);
    return (Key){(const uint8_t *)entry->string, entry->size};
}
