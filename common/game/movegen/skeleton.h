/* A cache of canonical skeletons, each held once, with room for what others work out about them.
 * When it is full it forgets everything at once. */
#ifndef SPROUTS_GAME_MOVEGEN_SKELETON_H
#define SPROUTS_GAME_MOVEGEN_SKELETON_H

#include "base/arena.h"
#include "game/movegen/simd/simd.h"

/* A skeleton's bytes are followed by zeros up to this length at least, so that short keys can be
 * copied in whole words. */
enum { SKELETON_PADDED = 24 };

typedef struct {
    uint32_t *moves;                  /* the move generator's */
    void *note;                       /* the search's; from skeletons_take() */
    uint32_t pendants, steps, simple; /* the simplifier's */
    uint16_t killer,
        killer_place; /* 1 + the curve that last stopped a visit; its place in `moves` */
    uint16_t size;
    uint8_t slots;
    uint8_t symmetries; /* as Symmetries.count; the permutations follow the padded bytes */
    uint8_t bytes[];
} Skeleton;

typedef struct {
    Arena arena;
    uint64_t *index; /* open addressing: 32 bits of hash, then a place in the arena */
    size_t count, mask, index_size;
    uint64_t
        generation; /* how often it has forgotten; pointers of an earlier generation are dead */
} Skeletons;

Skeletons skeletons_create(size_t memory);
void skeletons_destroy(Skeletons *skeletons);

/* Makes room for `bytes` more, and for a few skeletons of any size with their notes, by forgetting
 * everything if need be. Returns whether it kept what it had. */
bool skeletons_reserve(Skeletons *skeletons, size_t bytes);

/* Whether that room is there without forgetting anything. */
bool skeletons_have_room(Skeletons *skeletons, size_t bytes);

/* These take from the room reserved. A reduced land's counts are left in `form`. */
Skeleton *skeletons_of_land(Skeletons *skeletons, const Land *land, Form *form);
Skeleton *skeletons_of_key(Skeletons *skeletons, Key key);
void *skeletons_take(Skeletons *skeletons, size_t bytes);

/* As skeletons_of_land(), or NULL where simd_canon() fails. `counts` needs room for
 * SIMD_REGIONS_MAX. */
Skeleton *skeletons_of_simd(Skeletons *skeletons, const SimdLand *land, uint8_t *counts);

/* Whichever of the two serves. `counts` needs room for the land's slots, and SIMD_REGIONS_MAX. */
Skeleton *skeletons_of_any(Skeletons *skeletons, const Land *land, uint8_t *counts);

/* Turns a skeleton's bytes followed by its counts, in any of their orders, into the land's key. */
void skeleton_order_counts(const Skeleton *skeleton, uint8_t *bytes);

#endif
