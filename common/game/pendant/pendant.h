/* A pendant is a connected set of a land's regions that hangs on the rest, its context, by one or
 * two pivots. By itself it is written as a marked land, in which a region of its own stands for
 * the context of each pivot. A count of untouched spots that no pendant can hold marks it:
 *
 *   the pendant 0.AB        0.AB|0*4.A|0*5.B */
#ifndef SPROUTS_GAME_PENDANT_PENDANT_H
#define SPROUTS_GAME_PENDANT_PENDANT_H

#include "game/position/canon.h"

enum {
    PENDANT_LIVES_MAX = 12,
    PENDANT_MARK = 4, /* the count that marks the first pivot; the second has one more */
    PENDANT_SPELLING_SIZE = 28,
    /* Larger lands are not searched for pendants. */
    PENDANT_HOST_CORNERS = 60,
    PENDANT_HOST_REGIONS = 32,
    PENDANT_HOST_SLOTS = 15,
};

/* A pendant as it stands in a land. Equal spellings are equal pendants, pivot for pivot. */
typedef struct {
    uint8_t spelling[PENDANT_SPELLING_SIZE]; /* padded with zeros */
    uint32_t regions;                        /* a set */
    uint16_t pivots[2];                      /* their letters in the land; the second may be 0 */
} Pendant;

/* Gets a pendant that is valid during the call. Returns false to stop. */
typedef bool PendantVisitor(void *context, const Pendant *pendant);

/* Visits the pendants of 3 to `lives` lives in a land that key_to_land() gave, in an order that
 * depends on its arrays alone. Returns false if the visitor stopped it. */
bool pendants_each(const Land *land, unsigned lives, PendantVisitor *visit, void *context);

/* The most untouched spots that a region could have and still be part of such a pendant. */
unsigned pendant_room(const Land *land, unsigned region, unsigned lives);

/* The key of the marked land that a spelling stands for. It lies in `form`. */
Key pendant_key(const uint8_t spelling[PENDANT_SPELLING_SIZE], Form *form);

/* Writes the land in which a marked land's pendant takes the place of `pendant`. */
void pendant_replace(const Land *land, const Pendant *pendant, const Land *marked, Land *result);

static inline bool pendant_is_mark(const Land *marked, unsigned region) {
    return marked->untouched[region] >= PENDANT_MARK;
}

#endif
