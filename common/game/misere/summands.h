/* The bytes of a key in misere play: a whole sum, as its summands one after another in falling
 * order. A summand is a land's key, or the code of an even tree, which spells the whole tree out.
 * So a key means the same in every process and database, and a land alone is its own key.
 *
 * A code is a count n of nodes, then a row of bits for each, low bits first. Nodes are numbered
 * from 1 with the root last, and node 0 is the empty game. Bit 2j of a row says that node j is an
 * option, and bit 2j + 1 that node j plus a heap of one is.
 *
 *   {*2, *3}      02   11   0011
 *                 |    |    node 2 = {node 1, node 1 + *1}
 *                 |    node 1 = {0, *1} = *2
 *                 two nodes */
#ifndef SPROUTS_GAME_MISERE_SUMMANDS_H
#define SPROUTS_GAME_MISERE_SUMMANDS_H

#include "game/misere/rct.h"
#include "game/position/key.h"

enum {
    CODE_NODES_MAX = 0x6F, /* a land's key starts with a higher byte */
    CODE_SIZE_MAX = 1 + (CODE_NODES_MAX * (CODE_NODES_MAX + 1) + 7) / 8,
    SUMMANDS_MAX = KEY_SIZE_MAX / 2,
    /* Keys of one byte: the empty sum, and any sum that is too long for a key. */
    SUMMANDS_NONE = 0,
    SUMMANDS_TOO_LONG = 0xFF,
};

typedef struct {
    Key key;
    unsigned lives; /* 0 for a tree */
} Summand;

/* Takes the first summand off a key; false if none is left. Any bytes are safe to pass. */
bool summands_take(Key *rest, Summand *summand);

/* Where a sum's key has the first of its lands with the most lives. The size is 0 if it has none.
 */
typedef struct {
    uint16_t at, size;
} LandPlace;

LandPlace summands_largest(Key sum);

/* Writes the code of an even tree and returns its size, or 0 if it has more than `nodes` nodes. */
size_t summands_encode(const RctPool *pool, RctId tree, unsigned nodes,
                       uint8_t code[CODE_SIZE_MAX]);
RctId summands_decode(RctPool *pool, Key code);

/* Writes a key as in `0*4.A|0.A+*2+{*2,*3}`, cut short if need be, and returns the length; 0 if the
 * bytes are no sum. */
size_t summands_write(Key key, char *text, size_t capacity);

#endif
