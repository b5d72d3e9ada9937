#include <stdlib.h>

#include "base/alloc.h"
#include "game/drawing/drawing_moves.h"
#include "game/drawing/drawing_position.h"

typedef bool SameLand(Key a, Key b);

typedef struct {
    const Drawing *drawing;
    Rules rules;
    SameLand *same;
    int land_of[DRAWING_REGION_LIMIT];
    Position wanted; /* what must become of the land that is moved in */
    int land;
    DrawingMove *found;
} Finder;

/* Whether a land is `22` or `AB|AB`. */
static bool is_last_pair(Key key) {
    Land land;
    return key_to_land(key, &land) && land_lives(&land) == 2 && land_corners(&land) > 1;
}

static bool plays_alike(Key a, Key b) {
    return key_equal(a, b) || (is_last_pair(a) && is_last_pair(b));
}

/* Pairs off the lands of two positions. Returns how many of `before` are left over, with the index
 * of one in `gone`, and adds those left of `after` to `added`. */
static size_t subtract(const Position *before, const Position *after, SameLand *same, int *gone,
                       Position *added) {
    bool *paired = alloc_zeroed(after->count + 1, sizeof *paired);
    size_t left = 0;
    for (size_t i = 0; i < before->count; i++) {
        size_t j = 0;
        while (j < after->count && (paired[j] || !same(before->lands[i], after->lands[j])))
            j++;
        paired[j] = true;
        if (j == after->count) {
            *gone = (int)i;
            left++;
        }
    }
    for (size_t j = 0; j < after->count; j++)
        if (!paired[j])
            position_add(added, after->lands[j]);
    free(paired);
    return left;
}

static bool same_lands(const Position *a, const Position *b, SameLand *same) {
    Position added = {0};
    int gone = 0;
    bool equal = a->count == b->count && subtract(a, b, same, &gone, &added) == 0;
    position_free(&added);
    return equal;
}

bool drawing_positions_match(const Position *a, const Position *b) {
    return same_lands(a, b, plays_alike);
}

static bool try_move(void *context, const DrawingMove *move) {
    Finder *finder = context;
    Position after = drawing_land_after(finder->drawing, finder->land_of, finder->land, move);
    bool found = same_lands(&after, &finder->wanted, finder->same);
    position_free(&after);
    if (found)
        *finder->found = *move;
    return !found;
}

/* A move takes one land away and adds smaller ones. */
static bool find(Finder *finder, const Position *position, const Position *child, SameLand *same) {
    bool possible = subtract(position, child, same, &finder->land, &finder->wanted) == 1;
    bool found = false;
    finder->same = same;
    for (unsigned region = 0; possible && !found && region < finder->drawing->regions; region++)
        found = finder->land_of[region] == finder->land &&
                !drawing_visit_region(finder->drawing, region, finder->rules, try_move, finder);
    position_free(&finder->wanted);
    return found;
}

bool drawing_find_move(const Drawing *drawing, Rules rules, const Position *child,
                       DrawingMove *move) {
    Finder finder = {.drawing = drawing, .rules = rules, .found = move};
    Position position = drawing_lands(drawing, finder.land_of);
    bool found =
        find(&finder, &position, child, key_equal) || find(&finder, &position, child, plays_alike);
    position_free(&position);
    return found;
}
