/* The hashes are taken one boundary at a time, from counts of its corners, and then ranked. */
#include "game/movegen/simd/simd.h"

#ifdef SIMD_LANDS
#include "base/hash.h"
#include "game/movegen/simd/simd_colour.h"
#include "game/position/colour.h"

typedef int64_t Words __attribute__((vector_size(32)));
enum { WORDS = 4, VECTORS = (SIMD_BOUNDARIES_MAX + WORDS - 1) / WORDS };

/* By boundary, with the top bit flipped, as vectors compare only signed numbers. */
typedef union {
    Words vectors[VECTORS];
    uint64_t of[VECTORS * WORDS];
} Hashes;

static const uint64_t TOP_BIT = 1ULL << 63;

typedef struct {
    Lanes boundary, beyond; /* of a corner, and of its mate */
    unsigned boundaries;
    uint32_t firsts, ones, twos, closers, pivots; /* sets of corners */
} Shape;

/* Fills in all of `colours` that needs no hash. */
LANES_INLINE void find_shape(Lanes corner, SimdColours *colours, Shape *shape) {
    Lanes spot = corner & SIMD_SPOT;
    Lanes begins = (corner != spot) | (corner == 0);
    shape->boundary = lanes_sums(-begins) - 1;
    Lanes starts = lanes_search(shape->boundary);
    colours->corners = lanes_where(corner != 0);
    shape->firsts = lanes_where(begins);
    shape->boundaries = set_size(shape->firsts & colours->corners);
    colours->region = lanes_sums(-(corner < 0)) - 1;
    colours->first = lanes_pick(starts, shape->boundary);
    colours->length = lanes_pick(starts, shape->boundary + 1) - colours->first;

    Lanes mate = spot - CORNER_LETTER;
    shape->beyond = lanes_pick(shape->boundary, mate);
    Lanes lower = (mate >= 0) & (shape->beyond == shape->boundary);
    Lanes steps = mate - LANE + ((mate < LANE) & colours->length);
    colours->colour[0] = lanes_if(lower, steps + CORNER_LETTER, spot);
    colours->colour[1] = lanes_if(lower, colours->length - steps + CORNER_LETTER, spot);
    colours->mate = mate | lower;
    colours->beyond = lanes_pick(colours->first, mate) | (colours->mate < 0);

    Lanes pair = (colours->length == 2) & (LANE != colours->first);
    Lanes alike = (shape->beyond == lanes_previous(shape->beyond)) & (mate >= 0) &
                  (lanes_previous(mate) >= 0) & (lanes_pick(colours->length, mate) == 2);
    colours->seconds = lanes_where(pair & (alike | (spot == lanes_previous(spot))));
    shape->ones = lanes_where(spot == CORNER_ONE);
    shape->twos = lanes_where(spot == CORNER_TWO);
    shape->closers = lanes_where(lower & (mate < LANE));
    shape->pivots = ~lanes_where(colours->mate);
}

/* The boundaries' colours, and the colours that they give to pivots that lead to them. */
LANES_INLINE bool hash_boundaries(const SimdColours *colours, const Shape *shape, Hashes *colour,
                                  Hashes *beyond) {
    uint64_t *own = colour->of;
    uint64_t regions[SIMD_REGIONS_MAX] = {0};
    for (uint32_t left = shape->closers; left; left &= left - 1) {
        unsigned c = set_first(left);
        int product = colours->colour[0][c] * colours->colour[1][c];
        own[shape->boundary[c]] += 2 * hash_mix((uint64_t)product);
    }
    for (uint32_t b = 0, firsts = shape->firsts; b < shape->boundaries; b++) {
        unsigned first = set_first(firsts);
        firsts &= firsts - 1;
        uint32_t corners = (firsts & -firsts) - (1U << first);
        own[b] += set_size(corners & shape->ones) * hash_mix(CORNER_ONE * CORNER_ONE) +
                  set_size(corners & shape->twos) * hash_mix(CORNER_TWO * CORNER_TWO) +
                  set_size(corners & shape->pivots) * hash_mix(COLOUR_PIVOT * COLOUR_PIVOT);
        own[b] = hash_mix(own[b]);
        regions[colours->region[first]] += own[b];
    }
    bool ordered = true;
    for (uint32_t b = 0, firsts = shape->firsts; b < shape->boundaries; b++, firsts &= firsts - 1) {
        unsigned first = set_first(firsts);
        own[b] =
            colour_boundary(regions[colours->region[first]], colours->slots >> first & 1, own[b]);
        beyond->of[b] = colour_beyond(own[b]) ^ TOP_BIT;
        ordered &= colour_beyond(own[b]) >> COLOUR_BITS >= SIMD_SYMBOLS_MAX;
        own[b] ^= TOP_BIT;
    }
    for (uint32_t left = shape->pivots; left; left &= left - 1) {
        unsigned c = set_first(left);
        own[shape->boundary[c]] += (beyond->of[shape->beyond[c]] ^ TOP_BIT) >> COLOUR_FEEDBACK;
    }
    return ordered;
}

/* Lane b gets the number of hashes that are less than boundary b's. */
LANES_INLINE Lanes rank_hashes(const Hashes *hashes, unsigned count) {
    Words ranks[VECTORS] = {0};
    for (unsigned b = 0; b < count; b++) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < VECTORS; i++)
            ranks[i] -= hashes->vectors[i] > (int64_t)hashes->of[b];
    }
    Lanes across = (Lanes)(ranks[0] | ranks[1] << 8 | ranks[2] << 16 | ranks[3] << 24);
    return lanes_pick(across, LANE % WORDS * 8 + LANE / WORDS);
}

LANES_CODE bool simd_colours(const SimdLand *land, SimdColours *colours) {
    Shape shape;
    find_shape(lanes_load(land->corner), colours, &shape);
    colours->slots = lanes_where(lanes_load(land->untouched) != 0);
    Hashes colour;
    Hashes beyond;
#pragma GCC unroll 4
    for (unsigned i = 0; i < VECTORS; i++)
        colour.vectors[i] = beyond.vectors[i] = (Words){0};
    bool ordered = hash_boundaries(colours, &shape, &colour, &beyond);
    colours->rank = lanes_pick(rank_hashes(&colour, shape.boundaries), shape.boundary);
    Lanes pivot = lanes_pick(rank_hashes(&beyond, shape.boundaries), shape.beyond) + SIMD_NEW;
    for (unsigned way = 0; way < 2; way++)
        colours->colour[way] = lanes_if(colours->mate, colours->colour[way], pivot);
    return ordered;
}
#endif
