#include "game/movegen/skeleton.h"

#define XXH_INLINE_ALL
#include <assert.h>
#include <xxhash.h>

#include "base/hash.h"
#include "game/position/pack.h"

enum {
    HEADROOM = 256 << 10,
    MEMORY_MIN = 5 * HEADROOM,
    INDEX_FIRST = 1 << 12,
    BYTES_PER_ENTRY = 64, /* of the arena, for each place in the full index */
    /* Larger lands seldom come again as they were drawn, and a look costs a cache miss. */
    RECENT_CORNERS = 12,
    RECENTS = 1 << 13,
};

/* A tiny land as it was last drawn, which saves its walk. */
typedef struct {
    uint64_t corners[2];
    uint32_t place; /* of its skeleton */
    uint8_t slots[SIMD_REGIONS_MAX];
} Recent;

/* The arena starts with zeros, as place 0 means none, and with the recent lands. */
typedef struct {
    uint8_t zeros[64];
    Recent recent[RECENTS];
} Preamble;

Skeletons skeletons_create(size_t memory) {
    memory = memory < MEMORY_MIN ? MEMORY_MIN : memory > UINT32_MAX ? UINT32_MAX : memory;
    size_t places = INDEX_FIRST;
    while (2 * places * BYTES_PER_ENTRY <= memory)
        places *= 2;
    /* The index grows by moving to a fresh stretch of twice the size, so it needs two in all. */
    Skeletons skeletons = {.mask = INDEX_FIRST - 1, .index_size = 2 * places};
    skeletons.index = alloc_map(skeletons.index_size * sizeof *skeletons.index);
    skeletons.arena = arena_create(memory - skeletons.index_size * sizeof *skeletons.index);
    skeletons.arena.used = sizeof(Preamble);
    return skeletons;
}

void skeletons_destroy(Skeletons *skeletons) {
    alloc_unmap(skeletons->index, skeletons->index_size * sizeof *skeletons->index);
    arena_destroy(&skeletons->arena);
}

static uint64_t *index_now(const Skeletons *skeletons) {
    return skeletons->index + skeletons->mask + 1;
}

static void grow_index(Skeletons *skeletons) {
    const uint64_t *old = index_now(skeletons);
    size_t places = skeletons->mask + 1;
    skeletons->mask = 2 * places - 1;
    uint64_t *index = index_now(skeletons);
    for (size_t i = 0; i < places; i++) {
        if (!old[i])
            continue;
        size_t at = old[i] >> 32 & skeletons->mask;
        while (index[at])
            at = (at + 1) & skeletons->mask;
        index[at] = old[i];
    }
}

bool skeletons_have_room(Skeletons *skeletons, size_t bytes) {
    size_t places = skeletons->mask + 1;
    bool crowded = 2 * skeletons->count > places;
    if (crowded && 4 * places <= skeletons->index_size) {
        grow_index(skeletons);
        crowded = false;
    }
    return !crowded && skeletons->arena.size - skeletons->arena.used >= bytes + HEADROOM;
}

bool skeletons_reserve(Skeletons *skeletons, size_t bytes) {
    if (skeletons_have_room(skeletons, bytes))
        return true;
    memset(index_now(skeletons), 0, (skeletons->mask + 1) * sizeof *skeletons->index);
    memset(skeletons->arena.bytes, 0, sizeof(Preamble));
    skeletons->arena.used = sizeof(Preamble);
    skeletons->count = 0;
    skeletons->generation++;
    return false;
}

void *skeletons_take(Skeletons *skeletons, size_t bytes) {
    void *taken = arena_take(&skeletons->arena, bytes);
    assert(taken);
    return taken;
}

static size_t padded(size_t size) {
    return size < SKELETON_PADDED ? SKELETON_PADDED : size;
}

/* The place in the index that holds a packed skeleton, or the empty one where it would go. */
static uint64_t *find(const Skeletons *skeletons, Key packed, uint64_t hash) {
    uint64_t *index = index_now(skeletons);
    for (size_t at = hash >> 32 & skeletons->mask;; at = (at + 1) & skeletons->mask) {
        if (!index[at])
            return &index[at];
        const Skeleton *skeleton = (const void *)(skeletons->arena.bytes + (uint32_t)index[at]);
        if (index[at] >> 32 == hash >> 32 &&
            key_equal(packed, (Key){skeleton->bytes, skeleton->size}))
            return &index[at];
    }
}

typedef struct {
    const Skeletons *skeletons;
    uint64_t hash;
    uint64_t *place;
} Lookup;

static bool look_up(void *context, const Form *form) {
    Lookup *lookup = context;
    lookup->hash = XXH3_64bits(form->bytes, form->size);
    lookup->place = find(lookup->skeletons, (Key){form->bytes, form->size}, lookup->hash);
    return *lookup->place;
}

