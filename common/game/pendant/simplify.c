/* A step replaces the first pendant of the canonical land that has a lemma, and canonizes again.
 * It depends on the skeleton, and on those counts of untouched spots that are small enough to lie
 * in a pendant. So a skeleton remembers one step for each pattern of such counts. */
#include "game/pendant/simplify.h"

#include <stdlib.h>

#include "base/hash.h"
#include "game/pendant/pendant.h"
#include "game/position/pack.h"

enum { SPELLINGS = 1 << 15, PATTERN_BITS = 2, PATTERN_MASK = 3, STEP_WAYS = 4 };

/* Skeleton.pendants has the pendant_room() of each slot, PATTERN_BITS each, and then these. Most
 * lands are simple, which the skeleton itself says for no small count, and in Skeleton.simple for
 * one other pattern. */
static const uint32_t ROOMS_KNOWN = 1U << 30;
static const uint32_t SIMPLE_IF_LARGE = 1U << 31;

_Static_assert(PENDANT_HOST_SLOTS *PATTERN_BITS <= 30 && PENDANT_LIVES_MAX / 3 <= PENDANT_MARK,
               "rooms fit");

/* A pendant that was met lately, with its lemma or LEMMA_NONE. */
typedef struct {
    uint8_t spelling[PENDANT_SPELLING_SIZE];
    uint32_t lemma;
} Spelling;

/* In a digital search tree from Skeleton.steps, by the hashes of the patterns. `next` and
 * `skeleton` are places in the cache's arena. */
typedef struct {
    uint32_t next[STEP_WAYS], pattern;
    uint32_t lemma, skeleton;
    uint8_t labels[]; /* of its slots: a small count, or PENDANT_MARK + a slot before the step */
} Step;

struct Simplifier {
    const LemmaTable *table;
    Spelling *spellings; /* NULL until it is used for moves */
    void (*used)(void *context, uint32_t lemma);
    void *used_context;
    /* The pendant last found. */
    Pendant pendant;
    uint32_t lemma;
    /* The visit under way. */
    Skeletons *cache;
    SimplifiedVisitor *visit;
    void *context;
    MoveResult result;
    uint8_t keys[MOVE_LANDS_MAX][KEY_SIZE_MAX];
    Form form;
};

Simplifier *simplifier_of_table(const LemmaTable *table) {
    Simplifier *simplifier = alloc_resize(NULL, 1, sizeof *simplifier);
    memset(simplifier, 0, offsetof(Simplifier, keys));
    simplifier->table = table;
    return simplifier;
}

Simplifier *simplifier_create(Rules rules) {
    return simplifier_of_table(lemma_table(rules));
}

void simplifier_destroy(Simplifier *simplifier) {
    if (simplifier)
        free(simplifier->spellings);
    free(simplifier);
}

void simplifier_watch(Simplifier *simplifier, void (*used)(void *context, uint32_t lemma),
                      void *context) {
    simplifier->used = used;
    simplifier->used_context = context;
}

static uint32_t lemma_of(Simplifier *simplifier, const Pendant *pendant) {
    Form form;
    if (!simplifier->spellings)
        return lemma_find(simplifier->table, pendant_key(pendant->spelling, &form));
    uint64_t words[3];
    memcpy(words, pendant->spelling, sizeof words);
    Spelling *known =
        &simplifier->spellings[hash_pair(hash_mix(words[0]), words[1] + 3 * words[2]) % SPELLINGS];
    if (memcmp(known->spelling, pendant->spelling, PENDANT_SPELLING_SIZE) != 0) {
        memcpy(known->spelling, pendant->spelling, PENDANT_SPELLING_SIZE);
        known->lemma = lemma_find(simplifier->table, pendant_key(pendant->spelling, &form));
    }
    return known->lemma;
}

static bool stop_at_lemma(void *context, const Pendant *pendant) {
    Simplifier *simplifier = context;
    simplifier->lemma = lemma_of(simplifier, pendant);
    if (simplifier->lemma != LEMMA_NONE)
        simplifier->pendant = *pendant;
    return simplifier->lemma == LEMMA_NONE;
}

