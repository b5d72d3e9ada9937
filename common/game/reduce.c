#include "game/reduce.h"

#include "game/links.h"

enum { REGIONS = LAND_REGIONS_MAX + LAND_SLACK };

typedef struct {
    uint16_t lives[REGIONS];
    uint16_t land[REGIONS];    /* a forest of the regions that share live spots */
    uint16_t homes[LINKS_MAX]; /* of a letter: the XOR of the regions of its two corners */
} Survey;

static unsigned first_corner_of(const Land *land, unsigned region) {
    return land->first_corner[land->first_boundary[region]];
}

/* Counts each region's lives. Dropping a region changes no other's count, as a pivot keeps its
 * life on the other side, so one round of reductions is enough. */
static void count_lives(const Land *raw, Survey *survey) {
    unsigned corners = land_corners(raw);
    for (unsigned c = 0; c < corners; c++)
        survey->homes[raw->corner[c]] = 0;
    for (unsigned r = 0, c = 0; r < raw->regions; r++) {
        unsigned lives = raw->untouched[r] ? 4 : 0;
        for (unsigned end = first_corner_of(raw, r + 1); c < end; c++) {
            unsigned spot = raw->corner[c];
            unsigned homes = survey->homes[spot] ^= (uint16_t)(r + 1);
            lives += (unsigned)(spot < CORNER_LETTER || homes) + (spot == CORNER_ONE);
        }
        survey->lives[r] = (uint16_t)lives;
        survey->land[r] = (uint16_t)r;
    }
}

/* The region of a letter's other corner. */
static unsigned across(const Survey *survey, unsigned letter, unsigned region) {
    return (survey->homes[letter] ^ (region + 1)) - 1;
}

/* Links the live regions into lands, each rooted at its first region. */
static void link_regions(const Land *raw, Survey *survey) {
    for (unsigned r = 1; r < raw->regions; r++) {
        if (survey->lives[r] < 2)
            continue;
        for (unsigned c = first_corner_of(raw, r); c < first_corner_of(raw, r + 1); c++) {
            unsigned other = across(survey, raw->corner[c], r);
            if (raw->corner[c] < CORNER_LETTER || other >= r || survey->lives[other] < 2)
                continue;
            unsigned a = links_root(survey->land, other);
            unsigned b = links_root(survey->land, r);
            survey->land[a > b ? a : b] = (uint16_t)(a > b ? b : a);
        }
    }
}

/* Copies a boundary to `out` and returns its new length. */
static unsigned copy_boundary(const Land *raw, const Survey *survey, unsigned region,
                              unsigned boundary, uint16_t *out) {
    unsigned length = 0;
    unsigned last = 0;
    for (unsigned c = raw->first_corner[boundary]; c < raw->first_corner[boundary + 1]; c++) {
        unsigned spot = raw->corner[c];
        bool letter = spot >= CORNER_LETTER;
        bool repeat = letter & (spot == last);
        bool widowed = survey->lives[letter ? across(survey, spot, region) : region] < 2;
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

static void append_region(const Land *raw, const Survey *survey, unsigned region, Land *land) {
    unsigned first = land_boundaries(land);
    unsigned boundaries = first;
    unsigned corners = land->first_corner[first];
    for (unsigned b = raw->first_boundary[region]; b < raw->first_boundary[region + 1]; b++) {
        unsigned length = copy_boundary(raw, survey, region, b, land->corner + corners);
        corners += length;
        boundaries += length && (survey->lives[region] > 3 || boundaries == first);
        land->first_corner[boundaries] = (uint16_t)corners;
    }
    land->untouched[land->regions++] = raw->untouched[region];
    land->first_boundary[land->regions] = (uint16_t)boundaries;
}

void land_reduce(const Land *raw, LandVisitor *visit, void *context) {
    Survey survey;
    count_lives(raw, &survey);
    link_regions(raw, &survey);
    Land land;
    for (unsigned root = 0; root < raw->regions; root++) {
        if (survey.lives[root] < 2 || survey.land[root] != root)
            continue;
        land.regions = land.first_boundary[0] = land.first_corner[0] = 0;
        for (unsigned r = root; r < raw->regions; r++) {
            if (links_root(survey.land, r) == root)
                append_region(raw, &survey, r, &land);
        }
        visit(context, &land);
    }
}
