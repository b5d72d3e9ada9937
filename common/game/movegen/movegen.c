#include "game/movegen/movegen.h"

#include <stdlib.h>

#include "game/movegen/curve.h"
#include "game/position/pack.h"
#include "game/position/reduce.h"

enum {
    /* A division leaves one of four skeletons, by which of its sides have untouched spots. */
    OUTSIDE = 1,
    INSIDE = 2,
    VARIANTS = 4,
    REMEMBERED_MAX = UINT16_MAX, /* places in a skeleton's table of moves */
    INSIDE_LABEL = 255,
    /* How many places ahead in that table a Remains is prefetched, and then its skeleton. */
    AHEAD_FAR = 3 * VARIANTS,
    AHEAD_NEAR = VARIANTS,
};

/* What a move leaves of a skeleton. Each land is its skeleton's place in the arena, and then a
 * label for each slot, which says where its count comes from. Labels fill whole words, one at
 * least, and are padded with label 0, whose count is 0: so most lands are copied with no loop. */
typedef struct {
    uint32_t count;
    uint32_t words[];
} Remains;

enum {
    LABELS_PER_WORD = sizeof(uint32_t),
    WORDS_USUAL = 7, /* enough for nearly every move */
    WORDS_MAX = 2 * MOVE_LANDS_MAX + (SLOTS_MAX + SIMD_REGIONS_MAX) / LABELS_PER_WORD,
};

_Static_assert((int)CURVES_MAX > (int)REMEMBERED_MAX, "a remembered skeleton has one batch");

struct Movegen {
    bool black_white, vectors;
    Skeletons cache;
    /* The visit under way. */
    MoveList move_list;
    SimdMoveList simd_list;
    SimdRaw raw;
    bool fits_simd, drawn; /* whether `simd_list` holds the land, and `raw` the division */
    Skeleton *parent;      /* NULL once the cache has forgotten it */
    uint32_t *remembered;
    uint8_t
        counts[INSIDE_LABEL + 1]; /* by label; the land in `move_list` holds labels for counts */
    MoveResultVisitor *visit;
    void *context;
    MoveResult result;
    uint16_t enclosed[LINKS_MAX];
    uint8_t keys[MOVE_LANDS_MAX][KEY_SIZE_MAX];
};

Movegen *movegen_create(Rules rules, size_t memory) {
    Movegen *movegen = alloc_zeroed(1, sizeof *movegen);
    movegen->black_white = rules_black_white(rules);
    movegen->vectors = simd_supported();
    movegen->cache = skeletons_create(memory);
    movegen->result.move.enclosed = movegen->enclosed;
    for (size_t i = 0; i < MOVE_LANDS_MAX; i++)
        movegen->result.lands[i].bytes = movegen->keys[i];
    return movegen;
}

void movegen_destroy(Movegen *movegen) {
    if (!movegen)
        return;
    skeletons_destroy(&movegen->cache);
    free(movegen->move_list.curves);
    free(movegen);
}

void movegen_forgo_vectors(Movegen *movegen) {
    movegen->vectors = false;
}

Skeletons *movegen_skeletons(Movegen *movegen) {
    return &movegen->cache;
}

/* Remains in the making. */
typedef struct {
    Skeletons *cache;
    uint32_t count, size;
    uint32_t words[WORDS_MAX];
} Gathered;

/* Where the next land's labels go. */
static uint8_t *labels_of(Gathered *gathered) {
    return (uint8_t *)(gathered->words + gathered->size + 1);
}

/* Adds a land whose labels are in place. */
static void gather(Gathered *gathered, const Skeleton *skeleton) {
    memset(labels_of(gathered) + skeleton->slots, 0, LABELS_PER_WORD);
    gathered->count++;
    gathered->words[gathered->size] =
        (uint32_t)((const uint8_t *)skeleton - gathered->cache->arena.bytes);
    gathered->size += 2 + (skeleton->slots ? skeleton->slots - 1U : 0) / LABELS_PER_WORD;
}

