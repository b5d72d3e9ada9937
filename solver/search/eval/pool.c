#include "search/eval/pool.h"

#include "game/position/pack.h"
#include "search/eval/features.h"

typedef struct {
    Vector rows;
    RegionFeatures features;
} Slot;

/* A skeleton's note. */
typedef struct {
    Pooled fixed; /* all but the untouched spots, and the vectors of the regions that have them */
    Slot slots[];
} Accumulator;

/* The sum of the rows of a region's features, all of which its setting determines. */
static const Vector *region_rows(Pooler *pooler, const Features *features, unsigned index) {
    const RegionFeatures *region = &features->regions[index];
    size_t place = region->setting % POOL_REGIONS_CACHED;
    if (pooler->settings[place] != region->setting) {
        uint16_t rows[FEATURES_MAX];
        unsigned first = index ? region[-1].end : 0;
        unsigned count = net_rows(pooler->net, features->hashes + first, region->end - first, rows);
        pooler->kernel->sum_rows(pooler->net, rows, count, &pooler->regions[place]);
        pooler->settings[place] = region->setting;
    }
    return &pooler->regions[place];
}

static void accumulate(Pooler *pooler, Key key, Skeleton *skeleton) {
    Land land;
    Features features;
    (void)pack_unpack(key, &land);
    features_of_skeleton(&land, &features);
    Accumulator *accumulator =
        skeletons_take(pooler->skeletons, sizeof *accumulator + skeleton->slots * sizeof(Slot));
    Pooled *fixed = &accumulator->fixed;
    *fixed = (Pooled){.size.regions = land.regions};
    Slot *slot = accumulator->slots;
    for (unsigned r = 0; r < land.regions; r++) {
        fixed->size.moves += features.regions[r].moves;
        if (land.untouched[r])
            slot++->features = features.regions[r];
        if (!pooler->net)
            continue;
        const Vector *rows = region_rows(pooler, &features, r);
        if (land.untouched[r])
            slot[-1].rows = *rows;
        else
            pooler->kernel->add_region(pooler->net, rows, NULL, 0, &fixed->vector);
    }
    memset(land.untouched, 0, land.regions);
    fixed->size.lives = land_lives(&land);
    skeleton->note = accumulator;
}

void pool_land(Pooler *pooler, Key land, Skeleton *skeleton, Pooled *pooled) {
    if ((!skeleton || !skeleton->note) && (!skeletons_reserve(pooler->skeletons, 0) || !skeleton))
        skeleton = skeletons_of_key(pooler->skeletons, land);
    if (!skeleton->note)
        accumulate(pooler, land, skeleton);
    const Accumulator *accumulator = skeleton->note;
    *pooled = accumulator->fixed;
    for (unsigned s = 0; s < skeleton->slots; s++) {
        const Slot *slot = &accumulator->slots[s];
        unsigned spots = land.bytes[skeleton->size + s];
        size_features_add_spots(&pooled->size, slot->features.moves_per_spot, spots);
        if (!pooler->net)
            continue;
        uint32_t hashes[COUNT_FEATURES];
        uint16_t rows[COUNT_FEATURES];
        features_of_count(&slot->features, spots, hashes);
        unsigned count = net_rows(pooler->net, hashes, COUNT_FEATURES, rows);
        pooler->kernel->add_region(pooler->net, &slot->rows, rows, count, &pooled->vector);
    }
}

void pool_prefetch(const Skeleton *skeleton) {
    size_t size = skeleton->note ? sizeof(Accumulator) + skeleton->slots * sizeof(Slot) : 0;
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const uint8_t *)skeleton->note + at);
}
