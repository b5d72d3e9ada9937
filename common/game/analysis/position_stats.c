#include "game/analysis/position_stats.h"

#include "game/position/links.h"

enum { JOINED_LIVES_MAX = 3 };

static void add_region(PositionStats *stats, const Land *land, const Links *links,
                       unsigned region) {
    unsigned lives = 3U * land->untouched[region];
    unsigned spots = land->untouched[region];
    for (unsigned c = land->first_corner[land->first_boundary[region]];
         c < land->first_corner[land->first_boundary[region + 1]]; c++) {
        bool first_meeting = links->mate[c] >= c;
        stats->ones += land->corner[c] == CORNER_ONE;
        stats->pivots += links_pivot(links, c) && first_meeting;
        if (first_meeting || links_pivot(links, c)) {
            lives += land->corner[c] == CORNER_ONE ? 2 : 1;
            spots++;
        }
    }
    stats->untouched += land->untouched[region];
    stats->boundaries += land->untouched[region];
    if (lives <= JOINED_LIVES_MAX)
        stats->joins += spots - 1;
}

static void add_land(PositionStats *stats, Key key, unsigned *regions_by_spots) {
    Land land;
    Links links;
    key_to_land(key, &land);
    links_find(&land, &links);
    stats->lands++;
    stats->regions += land.regions;
    stats->lives += land_lives(&land);
    stats->boundaries += land_boundaries(&land);
    for (unsigned region = 0; region < land.regions; region++) {
        add_region(stats, &land, &links, region);
        if (regions_by_spots)
            regions_by_spots[land.untouched[region]]++;
    }
}

PositionStats position_stats(const Position *position, unsigned *regions_by_spots) {
    PositionStats stats = {0};
    for (size_t i = 0; i < position->count; i++)
        add_land(&stats, position->lands[i], regions_by_spots);
    return stats;
}
