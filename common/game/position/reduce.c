#include "game/position/reduce.h"

#include "game/position/links.h"

enum { REGIONS = LAND_REGIONS_MAX + LAND_SLACK };

typedef struct {
    uint16_t lives[REGIONS];
    uint16_t land[REGIONS];        /* a forest of the regions that share live spots */
    uint16_t homes[LINKS_MAX];     /* of a letter: the XOR of the regions of its two corners */
    uint16_t pivots[LINKS_MAX][2]; /* the regions on their two sides */
    unsigned pivot_count;
} RegionTally;

static unsigned first_corner_of(const Land *land, unsigned region) {
    return land->first_corner[land->first_boundary[region]];
}

/* Counts each region's lives, and lists the pivots. Dropping a region changes no other's count, as
 * a pivot keeps its life on the other side, so one round of reductions is enough. */
static void count_lives(const Land *raw, RegionTally *tally) {
    unsigned corners = land_corners(raw);
    unsigned pivots = 0;
    for (unsigned c = 0; c < corners; c++)
        tally->homes[raw->corner[c]] = 0;
    for (unsigned r = 0, c = 0; r < raw->regions; r++) {
        unsigned lives = raw->untouched[r] ? 4 : 0;
        for (unsigned end = first_corner_of(raw, r + 1); c < end; c++) {
            unsigned spot = raw->corner[c];
            unsigned before = tally->homes[spot];
            unsigned homes = tally->homes[spot] = (uint16_t)(before ^ (r + 1));
            lives += (unsigned)((spot < CORNER_LETTER) | (homes != 0)) + (spot == CORNER_ONE);
            tally->pivots[pivots][0] = (uint16_t)(before - 1);
            tally->pivots[pivots][1] = (uint16_t)r;
            pivots += (spot >= CORNER_LETTER) & (before != 0) & (homes != 0);
        }
        tally->lives[r] = (uint16_t)lives;
        tally->land[r] = (uint16_t)r;
    }
    tally->pivot_count = pivots;
}

/* The region of a letter's other corner. */
static unsigned across(const RegionTally *tally, unsigned letter, unsigned region) {
    return (tally->homes[letter] ^ (region + 1)) - 1;
}

/* Links the live regions into lands, each rooted at its first region. */
static void link_regions(RegionTally *tally, unsigned regions) {
    for (unsigned i = 0; i < tally->pivot_count; i++) {
        const uint16_t *sides = tally->pivots[i];
        unsigned a = links_root(tally->land, sides[0]);
        unsigned b = links_root(tally->land, sides[1]);
        b = ((tally->lives[sides[0]] < 2) | (tally->lives[sides[1]] < 2)) ? a : b;
        tally->land[a > b ? a : b] = (uint16_t)(a > b ? b : a);
    }
    /* Parents come first, so one pass takes each region to its root. */
    for (unsigned r = 0; r < regions; r++)
        tally->land[r] = tally->land[tally->land[r]];
}

/* Copies a boundary to `out` and returns its new length. */
static unsigned copy_boundary(const Land *raw, const RegionTally *tally, unsigned region,
                              unsigned boundary, uint16_t *out) {
    unsigned length = 0;
    unsigned last = 0;
    for (unsigned c = raw->first_corner[boundary]; c < raw->first_corner[boundary + 1]; c++) {
        unsigned spot = raw->corner[c];
        bool letter = spot >= CORNER_LETTER;
        bool repeat = letter & (spot == last);
        bool widowed = tally->lives[letter ? across(tally, spot, region) : region] < 2;
        length -= repeat;
        out[length++] = (uint16_t)((repeat | widowed) ? CORNER_TWO : spot);
        last = spot;
    }
    if (length > 1 && out[0] >= CORNER_LETTER && out[0] == out[length - 1]) {
        out[0] = CORNER_TWO;
        length--;
    }
    return length;
}

static void append_region(const Land *raw, const RegionTally *tally, unsigned region, Land *land) {
    unsigned first = land_boundaries(land);
    unsigned boundaries = first;
    unsigned corners = land->first_corner[first];
    for (unsigned b = raw->first_boundary[region]; b < raw->first_boundary[region + 1]; b++) {
        unsigned length = copy_boundary(raw, tally, region, b, land->corner + corners);
        corners += length;
        boundaries += length && (tally->lives[region] > 3 || boundaries == first);
        land->first_corner[boundaries] = (uint16_t)corners;
    }
    land->untouched[land->regions++] = raw->untouched[region];
    land->first_boundary[land->regions] = (uint16_t)boundaries;
}

void land_reduce(const Land *raw, LandVisitor *visit, void *context) {
    RegionTally tally;
    count_lives(raw, &tally);
    link_regions(&tally, raw->regions);
    Land land;
    for (unsigned root = 0; root < raw->regions; root++) {
        if (tally.lives[root] < 2 || tally.land[root] != root)
            continue;
        land.regions = land.first_boundary[0] = land.first_corner[0] = 0;
        for (unsigned r = root; r < raw->regions; r++) {
            if (tally.land[r] == root)
                append_region(raw, &tally, r, &land);
        }
        visit(context, &land);
    }
}
