/* Reduces all corners at once, and parts the lands by sets of corners. */
#include "game/movegen/simd/simd.h"

#ifdef SIMD_LANDS
#include "game/movegen/simd/lanes.h"

/* Sets of corners, one for each region. */
typedef uint32_t Sets __attribute__((vector_size(32)));
typedef union {
    Sets vectors[2];
    uint32_t of[2 * sizeof(Sets) / sizeof(uint32_t)];
} RegionSets;

typedef struct {
    uint32_t regions;  /* those that live */
    uint32_t live;     /* their corners */
    uint32_t cramped;  /* the corners in regions of three lives or fewer */
    RegionSets joined; /* the corners of a region, and those that are their mates */
} RegionTally;

LANES_INLINE void count_lives(const SimdRaw *raw, Lanes untouched, RegionTally *tally) {
    Lanes mate = lanes_load(raw->mate);
    Lanes region = lanes_high(lanes_load(raw->home)) | (LANE >= lanes_all(raw->corners));
    Lanes beyond = lanes_pick(region, mate) | (region < 0);
    uint32_t counted = ~lanes_where((beyond == region) & (mate < LANE));
    uint32_t ones = lanes_where(lanes_load(raw->digit) == CORNER_ONE);
    uint32_t slots = ~lanes_where(untouched == 0);
    tally->regions = tally->live = tally->cramped = 0;
    tally->joined.vectors[0] = tally->joined.vectors[1] = (Sets){0};
    for (unsigned r = 0; r < raw->regions; r++) {
        uint32_t corners = lanes_where(region == lanes_all(r));
        unsigned lives = set_size(corners & counted) + set_size(corners & ones);
        lives += 4 * (slots >> r & 1);
        uint32_t live = -(uint32_t)(lives >= 2);
        tally->regions |= live & 1U << r;
        tally->live |= live & corners;
        tally->cramped |= -(uint32_t)(lives <= 3) & corners;
        tally->joined.of[r] = live & (corners | lanes_where(beyond == lanes_all(r)));
    }
}

/* Widens each region's set to its whole land, by Warshall's algorithm. */
LANES_INLINE void link_regions(RegionSets *joined, unsigned regions) {
    for (unsigned r = 0; r < regions; r++) {
        uint32_t set = joined->of[r];
        for (unsigned i = 0; i < 2; i++)
            joined->vectors[i] |= (Sets)((joined->vectors[i] & set) != 0) & set;
    }
}

LANES_INLINE uint32_t regions_among(const RegionSets *joined, uint32_t corners) {
    int low = _mm256_movemask_ps((__m256)((joined->vectors[0] & corners) != 0));
    int high = _mm256_movemask_ps((__m256)((joined->vectors[1] & corners) != 0));
    return (uint32_t)(high << 8 | low);
}

/* Writes the land of the corners that are `kept`. */
LANES_INLINE void write_land(uint32_t kept, Lanes spot, Lanes home, Lanes untouched,
                             SimdLand *land) {
    Lanes place = lanes_sums(-lanes_in(kept)) - 1;
    Lanes source = lanes_search(place);
    spot = lanes_if(spot < CORNER_LETTER, spot,
                    lanes_pick(place, spot - CORNER_LETTER) + CORNER_LETTER);
    home = lanes_pick(home, source);
    untouched = lanes_pick(untouched, lanes_high(home));
    Lanes changed = (home ^ lanes_previous(home)) | (LANE == 0);
    Lanes begins = lanes_if(untouched == 0, lanes_all(SIMD_REGION), lanes_all(SIMD_SLOT));
    begins = lanes_if(lanes_high(changed) == 0, (changed != 0) & SIMD_BOUNDARY, begins);
    Lanes corner = (lanes_pick(spot, source) | begins) & (LANE < lanes_all(set_size(kept)));
    lanes_store(land->corner, corner);
    lanes_store(land->untouched, untouched);
}

LANES_CODE unsigned simd_reduce(const SimdRaw *raw, uint8_t outside, uint8_t inside,
                                SimdLand *lands) {
    Lanes untouched = lanes_load(raw->untouched);
    untouched = lanes_if(LANE == lanes_all(raw->region), lanes_all(outside), untouched);
    untouched = lanes_if(LANE == lanes_all(raw->regions - 1), lanes_all(inside), untouched);
    RegionTally tally;
    count_lives(raw, untouched, &tally);
    link_regions(&tally.joined, raw->regions);

    /* A letter becomes a 2 if its other corner has died, or if the two are neighbours. */
    Lanes mate = lanes_load(raw->mate);
    Lanes home = lanes_load(raw->home);
    Lanes opens = (home != lanes_previous(home)) | (LANE == 0);
    Lanes closes = lanes_in((lanes_where(opens) | 1U << raw->corners) >> 1);
    Lanes repeat = (mate < LANE) & (lanes_pick(home, mate) == home) &
                   ((mate == LANE - 1) | (closes & lanes_pick(opens, mate)));
    Lanes alone = lanes_pick(repeat | ~lanes_in(tally.live), mate);
    Lanes spot = lanes_if(alone, lanes_all(CORNER_TWO), mate + CORNER_LETTER);
    spot = lanes_if(mate == LANE, lanes_load(raw->digit), spot);
    home |= lanes_in(tally.cramped) & (SIMD_HOMES - 1); /* their boundaries become one */
    uint32_t kept = tally.live & ~lanes_where(repeat);

    unsigned count = 0;
    for (uint32_t left = tally.regions; left; count++) {
        unsigned region = set_first(left);
        uint32_t corners = tally.joined.of[region] & kept;
        left &= (left - 1) & ~regions_among(&tally.joined, corners);
        /* A start has no corner to tell its region. */
        write_land(corners, spot, corners ? home : lanes_all(SIMD_HOMES * region), untouched,
                   &lands[count]);
    }
    return count;
}
#endif
