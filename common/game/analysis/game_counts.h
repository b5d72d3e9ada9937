/* What counting says of a game, with no search: its opening moves, and how long it lasts. */
#ifndef SPROUTS_GAME_ANALYSIS_GAME_COUNTS_H
#define SPROUTS_GAME_ANALYSIS_GAME_COUNTS_H

#include "game/drawing/drawing.h"

/* In the order of the values of `--variant`. */
typedef enum { VARIANT_STANDARD, VARIANT_FOUR_LINES, VARIANT_TWO_SPOTS, VARIANT_BRUSSELS } Variant;

typedef struct {
    const char *name;
    unsigned openings;          /* by their two ends */
    unsigned distinct_openings; /* up to symmetry, counting what a loop encloses */
    int shortest, longest;      /* in moves; -1 if no game ends */
    const char *openings_reason, *length_reason;
} GameCounts;

/* The figures are theorems, for any number of spots from 1 up. */
GameCounts game_counts(Variant variant, unsigned spots);

/* Plays two moves that take an untouched spot out of the position and change nothing else. */
void game_counts_remove_spot(Drawing *drawing, unsigned spot, DrawingMove moves[2]);

/* These fill `moves` with a whole standard game, and return its length. */
size_t game_counts_shortest_game(unsigned spots, DrawingMove *moves);
size_t game_counts_longest_game(unsigned spots, DrawingMove *moves);

#endif