/* Returns the lemma of the land's first step, and writes its result; or else LEMMA_NONE. */
static uint32_t replace_first(Simplifier *simplifier, const Land *land, Land *result) {
    const LemmaTable *table = simplifier->table;
    if (pendants_each(land, table->lives, stop_at_lemma, simplifier))
        return LEMMA_NONE;
    Land marked;
    (void)pack_unpack(lemma_key(table, table->lemmas[simplifier->lemma].replacement), &marked);
    pendant_replace(land, &simplifier->pendant, &marked, result);
    return simplifier->lemma;
}

/* Returns the lemma's heap. */
static unsigned use(const Simplifier *simplifier, uint32_t lemma) {
    if (simplifier->used)
        simplifier->used(simplifier->used_context, lemma);
    return simplifier->table->lemmas[lemma].heap;
}

Simplified simplify_land(Simplifier *simplifier, Key land) {
    Simplified simplified = {land, 0};
    Land before;
    Land after;
    for (uint32_t lemma; key_to_land(simplified.key, &before) &&
                         (lemma = replace_first(simplifier, &before, &after)) != LEMMA_NONE;)
        simplified = (Simplified){canon_key(&after, &simplifier->form),
                                  simplified.heap ^ use(simplifier, lemma)};
    return simplified;
}

unsigned simplify_position(Simplifier *simplifier, const Position *position, Position *simplified) {
    unsigned heap = position->heap;
    *simplified = (Position){0};
    for (size_t i = 0; i < position->count; i++) {
        Simplified land = simplify_land(simplifier, position->lands[i]);
        position_add(simplified, land.key);
        heap ^= land.heap;
    }
    return heap;
}

static uint32_t rooms_of(const Simplifier *simplifier, const Land *land) {
    uint32_t rooms = ROOMS_KNOWN;
    for (unsigned r = 0, shift = 0; r < land->regions; r++) {
        if (!land->untouched[r])
            continue;
        rooms |= pendant_room(land, r, simplifier->table->lives) << shift;
        shift += PATTERN_BITS;
    }
    return rooms;
}

/* Each slot's count if a pendant has room for it, and else 0. */
static uint32_t pattern_of(const Skeleton *skeleton, Key land) {
    uint32_t pattern = 0;
    uint32_t rooms = skeleton->pendants & (ROOMS_KNOWN - 1);
    for (unsigned s = 0; rooms; s++, rooms >>= PATTERN_BITS) {
        unsigned count = land.bytes[skeleton->size + s];
        pattern |= (count <= (rooms & PATTERN_MASK) ? count : 0) << PATTERN_BITS * s;
    }
    return pattern;
}

static bool is_known_simple(const Skeleton *skeleton, Key land) {
    uint32_t pattern = pattern_of(skeleton, land);
    return pattern ? pattern == skeleton->simple : skeleton->pendants & SIMPLE_IF_LARGE;
}

static const Step NO_STEP = {.lemma = LEMMA_NONE};

/* Works a land's step out, and hangs it on `link`. NULL if the cache is too full to remember it. */
static const Step *add_step(Simplifier *simplifier, Skeleton *skeleton, Key key, uint32_t *link) {
    Skeletons *cache = simplifier->cache;
    if (!skeletons_have_room(cache, 0))
        return NULL;
    Land land;
    (void)pack_unpack(key, &land);
    if (!skeleton->pendants)
        skeleton->pendants = rooms_of(simplifier, &land);
    Step step = {.pattern = pattern_of(skeleton, key)};
    for (unsigned r = 0, s = 0; r < land.regions; r++) {
        if (land.untouched[r] && !(step.pattern >> PATTERN_BITS * s++ & PATTERN_MASK))
            land.untouched[r] = (uint8_t)(PENDANT_MARK + s - 1);
    }
    Land after;
    step.lemma = replace_first(simplifier, &land, &after);
    if (step.lemma == LEMMA_NONE && !step.pattern) {
        skeleton->pendants |= SIMPLE_IF_LARGE;
        return &NO_STEP;
    }
    if (step.lemma == LEMMA_NONE && !skeleton->simple) {
        skeleton->simple = step.pattern;
        return &NO_STEP;
    }
    uint8_t labels[PENDANT_HOST_SLOTS + PENDANT_LIVES_MAX];
    size_t slots = 0;
    if (step.lemma != LEMMA_NONE) {
        const Skeleton *result = skeletons_of_any(cache, &after, labels);
        step.skeleton = (uint32_t)((const uint8_t *)result - cache->arena.bytes);
        slots = result->slots;
    }
    Step *added = skeletons_take(cache, sizeof step + slots);
    *added = step;
    memcpy(added->labels, labels, slots);
    *link = (uint32_t)((uint8_t *)added - cache->arena.bytes);
    return added;
}

