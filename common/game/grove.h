/* The trees of small lands, each worked out from the land's whole game when it is first needed,
 * and remembered. */
#ifndef SPROUTS_GAME_GROVE_H
#define SPROUTS_GAME_GROVE_H

#include "game/moves.h"
#include "game/summands.h"

typedef struct {
    Forest forest;
    Mover *mover;
    unsigned small;      /* the most lives of a small land */
    uint64_t expansions; /* of small lands */
    Dictionary trees;    /* of lands and codes */
    uint32_t *codes;     /* by half a tree's number: its code's place in `trees`, or 0 */
    size_t codes_count, codes_capacity;
    uint8_t *pending; /* a stack: the children of the lands being worked out */
    size_t pending_size, pending_capacity;
} Grove;

Grove grove_create(Rules rules);
void grove_destroy(Grove *grove);

/* Forgets everything if it holds more than `memory` bytes. Trees then lose their numbers. */
void grove_trim(Grove *grove, size_t memory);

bool grove_is_small(const Grove *grove, Key land);

/* The tree of a small land, or of a code. */
Tree grove_tree(Grove *grove, Key summand);

/* The code of a tree less its heap of one, valid until the grove's next call; empty if the tree is
 * too large to have one. */
Key grove_code(Grove *grove, Tree tree);

#endif
