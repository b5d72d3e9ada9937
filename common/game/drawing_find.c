#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing_moves.h"
#include "game/drawing_position.h"

typedef struct {
    const Drawing *drawing;
    int land_of[DRAWING_REGION_LIMIT];
    int land;        /* the one to move in */
    Position wanted; /* what must become of it */
    DrawingMove *found;
} Finder;

/* A move takes one land away and adds smaller ones. False if `child` is not of that form. */
static bool find_change(Finder *finder, const Position *position, const Position *child) {
    bool *kept = alloc_zeroed(child->count + 1, sizeof *kept);
    size_t gone = 0;
    for (size_t i = 0; i < position->count; i++) {
        size_t j = 0;
        while (j < child->count && (kept[j] || !key_equal(position->lands[i], child->lands[j])))
            j++;
        kept[j] = true;
        if (j == child->count) {
            finder->land = (int)i;
            gone++;
        }
    }
    for (size_t j = 0; j < child->count; j++)
        if (!kept[j])
            position_add(&finder->wanted, child->lands[j]);
    free(kept);
    return gone == 1;
}

static bool try_move(void *context, const DrawingMove *move) {
    Finder *finder = context;
    Position after = drawing_land_after(finder->drawing, finder->land_of, finder->land, move);
    bool found = position_compare(&after, &finder->wanted) == 0;
    position_free(&after);
    if (found)
        *finder->found = *move;
    return !found;
}

bool drawing_find_move(const Drawing *drawing, Rules rules, const Position *child,
                       DrawingMove *move) {
    Finder finder = {.drawing = drawing, .found = move};
    Position position = drawing_lands(drawing, finder.land_of);
    bool possible = find_change(&finder, &position, child);
    bool found = false;
    for (unsigned region = 0; possible && !found && region < drawing->regions; region++)
        found = finder.land_of[region] == finder.land &&
                !drawing_visit_region(drawing, region, rules, try_move, &finder);
    position_free(&position);
    position_free(&finder.wanted);
    return found;
}
