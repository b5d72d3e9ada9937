/* The moves of a land. */
#ifndef SPROUTS_CHECK_MOVE_H
#define SPROUTS_CHECK_MOVE_H

#include "land.h"

typedef struct {
    int from, to;  /* corners of one region, from <= to */
    bool new_spot; /* false only in Black-and-White play */
    bool split;    /* both ends are on one boundary, or on one untouched spot */
    /* What a split leaves on the side that has the corners from..to: */
    int untouched;
    bool inside[MARKS_ROOM]; /* the region's other boundaries, by their first corners */
} Move;

/* Returns false to stop. */
typedef bool MoveVisitor(void *context, const Move *move);

/* Visits every move, except that of splits that differ only by swapping boundaries that are the
 * same it visits one. Returns false if the visitor stopped it. */
bool move_each(const Land *land, bool black_white, MoveVisitor *visit, void *context);

/* Plays a legal move. */
void move_play(const Land *land, const Move *move, Sum *child);

/* Reads a move's text; false unless it is a legal move of the land. */
bool move_read(const char *text, const Land *land, bool black_white, Move *move);

void move_write(FILE *out, const Land *land, const Move *move);

#endif