/* The skeleton that was looked up last, which is added if it is new. */
static Skeleton *find_or_add(Skeletons *skeletons, Lookup lookup, const Form *form) {
    if (*lookup.place)
        return (Skeleton *)(skeletons->arena.bytes + (uint32_t)*lookup.place);
    size_t listed = form->symmetries.count > SYMMETRIES_MAX ? 0 : form->symmetries.count;
    *lookup.place = lookup.hash >> 32 << 32 | skeletons->arena.used;
    skeletons->count++;
    Skeleton *skeleton =
        skeletons_take(skeletons, sizeof *skeleton + padded(form->size) + listed * form->slots);
    *skeleton = (Skeleton){.size = (uint16_t)form->size,
                           .slots = (uint8_t)form->slots,
                           .symmetries = (uint8_t)form->symmetries.count};
    memset(skeleton->bytes, 0, SKELETON_PADDED);
    memcpy(skeleton->bytes, form->bytes, form->size);
    if (listed)
        memcpy(skeleton->bytes + padded(form->size), form->symmetries.images, listed * form->slots);
    return skeleton;
}

Skeleton *skeletons_of_land(Skeletons *skeletons, const Land *land, Form *form) {
    Lookup lookup = {skeletons, 0, NULL};
    canon_skeleton(land, form, look_up, &lookup);
    return find_or_add(skeletons, lookup, form);
}

#ifdef SIMD_LANDS
static bool find_small(Skeletons *skeletons, const SimdLand *land, Recent *found) {
    Lookup lookup = {skeletons, 0, NULL};
    Form form;
    if (!simd_canon(land, &form, look_up, &lookup))
        return false;
    const uint8_t *skeleton = (const uint8_t *)find_or_add(skeletons, lookup, &form);
    found->place = (uint32_t)(skeleton - skeletons->arena.bytes);
    memcpy(found->corners, land->corner, sizeof found->corners);
    memcpy(found->slots, form.bytes + form.size, sizeof found->slots);
    return true;
}

Skeleton *skeletons_of_simd(Skeletons *skeletons, const SimdLand *land, uint8_t *counts) {
    uint64_t corners[2];
    memcpy(corners, land->corner, sizeof corners);
    Recent passing = {0};
    Recent *recent = &passing;
    if (!land->corner[RECENT_CORNERS]) {
        uint64_t hash = hash_pair(hash_mix(corners[0]), corners[1]);
        recent = &((Preamble *)skeletons->arena.bytes)->recent[(hash >> 32) % RECENTS];
    }
    bool recalled = recent->place && memcmp(recent->corners, corners, sizeof corners) == 0;
    if (!recalled && !find_small(skeletons, land, recent))
        return NULL;
    for (unsigned s = 0; s < SIMD_REGIONS_MAX; s++)
        counts[s] = land->untouched[recent->slots[s]];
    return (Skeleton *)(skeletons->arena.bytes + recent->place);
}

/* False if the land is too large. Each of its regions must have a corner. */
static bool to_simd(const Land *land, SimdLand *simd) {
    if (land_corners(land) > SIMD_CORNERS_MAX || land_boundaries(land) > SIMD_BOUNDARIES_MAX ||
        land->regions > SIMD_REGIONS_MAX)
        return false;
    Links links;
    links_find(land, &links);
    *simd = (SimdLand){0};
    for (unsigned c = 0; c < land_corners(land); c++) {
        simd->corner[c] =
            (uint8_t)(links.mate[c] == c ? land->corner[c] : CORNER_LETTER + links.mate[c]);
        simd->untouched[c] = land->untouched[links.region[links.boundary[c]]];
    }
    for (unsigned r = 0; r < land->regions; r++) {
        unsigned begins = land->untouched[r] ? SIMD_SLOT : SIMD_REGION;
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            simd->corner[land->first_corner[b]] |= (uint8_t)begins;
            begins = SIMD_BOUNDARY;
        }
    }
    return true;
}
#endif

Skeleton *skeletons_of_any(Skeletons *skeletons, const Land *land, uint8_t *counts) {
    Skeleton *skeleton = NULL;
#ifdef SIMD_LANDS
    SimdLand simd;
    if (simd_supported() && to_simd(land, &simd))
        skeleton = skeletons_of_simd(skeletons, &simd, counts);
#endif
    if (skeleton)
        return skeleton;
    Form form;
    skeleton = skeletons_of_land(skeletons, land, &form);
    memcpy(counts, form.bytes + form.size, form.slots);
    return skeleton;
}

Skeleton *skeletons_of_key(Skeletons *skeletons, Key key) {
    Key packed = {key.bytes, pack_skeleton_size(key)};
    uint64_t *place = find(skeletons, packed, XXH3_64bits(packed.bytes, packed.size));
    if (*place)
        return (Skeleton *)(skeletons->arena.bytes + (uint32_t)*place);
    /* Only a walk finds the symmetries. */
    Land land;
    Form form;
    (void)key_to_land(key, &land);
    return skeletons_of_land(skeletons, &land, &form);
}

void skeleton_order_counts(const Skeleton *skeleton, uint8_t *bytes) {
    if (skeleton->symmetries <= SYMMETRIES_MAX) {
        symmetries_least(skeleton->bytes + padded(skeleton->size), skeleton->symmetries,
                         skeleton->slots, bytes + skeleton->size);
        return;
    }
    Land land;
    Form form;
    (void)key_to_land((Key){bytes, (size_t)skeleton->size + skeleton->slots}, &land);
    Key key = canon_key(&land, &form);
    memcpy(bytes, key.bytes, key.size);
}
