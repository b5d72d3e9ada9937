/* The exact canonical form, in two steps: the skeleton, which is the land without its counts of
 * untouched spots, and then the counts, up to the skeleton's symmetries. */
#ifndef SPROUTS_GAME_CANON_H
#define SPROUTS_GAME_CANON_H

#include "game/key.h"
#include "game/symmetry.h"

typedef struct {
    size_t size;    /* of the packed skeleton */
    unsigned slots; /* the counts follow the skeleton in `bytes`, in one of their orders */
    uint8_t bytes[KEY_SIZE_MAX];
    Symmetries symmetries;
} Form;

/* The first step alone. `land` must be reduced. */
void canon_skeleton(const Land *land, Form *form);

/* Both steps: returns the key of `land`, which lies in `form`. */
Key canon_key(const Land *land, Form *form);

#endif
