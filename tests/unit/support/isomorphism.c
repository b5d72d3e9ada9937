#include "isomorphism.h"

#include "base/random.h"
#include "respell.h"

enum { SMALL = 64 };

/* A partial match from land a to land b. It is passed by value, so going back undoes it. */
typedef struct {
    const Land *a, *b;
    uint64_t regions_used, boundaries_used;
    uint8_t image[SMALL], source[SMALL]; /* of each letter; 0 until matched */
    unsigned region, target;             /* the region of a being matched, and its image */
    bool mirrored;
} Match;

static unsigned boundary_count(const Land *land, unsigned region) {
    return (unsigned)(land->first_boundary[region + 1] - land->first_boundary[region]);
}

static unsigned boundary_size(const Land *land, unsigned boundary) {
    return (unsigned)(land->first_corner[boundary + 1] - land->first_corner[boundary]);
}

static uint16_t corner_at(const Land *land, unsigned boundary, unsigned start, unsigned step,
                          bool mirrored) {
    unsigned size = boundary_size(land, boundary);
    return land
        ->corner[land->first_corner[boundary] + (start + (mirrored ? size - step : step)) % size];
}

static bool match_corners(Match *match, unsigned boundary, unsigned target, unsigned start) {
    for (unsigned step = 0; step < boundary_size(match->a, boundary); step++) {
        unsigned x = corner_at(match->a, boundary, 0, step, false);
        unsigned y = corner_at(match->b, target, start, step, match->mirrored);
        if (x >= CORNER_LETTER && y >= CORNER_LETTER && !match->image[x] && !match->source[y]) {
            match->image[x] = (uint8_t)y;
            match->source[y] = (uint8_t)x;
        }
        if ((x < CORNER_LETTER ? x : match->image[x]) != y)
            return false;
    }
    return true;
}

static bool match_region(Match match, unsigned region);

static bool match_boundary(const Match *match, unsigned boundary) {
    if (boundary == match->a->first_boundary[match->region + 1])
        return match_region(*match, match->region + 1);
    const uint16_t *first = &match->b->first_boundary[match->target];
    unsigned size = boundary_size(match->a, boundary);
    for (unsigned target = first[0]; target < first[1]; target++) {
        if (match->boundaries_used >> target & 1 || boundary_size(match->b, target) != size)
            continue;
        for (unsigned start = 0; start < size; start++) {
            Match next = *match;
            next.boundaries_used |= (uint64_t)1 << target;
            if (match_corners(&next, boundary, target, start) &&
                match_boundary(&next, boundary + 1))
                return true;
        }
    }
    return false;
}

static bool match_region(Match match, unsigned region) {
    if (region == match.a->regions)
        return true;
    uint64_t used = match.regions_used;
    match.region = region;
    for (unsigned choice = 0; choice < 2 * match.b->regions; choice++) {
        match.target = choice / 2;
        match.mirrored = choice % 2;
        match.regions_used = used | (uint64_t)1 << match.target;
        if (match.regions_used != used &&
            match.a->untouched[region] == match.b->untouched[match.target] &&
            boundary_count(match.a, region) == boundary_count(match.b, match.target) &&
            match_boundary(&match, match.a->first_boundary[region]))
            return true;
    }
    return false;
}

bool isomorphism_exists(const Land *a, const Land *b) {
    return a->regions == b->regions && match_region((Match){.a = a, .b = b}, 0);
}

uint64_t isomorphism_invariant(const Land *land) {
    uint64_t stats = 0;
    for (unsigned region = 0; region < land->regions; region++) {
        uint64_t sum = land->untouched[region];
        for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++) {
            uint64_t kinds = 0;
            for (unsigned i = land->first_corner[b]; i < land->first_corner[b + 1]; i++)
                kinds += 1U << 8 * (land->corner[i] < CORNER_LETTER ? land->corner[i] : 0);
            sum += random_mix(kinds);
        }
        stats += random_mix(sum);
    }
    return stats;
}

static void shuffle_region(const Land *land, unsigned region, Land *shuffled, uint64_t *seed) {
    unsigned order[SMALL];
    unsigned count = boundary_count(land, region);
    unsigned boundary = land_boundaries(shuffled);
    unsigned corner = land_corners(shuffled);
    bool mirrored = random_below(seed, 2);
    for (unsigned i = 0; i < count; i++)
        order[i] = land->first_boundary[region] + i;
    respell_shuffle(order, count, seed);
    for (unsigned i = 0; i < count; i++) {
        unsigned start = random_below(seed, boundary_size(land, order[i]));
        for (unsigned step = 0; step < boundary_size(land, order[i]); step++) {
            uint16_t value = corner_at(land, order[i], start, step, mirrored);
            shuffled->corner[corner++] = value < CORNER_LETTER ? value : (uint16_t)(SMALL - value);
        }
        shuffled->first_corner[++boundary] = (uint16_t)corner;
    }
    shuffled->untouched[shuffled->regions] = land->untouched[region];
    shuffled->first_boundary[++shuffled->regions] = (uint16_t)boundary;
}

void isomorphism_shuffle(const Land *land, Land *shuffled, uint64_t *seed) {
    unsigned order[SMALL];
    for (unsigned i = 0; i < land->regions; i++)
        order[i] = i;
    respell_shuffle(order, land->regions, seed);
    shuffled->regions = shuffled->first_boundary[0] = shuffled->first_corner[0] = 0;
    for (unsigned i = 0; i < land->regions; i++)
        shuffle_region(land, order[i], shuffled, seed);
}
