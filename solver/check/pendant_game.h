/* Decides, by playing out all their moves, whether two pendants are the same game in every context.
 *
 * A pendant is held as a land in which each of its one or two pivots leads to a marker: a region
 * that stands for the context. Marker p has MARKER_SPOTS + p untouched spots, which is more lives
 * than a pendant may have, and nobody moves in it. */
#ifndef SPROUTS_CHECK_PENDANT_GAME_H
#define SPROUTS_CHECK_PENDANT_GAME_H

#include "intern.h"

enum { PIVOTS = 2, MARKER_SPOTS = 7, PENDANT_LIVES_MAX = UNTOUCHED * MARKER_SPOTS - 1 };

/* Which marker has the corner, or UNKNOWN. */
int pendant_marker(const Land *pendant, int corner);

/* The games worked out so far. It starts zeroed but for the rules. */
typedef struct {
    bool black_white, misere;
    Intern games, lands, pairs;
    int *land_games, *pair_games; /* the game of each land, and of the sum of each pair */
} PendantGames;

/* Whether `pendant` is shown to equal `replacement` plus a heap. */
bool pendant_equals(PendantGames *games, const Land *pendant, const Land *replacement, int heap);

#endif