static void gather_land(void *context, const Land *land) {
    Gathered *gathered = context;
    Form form;
    const Skeleton *skeleton = skeletons_of_land(gathered->cache, land, &form);
    memcpy(labels_of(gathered), form.bytes + form.size, form.slots);
    gather(gathered, skeleton);
}

static void gather_any(const Movegen *movegen, uint8_t outside, uint8_t inside,
                       Gathered *gathered) {
    const Move *move = &movegen->result.move;
    Land raw;
    curve_draw(&movegen->move_list, move, &raw);
    raw.untouched[move->region] = outside;
    if (move->split)
        raw.untouched[raw.regions - 1] = inside;
    gathered->count = gathered->size = 0;
    land_reduce(&raw, gather_land, gathered);
}

/* The same, with vector code. False if it cannot be done. */
static bool gather_simd(Movegen *movegen, uint8_t outside, uint8_t inside, Gathered *gathered) {
#ifdef SIMD_LANDS
    if (!movegen->fits_simd)
        return false;
    if (!movegen->drawn)
        simd_draw(&movegen->simd_list, &movegen->result.move, &movegen->raw);
    movegen->drawn = true;
    SimdLand lands[MOVE_LANDS_MAX];
    unsigned count = simd_reduce(&movegen->raw, outside, inside, lands);
    gathered->count = gathered->size = 0;
    for (unsigned i = 0; i < count; i++) {
        Skeleton *skeleton = skeletons_of_simd(gathered->cache, &lands[i], labels_of(gathered));
        if (!skeleton)
            return false;
        gather(gathered, skeleton);
    }
    return true;
#else
    (void)movegen, (void)outside, (void)inside, (void)gathered;
    return false;
#endif
}

/* Draws, reduces and canonizes the current move, and returns its Remains' place in the arena. */
static uint32_t find_remains(Movegen *movegen, unsigned variant) {
    if (!skeletons_reserve(&movegen->cache, 0)) {
        movegen->parent = NULL;
        movegen->remembered = NULL;
    }
    uint8_t outside =
        variant & OUTSIDE ? movegen->move_list.land.untouched[movegen->result.move.region] : 0;
    uint8_t inside = variant & INSIDE ? INSIDE_LABEL : 0;
    Gathered gathered;
    gathered.cache = &movegen->cache;
    if (!gather_simd(movegen, outside, inside, &gathered))
        gather_any(movegen, outside, inside, &gathered);

    size_t bytes = gathered.size * sizeof *gathered.words;
    Remains *remains = skeletons_take(&movegen->cache, sizeof *remains + bytes);
    remains->count = gathered.count;
    /* A copy of fixed size needs no branch. Its excess falls in the room reserved. */
    memcpy(remains->words, gathered.words, WORDS_USUAL * sizeof *gathered.words);
    if (gathered.size > WORDS_USUAL)
        memcpy(remains->words, gathered.words, bytes);
    return (uint32_t)((uint8_t *)remains - movegen->cache.arena.bytes);
}

static void fill_counts(Movegen *movegen, uint32_t place) {
    const Remains *remains = (const void *)(movegen->cache.arena.bytes + place);
    const uint32_t *word = remains->words;
    MoveResult *result = &movegen->result;
    result->count = remains->count;
    for (uint32_t i = 0; i < remains->count; i++) {
        Skeleton *skeleton = (Skeleton *)(movegen->cache.arena.bytes + *word++);
        uint8_t *bytes = movegen->keys[i];
        memcpy(bytes, skeleton->bytes, SKELETON_PADDED);
        if (skeleton->size > SKELETON_PADDED)
            memcpy(bytes, skeleton->bytes, skeleton->size);
        uint8_t *counts = bytes + skeleton->size;
        const uint8_t *end = counts + skeleton->slots;
        do {
            const uint8_t *labels = (const uint8_t *)word++;
            for (unsigned s = 0; s < LABELS_PER_WORD; s++)
                *counts++ = movegen->counts[labels[s]];
        } while (counts < end);
        if (skeleton->symmetries)
            skeleton_order_counts(skeleton, bytes);
        result->skeletons[i] = skeleton;
        result->lands[i].size = (size_t)skeleton->size + skeleton->slots;
    }
}

