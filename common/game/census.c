#include "game/census.h"

#include "game/links.h"

enum { JOINED_LIVES_MAX = 3 };

static void add_region(Census *census, const Land *land, const Links *links, unsigned region) {
    unsigned lives = 3U * land->untouched[region];
    unsigned spots = land->untouched[region];
    for (unsigned c = land->first_corner[land->first_boundary[region]];
         c < land->first_corner[land->first_boundary[region + 1]]; c++) {
        bool first_meeting = links->mate[c] >= c;
        census->ones += land->corner[c] == CORNER_ONE;
        census->pivots += links_pivot(links, c) && first_meeting;
        if (first_meeting || links_pivot(links, c)) {
            lives += land->corner[c] == CORNER_ONE ? 2 : 1;
            spots++;
        }
    }
    census->untouched += land->untouched[region];
    census->boundaries += land->untouched[region];
    if (lives <= JOINED_LIVES_MAX)
        census->joins += spots - 1;
}

static void add_land(Census *census, Key key, unsigned *crowds) {
    Land land;
    Links links;
    key_to_land(key, &land);
    links_find(&land, &links);
    census->lands++;
    census->regions += land.regions;
    census->lives += land_lives(&land);
    census->boundaries += land_boundaries(&land);
    for (unsigned region = 0; region < land.regions; region++) {
        add_region(census, &land, &links, region);
        if (crowds)
            crowds[land.untouched[region]]++;
    }
}

Census census_take(const Position *position, unsigned *crowds) {
    Census census = {0};
    for (size_t i = 0; i < position->count; i++)
        add_land(&census, position->lands[i], crowds);
    return census;
}