static const Step *find_step(Simplifier *simplifier, Skeleton *skeleton, Key land) {
    if (skeleton->slots > PENDANT_HOST_SLOTS || is_known_simple(skeleton, land))
        return &NO_STEP;
    uint32_t pattern = pattern_of(skeleton, land);
    uint32_t *link = &skeleton->steps;
    for (uint64_t digits = hash_mix(pattern); *link; digits /= STEP_WAYS) {
        Step *step = (Step *)(simplifier->cache->arena.bytes + *link);
        if (step->pattern == pattern)
            return step;
        link = &step->next[digits % STEP_WAYS];
    }
    return add_step(simplifier, skeleton, land, link);
}

/* Simplifies one land of the result in place, and returns the heap. */
static unsigned simplify_cached(Simplifier *simplifier, size_t index) {
    Key *land = &simplifier->result.lands[index];
    Skeleton **skeleton = &simplifier->result.skeletons[index];
    uint8_t *bytes = simplifier->keys[index];
    unsigned heap = 0;
    for (const Step *step; (step = find_step(simplifier, *skeleton, *land));) {
        if (step->lemma == LEMMA_NONE)
            return heap;
        heap ^= use(simplifier, step->lemma);
        uint8_t counts[PENDANT_MARK + PENDANT_HOST_SLOTS] = {0, 1, 2, 3};
        for (unsigned s = 0; s < (*skeleton)->slots; s++)
            counts[PENDANT_MARK + s] = land->bytes[(*skeleton)->size + s];
        Skeleton *next = *skeleton = (Skeleton *)(simplifier->cache->arena.bytes + step->skeleton);
        memcpy(bytes, next->bytes, SKELETON_PADDED);
        if (next->size > SKELETON_PADDED)
            memcpy(bytes, next->bytes, next->size);
        for (unsigned s = 0; s < next->slots; s++)
            bytes[next->size + s] = counts[step->labels[s]];
        if (next->symmetries)
            skeleton_order_counts(next, bytes);
        *land = (Key){bytes, (size_t)next->size + next->slots};
    }
    Simplified rest = simplify_land(simplifier, *land);
    if (rest.key.bytes != land->bytes) {
        memset(bytes, 0, SKELETON_PADDED);
        *land = (Key){memcpy(bytes, rest.key.bytes, rest.key.size), rest.key.size};
        *skeleton = NULL;
    }
    return heap ^ rest.heap;
}

static bool visit_result(void *context, const MoveResult *result) {
    Simplifier *simplifier = context;
    size_t first = 0;
    while (first < result->count && is_known_simple(result->skeletons[first], result->lands[first]))
        first++;
    if (first == result->count)
        return simplifier->visit(simplifier->context, result, 0);
    simplifier->result = *result;
    unsigned heap = 0;
    for (size_t i = first; i < result->count; i++)
        heap ^= simplify_cached(simplifier, i);
    return simplifier->visit(simplifier->context, &simplifier->result, heap);
}

bool simplify_moves(Simplifier *simplifier, Movegen *movegen, Key land, uint32_t first,
                    SimplifiedVisitor *visit, void *context) {
    if (!simplifier->spellings)
        simplifier->spellings = alloc_zeroed(SPELLINGS, sizeof(Spelling));
    simplifier->cache = movegen_skeletons(movegen);
    simplifier->visit = visit;
    simplifier->context = context;
    return movegen_results(movegen, land, first, visit_result, simplifier);
}