/* Visits one division of the boundaries with up to `most` untouched spots enclosed. */
static bool visit_division(Movegen *movegen, unsigned label, unsigned left, unsigned most,
                           size_t at) {
    unsigned variant = VARIANTS;
    uint32_t place = 0;
    movegen->drawn = false;
    for (unsigned inside = 0; inside <= most; inside++) {
        unsigned now = (inside < left ? OUTSIDE : 0) | (inside ? INSIDE : 0);
        if (now != variant) {
            variant = now;
            place = movegen->remembered ? movegen->remembered[at + variant] : 0;
            if (!place)
                place = find_remains(movegen, variant);
            if (movegen->remembered)
                movegen->remembered[at + variant] = place;
        }
        movegen->counts[label] = (uint8_t)(left - inside);
        movegen->counts[INSIDE_LABEL] = movegen->result.move.enclosed_untouched = (uint8_t)inside;
        movegen->result.last = inside == most;
        fill_counts(movegen, place);
        if (!movegen->visit(movegen->context, &movegen->result))
            return false;
    }
    return true;
}

static uint64_t divisions_tried(const Curve *curve) {
    return curve->even ? curve->divisions - curve->divisions / 2 : curve->divisions;
}

/* The places that a curve takes in the table of moves, up to just past the most remembered. */
static size_t places_of(const Movegen *movegen, const Curve *curve) {
    uint64_t divisions = divisions_tried(curve);
    divisions = divisions > REMEMBERED_MAX ? REMEMBERED_MAX + 1 : divisions;
    return divisions * (movegen->move_list.land.untouched[curve->region] ? VARIANTS : 1);
}

/* Asks for what later moves are remembered to leave. Place 0 reads as Remains of zeros. Unless this
 * is inlined, gcc finds that it has no effect and drops the call. */
__attribute__((always_inline)) static inline void prefetch_moves(const Movegen *movegen,
                                                                 size_t at) {
    const uint8_t *arena = movegen->cache.arena.bytes;
    for (size_t i = at; movegen->remembered && i < at + VARIANTS; i++) {
        __builtin_prefetch(arena + movegen->remembered[i + AHEAD_FAR]);
        const Remains *remains = (const void *)(arena + movegen->remembered[i + AHEAD_NEAR]);
        __builtin_prefetch(arena + remains->words[0] + offsetof(Skeleton, bytes));
    }
}

static bool visit_curve(Movegen *movegen, uint32_t index, size_t at) {
    const Curve *curve = &movegen->move_list.curves[index];
    unsigned label = movegen->move_list.land.untouched[curve->region];
    uint8_t count = movegen->counts[label];
    if (count < curve->used)
        return true;
    unsigned left = (unsigned)(count - curve->used);
    Move *move = &movegen->result.move;
    movegen->result.curve = (uint32_t)movegen->move_list.skipped + index;
    move->region = curve->region;
    move->from = curve->from;
    move->to = curve->to;
    move->split = curve->split;
    move->new_spot = curve->new_spot;
    for (uint64_t division = 0; division < divisions_tried(curve); division++) {
        bool own_reverse = curve->even && division == curve->divisions - 1 - division;
        unsigned most = !curve->split ? 0 : own_reverse ? left / 2 : left;
        size_t place = at + division * (label ? VARIANTS : 1);
        prefetch_moves(movegen, place);
        move->enclosed_count =
            (uint16_t)curve_divide(&movegen->move_list, curve, division, movegen->enclosed);
        if (!visit_division(movegen, label, left, most, place)) {
            if (movegen->parent) {
                movegen->parent->killer = (uint16_t)(index + 1);
                movegen->parent->killer_place = (uint16_t)at;
            }
            return false;
        }
    }
    movegen->counts[label] = count;
    return true;
}

