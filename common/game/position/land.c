#include "game/position/land.h"

unsigned land_lives(const Land *land) {
    unsigned halves = 0; /* a letter is met twice */
    for (unsigned r = 0; r < land->regions; r++)
        halves += 6U * land->untouched[r];
    for (unsigned c = 0; c < land_corners(land); c++)
        halves += land->corner[c] == CORNER_ONE ? 4 : land->corner[c] == CORNER_TWO ? 2 : 1;
    return halves / 2;
}
