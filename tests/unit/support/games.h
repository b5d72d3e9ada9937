/* Positions for the game's tests: seeded random play, sets of positions, and assertions that name
 * the position. SPROUTS_TEST_SEED picks other random cases, and SPROUTS_TEST_SCALE more of them. */
#ifndef SPROUTS_TESTS_GAMES_H
#define SPROUTS_TESTS_GAMES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "game/drawing/drawing.h"
#include "game/position/position.h"

/* Prints the seed and returns it. */
uint64_t games_seed(void);

/* Whether to try fewer cases, as the sanitizers make each several times slower. */
bool games_hurried(void);

/* How many cases to try, given the usual number. */
unsigned games_scale(unsigned usual);

/* Fails the test if the text is refused. */
Position games_parse(const char *text);

/* Fails the test, printing both positions and the one that they came from, unless they are equal.
 */
void games_assert_equal(const Position *actual, const Position *expected, const char *source);

/* Plays a random move; false if the game is over. */
bool games_step(Drawing *drawing, Rules rules, uint64_t *seed);

/* Plays at random from `spots` spots until at most `lives` are left in live regions. */
void games_random(Drawing *drawing, unsigned spots, unsigned lives, Rules rules, uint64_t *seed);

/* A drawing of a land. Corner i of the land is `corners[i]`; untouched spots are numbered last. */
void games_draw_land(const Land *land, Drawing *drawing, unsigned corners[LAND_CORNERS_MAX]);

/* Distinct positions in the order added. A zeroed set is empty. */
typedef struct {
    size_t count, capacity;
    Position *items;
    void *index;
} PositionSet;

/* Takes `position` over, and returns its index in `items`. */
size_t position_set_add(PositionSet *set, Position position);
bool position_set_has(const PositionSet *set, const Position *position);
/* The same, up to drawing_positions_match(). */
bool position_set_has_match(const PositionSet *set, const Position *position);
void position_set_free(PositionSet *set);

/* Every position of the game from `spots` spots, the start and the end included. */
PositionSet games_whole(unsigned spots, Rules rules);

/* Opens a file of published values, or skips the test. */
FILE *games_reference(const char *name);

#endif