/* Finds the land's skeleton, if its moves may be worth remembering. One with no slot is one land,
 * which is seldom visited twice. */
static void find_parent(Movegen *movegen, Key key) {
    const Land *land = &movegen->move_list.land;
    bool wanted = false;
    for (unsigned r = 0; r < land->regions; r++)
        wanted |= land->untouched[r] > 0;
    movegen->parent = NULL;
    if (!wanted)
        return;
    (void)skeletons_reserve(&movegen->cache, 0);
    movegen->parent = skeletons_of_key(&movegen->cache, key);
    if (movegen->parent->moves) {
        __builtin_prefetch(movegen->parent->moves);
        __builtin_prefetch(movegen->parent->moves + movegen->parent->killer_place);
    }
}

/* Finds the parent's table of moves, or makes it, or else does without the parent. */
static void find_table(Movegen *movegen, Key key) {
    const MoveList *move_list = &movegen->move_list;
    if (move_list->orbits.by_counts)
        movegen->parent = NULL;
    if (movegen->parent && !movegen->parent->moves) {
        size_t places = 0;
        for (size_t i = 0; i < move_list->count; i++)
            places += places_of(movegen, &move_list->curves[i]);
        size_t bytes = (places + AHEAD_FAR + VARIANTS) * sizeof(uint32_t);
        if (places > REMEMBERED_MAX) {
            movegen->parent = NULL;
        } else {
            if (!skeletons_reserve(&movegen->cache, bytes))
                movegen->parent = skeletons_of_key(&movegen->cache, key);
            movegen->parent->moves = memset(skeletons_take(&movegen->cache, bytes), 0, bytes);
        }
    }
    movegen->remembered = movegen->parent ? movegen->parent->moves : NULL;
}

/* Lists the land's curves, swaps its counts for labels, and finds its table of moves. */
static void begin_visit(Movegen *movegen, Key key) {
    MoveList *move_list = &movegen->move_list;
    (void)pack_unpack(key, &move_list->land);
    find_parent(movegen, key); /* first, so that its table comes while the curves are listed */
    curves_list(move_list, movegen->black_white);
    uint8_t label = 0;
    for (unsigned r = 0; r < move_list->land.regions; r++) {
        if (move_list->land.untouched[r]) {
            movegen->counts[++label] = move_list->land.untouched[r];
            move_list->land.untouched[r] = label;
        }
    }
    movegen->fits_simd = movegen->vectors && simd_list_fill(&movegen->simd_list, move_list);
    find_table(movegen, key);
}

bool movegen_results(Movegen *movegen, Key land, uint32_t first, MoveResultVisitor *visit,
                     void *context) {
    movegen->visit = visit;
    movegen->context = context;
    begin_visit(movegen, land);
    MoveList *move_list = &movegen->move_list;
    bool killer_first = first == MOVEGEN_KILLER_FIRST;
    uint32_t killer = killer_first && movegen->parent ? movegen->parent->killer : 0;
    if (killer && !visit_curve(movegen, killer - 1, movegen->parent->killer_place))
        return false;
    size_t at = 0;
    do {
        for (uint32_t i = 0; i < move_list->count;
             at += places_of(movegen, &move_list->curves[i++])) {
            bool wanted = killer_first ? i + 1 != killer : move_list->skipped + i >= first;
            if (wanted && !visit_curve(movegen, i, at))
                return false;
        }
    } while (curves_list_more(move_list, movegen->black_white));
    return true;
}

typedef struct {
    MoveVisitor *visit;
    void *context;
} Plain;

static bool visit_plain(void *context, const MoveResult *result) {
    const Plain *plain = context;
    return plain->visit(plain->context, &result->move, result->lands, result->count);
}

bool movegen_visit(Movegen *movegen, Key land, MoveVisitor *visit, void *context) {
    return movegen_results(movegen, land, 0, visit_plain, &(Plain){visit, context});
}
