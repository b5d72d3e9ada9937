/* The moves of a land, and of a position. A Movegen remembers the moves of each skeleton that it
 * has met, so lands that differ only in their counts of untouched spots share the work. */
#ifndef SPROUTS_GAME_MOVEGEN_MOVES_H
#define SPROUTS_GAME_MOVEGEN_MOVES_H

#include "game/position/position.h"
#include "game/position/rules.h"

enum { MOVE_UNTOUCHED = 0xFFFF };

/* A curve, in the indices of the Land that key_to_land() gives, which follow its text. */
typedef struct {
    uint16_t region;
    uint16_t from, to; /* indices into Land.corner, or MOVE_UNTOUCHED for an untouched spot */
    bool split;        /* both ends are on one boundary (from <= to), or on one untouched spot */
    bool new_spot;     /* false only in Black-and-White play */
    /* What a split puts on the side that has the corners from..to: */
    uint8_t enclosed_untouched;
    uint16_t enclosed_count;
    const uint16_t *enclosed; /* indices into Land.first_corner, in any order */
} Move;

/* Gets a move and the lands that it leaves, in no order and equal ones included. All of it is
 * valid only during the call, which must not use the same Movegen. Returns false to stop. */
typedef bool MoveVisitor(void *context, const Move *move, const Key *lands, size_t count);

typedef struct Movegen Movegen;

/* A generator that forgets what it remembers on reaching `memory` bytes. */
Movegen *movegen_create(Rules rules, size_t memory);
void movegen_destroy(Movegen *movegen);

/* Visits moves that reach every child of `land`, some children more than once, in an order that
 * depends on the land alone. Returns false if the visitor stopped it. */
bool movegen_visit(Movegen *movegen, Key land, MoveVisitor *visit, void *context);

/* The distinct positions one move from `position`, sorted. The caller frees each and the array.
 * Returns false, with nothing to free, if there are more than `limit`. */
bool position_children(const Position *position, Rules rules, size_t limit, Position **children,
                       size_t *count);

#endif
