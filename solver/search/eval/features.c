#include "search/eval/features.h"

#include "base/hash.h"

/* Each kind of feature hashes apart from the others. */
enum {
    TRIGRAM = 1,
    BOUNDARY,
    BOUNDARY_SETTING,
    SHAPE,
    SETTING,
    TALLY,
    COUNT,
    SHAPE_COUNT,
    PHASE,
    SHAPE_SCALE
};

static uint32_t feature(unsigned kind, uint64_t value) {
    return (uint32_t)(hash_pair(kind, value) >> 32);
}

static unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

static unsigned boundary_length(const Land *land, unsigned boundary) {
    return (unsigned)(land->first_corner[boundary + 1] - land->first_corner[boundary]);
}

/* Counts a region's lives, and its moves as if no two gave the same child. */
static void measure(const Land *land, const Links *links, unsigned region,
                    RegionFeatures *profile) {
    unsigned halves = 0;
    unsigned corners = 0;
    unsigned joins = 0;
    unsigned splits = 0;
    for (unsigned b = land->first_boundary[region]; b < land->first_boundary[region + 1]; b++) {
        unsigned length = boundary_length(land, b);
        for (unsigned c = land->first_corner[b]; c < land->first_corner[b + 1]; c++) {
            bool one = land->corner[c] == CORNER_ONE;
            bool lower = (links->mate[c] != c) & !links_pivot(links, c);
            halves += 2U + 2U * one - lower;
            splits += one;
        }
        splits += length * (length - 1) / 2;
        joins += length * corners;
        corners += length;
    }
    unsigned boundaries =
        (unsigned)(land->first_boundary[region + 1] - land->first_boundary[region]);
    float divisions = (float)(1U << at_most(boundaries, 20)) / 2;
    profile->lives = (uint16_t)(halves / 2);
    profile->moves_per_spot = (float)(splits + 1) * divisions;
    profile->moves = (float)splits * divisions + (float)joins;
    profile->moves += land->untouched[region] ? (float)(corners + 1) : 0;
}

/* Five bits: a corner's kind, and for a pivot, how much room lies on its other side. */
static uint8_t corner_kind(const Land *land, const Links *links, const Features *features,
                           unsigned corner) {
    unsigned mate = links->mate[corner];
    unsigned beyond = links->region[links->boundary[mate]];
    unsigned room = land->untouched[beyond] ? 6 : at_most(features->regions[beyond].lives, 5);
    unsigned pivot = 4 * (room - 1) + at_most(boundary_length(land, links->boundary[mate]), 3);
    return (uint8_t)(links_pivot(links, corner) ? pivot : at_most(land->corner[corner], 3));
}

/* Adds the trigrams of a boundary, read either way, and returns a hash of them all. A trigram also
 * says which of its three corners lead to the same place. */
static uint64_t add_trigrams(const Land *land, const Links *links, const uint8_t *kinds,
                             unsigned boundary, uint32_t *hashes) {
    unsigned first = land->first_corner[boundary];
    unsigned end = land->first_corner[boundary + 1];
    uint64_t sum = 0;
    for (unsigned c = first, before = end - 1; c < end; before = c++) {
        unsigned after = c + 1 == end ? first : c + 1;
        unsigned here = links->boundary[links->mate[c]];
        unsigned left = links->boundary[links->mate[before]];
        unsigned right = links->boundary[links->mate[after]];
        unsigned a = 2U * kinds[before] + (left == here);
        unsigned b = 2U * kinds[after] + (right == here);
        unsigned around = 2U * (left == right) + (links->mate[before] == after);
        unsigned code = (a < b ? a << 6 | b : b << 6 | a) << 5 | kinds[c];
        sum += *hashes++ = feature(TRIGRAM, (code << 2 | around) << 2 | at_most(end - first, 3));
    }
    return sum;
}

void features_of_skeleton(const Land *land, Features *features) {
    Links links;
    uint8_t kinds[LINKS_MAX];
    uint32_t shapes[LINKS_MAX]; /* of the boundaries */
    links_find(land, &links);
    for (unsigned r = 0; r < land->regions; r++)
        measure(land, &links, r, &features->regions[r]);
    for (unsigned c = 0; c < land_corners(land); c++)
        kinds[c] = corner_kind(land, &links, features, c);

    /* Each region leaves places at its end for the features that need its neighbours' shapes. */
    uint32_t *out = features->hashes;
    for (unsigned r = 0; r < land->regions; r++) {
        RegionFeatures *region = &features->regions[r];
        unsigned boundaries = (unsigned)(land->first_boundary[r + 1] - land->first_boundary[r]);
        uint64_t sum = land->untouched[r] != 0;
        uint64_t tally = (sum * 8 + at_most(boundaries, 7)) * 32 + at_most(region->lives, 31);
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            shapes[b] = feature(BOUNDARY, add_trigrams(land, &links, kinds, b, out));
            out += boundary_length(land, b);
            sum += *out++ = shapes[b];
        }
        *out++ = feature(TALLY, tally);
        *out++ = region->shape = feature(SHAPE, sum);
        out += boundaries + 1;
        region->end = (uint16_t)(out - features->hashes);
    }
    for (unsigned r = 0; r < land->regions; r++) {
        RegionFeatures *region = &features->regions[r];
        out = features->hashes + region->end;
        uint64_t sum = region->shape;
        for (unsigned b = land->first_boundary[r]; b < land->first_boundary[r + 1]; b++) {
            uint64_t beyond = shapes[b];
            for (unsigned c = land->first_corner[b]; c < land->first_corner[b + 1]; c++) {
                unsigned other = links.boundary[links.mate[c]];
                beyond += other == b ? 0 : features->regions[links.region[other]].shape;
            }
            sum += *--out = feature(BOUNDARY_SETTING, beyond);
        }
        *--out = region->setting = feature(SETTING, sum);
    }
}

void features_of_count(const RegionFeatures *region, unsigned count,
                       uint32_t hashes[COUNT_FEATURES]) {
    /* Large counts are seen modulo the period, so that what was learned carries over to them. */
    unsigned folded = count < 4 ? count : 4 + (count - 4) % 6;
    hashes[0] = feature(COUNT, count < 16 ? count : 16 + (count - 16) % 6);
    hashes[1] = feature(PHASE, at_most(region->lives, 15) * 16 + folded);
    hashes[2] = feature(SHAPE_COUNT, (uint64_t)region->shape * 16 + folded);
    hashes[3] = feature(SHAPE_COUNT, (uint64_t)region->setting * 16 + folded);
    /* What a proof costs does not repeat with the period, so they are also seen by their scale. */
    unsigned scale = at_most((count + 2) / 6, 4);
    hashes[4] = feature(SHAPE_SCALE, (uint64_t)region->shape * 16 + scale);
    hashes[5] = feature(SHAPE_SCALE, (uint64_t)region->setting * 16 + scale);
}
