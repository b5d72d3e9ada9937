/* The exact canonical form, in two steps: the skeleton, which is the land without its counts of
 * untouched spots, and then the counts, up to the skeleton's symmetries. */
#ifndef SPROUTS_GAME_POSITION_CANON_H
#define SPROUTS_GAME_POSITION_CANON_H

#include "game/position/key.h"
#include "game/position/symmetry.h"

/* With more regions, ties that are no symmetry could multiply, so colours are refined. */
enum { SKETCHED_REGIONS_MAX = 10 };

typedef struct {
    size_t size;    /* of the packed skeleton */
    unsigned slots; /* the counts follow the skeleton in `bytes`, in one of their orders */
    uint8_t bytes[KEY_SIZE_MAX];
    Symmetries symmetries;
} Form;

/* Says whether a spelling is known to be a canonical skeleton. */
typedef bool FormKnown(void *context, const Form *form);

/* The first step alone. `land` must be reduced. Most ties of the walk are symmetries, so its first
 * spelling is mostly the least: each new least one is shown to `known`, and if that says yes, the
 * walk ends there, with the symmetries not filled in. */
void canon_skeleton(const Land *land, Form *form, FormKnown *known, void *context);

/* Both steps: returns the key of `land`, which lies in `form`. */
Key canon_key(const Land *land, Form *form);

#endif
